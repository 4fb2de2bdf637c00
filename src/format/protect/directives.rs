//! Whole lines that a site or a plugin reads: directives, their options, and Dataview's fields.

use super::LONGEST_SPAN;
use crate::format::cells::{Cells, Role};
use crate::text::lines::line_start;

const DIRECTIVES: [&str; 6] = [":::", "!!!", "???", "===", "<<<", "--8<--"];

pub fn mark(cells: &mut Cells, source: &str) {
    let mut start = 0;
    let mut is_in_options = false;
    while start < cells.len() {
        let end = cells.skip(start, |cell| cell.role != Role::Break);
        let from = cells[start].span.start;
        let line = &source[cells.span_of(start..end)];
        let is_indented = source[..from].ends_with([' ', '\t']);
        is_in_options = opens_options(line) || is_in_options && is_indented;
        if (is_in_options || is_directive(line) || is_field(line))
            && from - line_start(source.as_bytes(), from) < LONGEST_SPAN
        {
            cells.protect(start..end);
        }
        start = end + 1;
    }
}

fn is_directive(line: &str) -> bool {
    let defines_abbreviation = line.starts_with("*[") && line.contains("]:");
    defines_abbreviation || DIRECTIVES.iter().any(|start| line.starts_with(start))
}

/// Options stand indented under `::: module.name` and `/// name`.
fn opens_options(line: &str) -> bool {
    line.starts_with(":::") && line.contains('.') || line.starts_with("///")
}

/// `key:: value`.
fn is_field(line: &str) -> bool {
    let Some((key, _)) = line.split_once(":: ") else {
        return false;
    };
    let is_in_key = |c: char| c.is_alphanumeric() || "_- *".contains(c);
    !key.is_empty() && key.chars().all(is_in_key)
}
