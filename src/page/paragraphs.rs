//! Which text a comment speaks about. The lines are indexed once, since a page may hold thousands of comments.

use super::Page;
use crate::text;
use crate::text::Span;
use crate::text::lines::{line_end, lines_from};

/// Each field holds the offsets at which some lines start, in order.
#[derive(Debug, Default)]
pub struct LineIndex {
    all: Vec<usize>,
    with_text: Vec<usize>,
    /// Outside code.
    blank: Vec<usize>,
}

impl LineIndex {
    fn of(page: &Page) -> Self {
        let mut index = Self::default();
        for (at, line) in lines_from(page.source, 0) {
            index.all.push(at);
            if is_text(line) {
                index.with_text.push(at);
            } else if is_blank(line) && !page.is_code(at) {
                index.blank.push(at);
            }
        }
        index
    }
}

impl Page<'_> {
    /// What a comment speaks about: the text from its own line to the next blank line that is
    /// outside code. One that ends a line of text speaks about that line alone.
    pub fn block_after(&self, comment: &Span) -> Span {
        let source = self.source;
        let lines = self.line_index.get_or_init(|| LineIndex::of(self));
        let start = lines.all[lines.all.partition_point(|at| *at <= comment.start) - 1];
        let first_text = if is_blank(&source[start..comment.start]) {
            let rest = &source[comment.end..line_end(source.as_bytes(), comment.end)];
            if is_text(rest) {
                Some(comment.end)
            } else {
                first_after(&lines.with_text, comment.end)
            }
        } else if ends_line(&source[comment.end..]) {
            return start..comment.end;
        } else {
            Some(comment.end)
        };
        let end = first_text.and_then(|at| first_after(&lines.blank, at));
        start..end.unwrap_or(source.len())
    }
}

fn first_after(sorted: &[usize], at: usize) -> Option<usize> {
    let position = sorted.partition_point(|other| *other <= at);
    sorted.get(position).copied()
}

fn without_blanks(text: &str) -> &str {
    text.trim_start_matches([' ', '\t', '\r', '>', text::BOM])
}

fn is_blank(line: &str) -> bool {
    without_blanks(line).is_empty()
}

fn ends_line(rest: &str) -> bool {
    matches!(without_blanks(rest).as_bytes(), [] | [b'\n', ..])
}

/// Suppressions may be stacked above the text that they are for.
fn is_text(line: &str) -> bool {
    !is_blank(line) && !line.contains("kbcheck-ignore")
}
