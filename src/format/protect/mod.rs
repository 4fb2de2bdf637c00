//! Text that Markdown calls prose, but that readers, sites or plugins treat as syntax.

mod directives;
mod inline;

use super::cells::Cells;

/// Scans for a closer stop here, so that a line of openers costs linear time.
const LONGEST_SPAN: usize = 400;

pub fn mark(cells: &mut Cells, source: &str) {
    directives::mark(cells, source);
    inline::mark(cells, source);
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
