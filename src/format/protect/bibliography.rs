//! Entries of a bibliography, whose ASCII marks separate fields (GB/T 7714, SIST 02).

use std::ops::Range;

use crate::format::cells::{Cells, Role};

/// GB/T 7714's codes for the kinds of source.
const KINDS: [&str; 10] = [
    "[M]", "[J]", "[C]", "[D]", "[N]", "[R]", "[S]", "[P]", "[Z]", "/OL]",
];

pub fn mark(cells: &mut Cells, source: &str) {
    let mut start = 0;
    while start < cells.len() {
        let end = cells.skip(start, |cell| cell.role != Role::Break);
        if is_entry(&source[cells.span_of(start..end)]) {
            protect_marks(cells, start..end);
        }
        start = end + 1;
    }
}

fn is_entry(line: &str) -> bool {
    let Some((author, rest)) = line.split_once(". ") else {
        return has_kind(line);
    };
    let is_numbered = author.strip_prefix('[').is_some_and(|number| {
        let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
        rest.len() < number.len() && rest.starts_with("] ")
    });
    is_numbered || has_kind(line) || rest.contains("出版社") || ends_in_year(rest)
}

fn has_kind(line: &str) -> bool {
    let ends_field = |kind: &&str| {
        let after = line.split_once(*kind).map(|(_, after)| after);
        after.is_some_and(|after| after.starts_with(['.', '/']))
    };
    line.contains(']') && KINDS.iter().any(ends_field)
}

/// `…, 2019.`
fn ends_in_year(line: &str) -> bool {
    let line = line.trim_end_matches(['.', '。']);
    let before = line.trim_end_matches(|c: char| c.is_ascii_digit());
    line.len() - before.len() == 4 && before.trim_end().ends_with([',', '，', '.'])
}

fn protect_marks(cells: &mut Cells, line: Range<usize>) {
    for index in line {
        if ",.;:()".contains(cells[index].c) {
            cells.protect(index..index + 1);
        }
    }
}
