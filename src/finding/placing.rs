//! Turns findings' byte spans into lines, columns and excerpts.

use super::placed::{Excerpt, PlacedFileEdits};
use super::{FileEdits, Finding, Fix, LineRange, PlacedEdit, PlacedFinding, PlacedFix};
use crate::text::lines::Cursor;
use crate::text::{Edit, ShownPath, Span, secret};

/// A file as a report shows it.
pub(crate) struct Source {
    pub path: ShownPath,
    pub text: String,
}

/// Places the findings of one file. `other` reads another file, which a fix edits.
pub(crate) fn place(
    findings: Vec<Finding>,
    source: &Source,
    other: impl Fn(&str) -> Source,
) -> Vec<PlacedFinding> {
    let faults = findings.iter().map(|finding| &finding.fault);
    let edits = faults
        .clone()
        .flat_map(|it| &it.fix)
        .flat_map(|fix| &fix.edits);
    let spans = faults
        .flat_map(|it| &it.span)
        .chain(edits.map(|edit| &edit.span));
    // A mask is as long as its secret, so spans still hold.
    let text = secret::mask(&source.text);
    let positions = Positions::of(&text, spans);
    let place = |finding: Finding| {
        let span = finding.fault.span.as_ref();
        let fix = finding
            .fault
            .fix
            .as_deref()
            .filter(|fix| !shows_secret(fix));
        PlacedFinding {
            rule: finding.rule,
            severity: finding.severity,
            path: source.path.clone(),
            range: span.map_or(LineRange::START, |span| positions.range(span)),
            excerpt: span.map(|span| {
                let start = positions.at(span.start);
                excerpt(
                    &text,
                    &start.line_span,
                    start.offset..span.end.max(start.offset),
                )
            }),
            fix: fix.map(|fix| Box::new(place_fix(fix, &positions, &other))),
            fault: finding.fault,
        }
    };
    findings.into_iter().map(place).collect()
}

fn shows_secret(fix: &Fix) -> bool {
    let others = fix.other_files.iter().flat_map(|it| &it.edits);
    let mut edits = fix.edits.iter().chain(others);
    edits.any(|edit| secret::mask(&edit.text) != edit.text)
}

fn place_fix(fix: &Fix, positions: &Positions, other: &impl Fn(&str) -> Source) -> PlacedFix {
    let in_other_file = |FileEdits { file, edits }: &FileEdits| {
        let Source { path, text } = other(file);
        let positions = Positions::of(&text, edits.iter().map(|edit| &edit.span));
        PlacedFileEdits {
            path,
            edits: positions.edits(edits),
        }
    };
    PlacedFix {
        title: secret::mask(&fix.title).into_owned(),
        safety: fix.safety,
        edits: positions.edits(&fix.edits),
        other_files: fix.other_files.iter().map(in_other_file).collect(),
    }
}

/// Where the ends of some spans lie, found in one pass over the text.
struct Positions {
    /// In order.
    offsets: Vec<usize>,
    positions: Vec<Position>,
}

struct Position {
    /// Within the text, and at the start of a character.
    offset: usize,
    line: usize,
    column: usize,
    line_span: Span,
}

impl Positions {
    fn of<'a>(text: &str, spans: impl Iterator<Item = &'a Span>) -> Self {
        let mut offsets: Vec<usize> = spans.flat_map(|span| [span.start, span.end]).collect();
        offsets.sort_unstable();
        let mut cursor = Cursor::new(text);
        let position = |offset: &usize| Position {
            offset: cursor.advance(*offset),
            line: cursor.line,
            column: cursor.column,
            line_span: cursor.line_span.clone(),
        };
        Self {
            positions: offsets.iter().map(position).collect(),
            offsets,
        }
    }

    /// `offset` is an end of one of the spans.
    fn at(&self, offset: usize) -> &Position {
        &self.positions[self.offsets.partition_point(|known| *known < offset)]
    }

    fn range(&self, span: &Span) -> LineRange {
        let (start, end) = (self.at(span.start), self.at(span.end.max(span.start)));
        LineRange {
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
        }
    }

    fn edits(&self, edits: &[Edit]) -> Vec<PlacedEdit> {
        let place = |edit: &Edit| PlacedEdit {
            range: self.range(&edit.span),
            text: edit.text.clone(),
        };
        edits.iter().map(place).collect()
    }
}

fn excerpt(source: &str, line: &Span, marked: Span) -> Excerpt {
    const BYTES_BEFORE: usize = 90;
    const BYTES_AFTER: usize = 180;
    let start = source
        .ceil_char_boundary(marked.start.saturating_sub(BYTES_BEFORE))
        .max(line.start);
    let end = source
        .floor_char_boundary(marked.start + BYTES_AFTER)
        .min(line.end);
    let text = source[start..end].trim_end_matches('\r');
    let marked_end = text.floor_char_boundary(marked.end - start);
    Excerpt {
        text: text.to_owned(),
        marked: (marked.start - start).min(marked_end)..marked_end,
    }
}
