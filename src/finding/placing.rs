//! Turns findings' byte spans into lines, columns and excerpts.

use std::collections::BTreeMap;

use super::{Excerpt, Finding, PlacedEdit, PlacedFix};
use crate::text::lines::Cursor;
use crate::text::{Edit, Span, secret};

/// Places the findings of one file, which are in order.
pub(crate) fn place(findings: &mut [Finding], source: &str) {
    place_fixes(findings, source);
    // A mask is as long as its secret, so spans still hold.
    let source = secret::mask(source);
    let mut cursor = Cursor::new(&source);
    let mut ends = Vec::new();
    for (number, finding) in findings.iter_mut().enumerate() {
        let Some(span) = finding.fault.span.clone().filter(|span| span.end > 0) else {
            continue;
        };
        let start = cursor.advance(span.start);
        let end = span.end.max(start);
        finding.line = cursor.line;
        finding.column = cursor.column;
        finding.excerpt = Some(excerpt(&source, &cursor.line_span, start..end));
        ends.push((end, number));
    }

    // Spans may nest, so their ends have an order of their own.
    ends.sort_unstable();
    let mut cursor = Cursor::new(&source);
    for (end, number) in ends {
        cursor.advance(end);
        findings[number].end_line = cursor.line;
        findings[number].end_column = cursor.column;
    }
}

fn place_fixes(findings: &mut [Finding], source: &str) {
    let fixes = findings.iter().filter_map(|found| found.fault.fix.as_ref());
    let edits = fixes.flat_map(|fix| &fix.edits);
    let mut positions: BTreeMap<usize, (usize, usize)> = edits
        .flat_map(|edit| [(edit.span.start, (1, 1)), (edit.span.end, (1, 1))])
        .collect();
    let mut cursor = Cursor::new(source);
    for (offset, position) in &mut positions {
        cursor.advance(*offset);
        *position = (cursor.line, cursor.column);
    }
    let placed = |edit: &Edit| {
        let (line, column) = positions[&edit.span.start];
        let (end_line, end_column) = positions[&edit.span.end];
        PlacedEdit {
            line,
            column,
            end_line,
            end_column,
            text: edit.text.clone(),
        }
    };
    let shows_secret = |edit: &Edit| secret::mask(&edit.text) != edit.text;
    for finding in findings {
        if let Some(fix) = &finding.fault.fix
            && !fix.edits.iter().any(shows_secret)
        {
            finding.placed_fix = Some(Box::new(PlacedFix {
                safety: fix.safety,
                edits: fix.edits.iter().map(placed).collect(),
            }));
        }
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
