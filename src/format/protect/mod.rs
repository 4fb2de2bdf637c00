//! Text that Markdown calls prose, but whose marks are no punctuation of its sentences.

mod bibliography;
mod directives;
mod inline;
pub mod mentions;
mod parentheses;
mod typed;

use super::cells::Cells;
use super::context::Context;
use crate::page::BlockKind;

/// Scans for a closer stop here, so that a line of openers costs linear time.
const LONGEST_SPAN: usize = 400;

pub fn mark(cells: &mut Cells, kind: BlockKind, context: &Context) {
    directives::mark(cells, context.source);
    inline::mark(cells);
    // The rest only keeps marks from becoming full-width.
    if context.has_cjk {
        typed::mark(cells, kind, context);
        mentions::mark(cells);
        bibliography::mark(cells, context.source);
    }
}

/// The position after the closer that matches the opener at `start`.
fn closed(cells: &Cells, start: usize, closer: char) -> Option<usize> {
    let opener = cells[start].c;
    let mut depth = 0;
    for index in (start..cells.len()).take(LONGEST_SPAN) {
        depth += i32::from(cells[index].c == opener) - i32::from(cells[index].c == closer);
        if depth == 0 {
            return Some(index + 1);
        }
    }
    None
}
