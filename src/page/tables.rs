//! Tables, and the text that was meant as a part of one and is not shown so.
//!
//! GFM splits a row at every pipe without a backslash, in code too, and drops the cells past the
//! header's width. See <https://github.github.com/gfm/#tables-extension->.

use super::{Block, BlockKind, Page, Syntax};
use crate::text::lines::line_end;
use crate::text::{Span, covers};

#[derive(Debug, Clone)]
pub struct Table {
    pub start: usize,
    pub width: usize,
    /// Those below the header.
    pub rows: Vec<Span>,
}

pub struct Problem {
    /// The row.
    pub span: Span,
    pub kind: ProblemKind,
    /// The pipes inside code, a wikilink or math, if escaping them makes the row fit.
    pub inner_pipes: Vec<Pipe>,
    /// False if a template, or a page that includes this one, may complete the table.
    pub is_certain: bool,
}

pub enum ProblemKind {
    ExcessCells {
        found: usize,
        width: usize,
    },
    HeaderMismatch {
        header: usize,
        delimiter: usize,
    },
    /// A row in a paragraph.
    Detached,
}

#[derive(Clone, Copy)]
pub struct Pipe {
    pub at: usize,
    pub inside: Inside,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inside {
    Nothing,
    Code,
    Wikilink,
    Math,
}

/// A line, cut as its renderer cuts it.
struct Row {
    pipes: Vec<Pipe>,
    cells: usize,
    /// Up to the last that is not empty.
    filled: usize,
}

impl Row {
    fn of(page: &Page, line: &Span) -> Self {
        let text = &page.source[line.clone()];
        // These renderers pair backticks before they cut a row.
        let spares_code = page.dialect.syntax == Syntax::PythonMarkdown || page.dialect.kramdown;
        let mut row = Self {
            pipes: Vec::new(),
            cells: 0,
            filled: 0,
        };
        let (mut at, mut has_text) = (0, false);
        let mut inner = (0, Inside::Nothing);
        while let Some(c) = text[at..].chars().next() {
            let rest = &text[at..];
            if let Some(length) = unseen_length(rest) {
                at += length;
                continue;
            }
            if at >= inner.0 {
                inner = inline_at(rest).map_or((0, Inside::Nothing), |(length, inside)| {
                    (at + length, inside)
                });
            }
            let is_spared = inner.1 == Inside::Code && spares_code
                || inner.1 == Inside::Wikilink && page.dialect.syntax == Syntax::PythonMarkdown;
            if c == '|' && !text[..at].ends_with('\\') && !is_spared {
                row.pipes.push(Pipe {
                    at: line.start + at,
                    inside: inner.1,
                });
                row.cells += usize::from(has_text || row.pipes.len() > 1);
                has_text = false;
            } else if !c.is_whitespace() {
                has_text = true;
                row.filled = row.cells + 1;
            }
            at += c.len_utf8();
        }
        row.cells += usize::from(has_text);
        row
    }

    /// The inner pipes, if without them a count of cells is within `width`.
    fn inner_pipes(&self, count: usize, width: usize) -> Vec<Pipe> {
        let inner: Vec<Pipe> = self
            .pipes
            .iter()
            .copied()
            .filter(|pipe| pipe.inside != Inside::Nothing)
            .collect();
        if count <= width + inner.len() {
            inner
        } else {
            Vec::new()
        }
    }
}

/// A closer further off than this is not looked for, so that a long row costs linear time.
const REACH: usize = 400;

fn length_to(text: &str, opener: &str, closer: &str) -> Option<usize> {
    let inside = text.strip_prefix(opener)?;
    Some(opener.len() + inside[..inside.floor_char_boundary(REACH)].find(closer)? + closer.len())
}

/// The length of a comment or a template tag, which is no cell and holds none.
fn unseen_length(text: &str) -> Option<usize> {
    let pairs = [
        ("<!--", "-->"),
        ("{{", "}}"),
        ("{%", "%}"),
        ("{/*", "*/}"),
        ("{:", "}"),
        ("<%", "%>"),
        ("%%", "%%"),
    ];
    pairs
        .into_iter()
        .find_map(|(opener, closer)| length_to(text, opener, closer))
}

fn inline_at(text: &str) -> Option<(usize, Inside)> {
    let ticks = &text[..text
        .bytes()
        .take(8)
        .take_while(|byte| *byte == b'`')
        .count()];
    match text.as_bytes()[0] {
        b'`' => Some((length_to(text, ticks, ticks)?, Inside::Code)),
        b'[' => Some((length_to(text, "[[", "]]")?, Inside::Wikilink)),
        b'$' => Some((
            length_to(text, "$$", "$$").or(length_to(text, "$", "$"))?,
            Inside::Math,
        )),
        _ => None,
    }
}

pub fn is_delimiter_row(line: &str) -> bool {
    line.contains('|') && line.contains("--") && line.chars().all(|c| "|-: \t\r".contains(c))
}

pub fn problems(page: &Page) -> Vec<Problem> {
    let mut problems = Vec::new();
    for table in &page.tables {
        for span in &table.rows {
            let text = page.source.get(span.clone()).unwrap_or_default().trim_end();
            let pipes = memchr::memchr_iter(b'|', text.as_bytes()).count();
            let edges =
                usize::from(text.trim_start().starts_with('|')) + usize::from(text.ends_with('|'));
            if pipes < table.width + edges {
                continue;
            }
            let span = span.start..span.start + text.len();
            let row = Row::of(page, &span);
            if row.filled > table.width {
                problems.push(Problem {
                    inner_pipes: row.inner_pipes(row.filled, table.width),
                    kind: ProblemKind::ExcessCells {
                        found: row.filled,
                        width: table.width,
                    },
                    // kramdown widens the table.
                    is_certain: !page.dialect.kramdown && !text.contains("{%"),
                    span,
                });
            }
        }
    }
    // kramdown needs no header, and takes rows of any width.
    if !page.dialect.kramdown {
        let paragraphs = page
            .blocks
            .iter()
            .filter(|block| block.kind == BlockKind::Paragraph);
        problems.extend(paragraphs.filter_map(|block| in_paragraph(page, block)));
    }
    problems
}

fn in_paragraph(page: &Page, block: &Block) -> Option<Problem> {
    let text = &page.source[block.span.clone()];
    memchr::memchr(b'|', text.as_bytes())?;
    let mut lines: Vec<Span> = Vec::new();
    let mut start = block.span.start;
    while start < block.span.end {
        let end = line_end(page.source.as_bytes(), start);
        let line = page.source[start..end].trim_end();
        let own = line.trim_start_matches([' ', '\t', '>']);
        let span = start + line.len() - own.len()..start + line.len();
        // A line of math or code that began above is no row.
        if !covers(&page.protected, span.start)
            && (own.starts_with('|') && page.is_prose(block, span.start..span.start + 1)
                || !own.starts_with('|'))
        {
            lines.push(span);
        }
        start = end + 1;
    }
    let line = |span: &Span| &page.source[span.clone()];
    let above = page.source[..block.span.start].trim_end();
    let above = &above[above.ceil_char_boundary(above.len().saturating_sub(REACH))..];
    let has_template = text.contains("{%")
        || text.contains("{{<")
        || text.contains("{{%")
        || above.ends_with("%}")
        || above.ends_with("}}")
        || above.ends_with("-->") && above.contains("@include");

    if let Some([header, delimiter]) = lines
        .array_windows()
        .find(|[_, second]| is_delimiter_row(line(second)))
    {
        let (row, width) = (Row::of(page, header), Row::of(page, delimiter).cells);
        return (row.cells != width && !row.pipes.is_empty()).then(|| Problem {
            span: header.clone(),
            inner_pipes: if row.cells > width {
                row.inner_pipes(row.cells, width)
            } else {
                Vec::new()
            },
            kind: ProblemKind::HeaderMismatch {
                header: row.cells,
                delimiter: width,
            },
            is_certain: !has_template && page.dialect.syntax != Syntax::PythonMarkdown,
        });
    }
    let is_row = |span: &&Span| {
        line(span).starts_with("| ")
            && line(span).ends_with('|')
            && Row::of(page, span).pipes.len() >= 3
    };
    let span = lines.iter().find(is_row)?.clone();
    // With no table above it, a line of pipes may be a row of links, or a part that another page includes.
    let above = page
        .tables
        .partition_point(|table| table.start < span.start);
    let follows_table = page.tables[..above]
        .last()
        .is_some_and(|table| table.width == Row::of(page, &span).cells);
    Some(Problem {
        span,
        kind: ProblemKind::Detached,
        inner_pipes: Vec::new(),
        is_certain: follows_table && !has_template,
    })
}
