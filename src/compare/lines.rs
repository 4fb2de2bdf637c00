//! Which lines of a text are new.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

use crate::text::without_bom;

/// Sorted ranges of lines, counted from 0.
pub type Lines = Vec<Range<usize>>;

/// The lines of `new` that were added or changed. Line endings and a BOM make no difference.
pub fn new_lines(old: &str, new: &str) -> Lines {
    // Past the deadline the answer still has every new line, with some old ones between them.
    const LONGEST: Duration = Duration::from_secs(2);
    let old: Vec<&str> = without_bom(old).lines().collect();
    let new: Vec<&str> = without_bom(new).lines().collect();
    let deadline = Some(Instant::now() + LONGEST);
    similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline)
        .iter()
        .filter(|step| matches!(step.tag(), DiffTag::Insert | DiffTag::Replace))
        .map(|step| step.new_range())
        .collect()
}

/// The lines that are in both.
pub fn common_lines(left: &Lines, right: &Lines) -> Lines {
    let mut common = Lines::new();
    for range in left {
        let first = right.partition_point(|other| other.end <= range.start);
        let overlapping = right[first..].iter().take_while(|it| it.start < range.end);
        common.extend(overlapping.map(|it| it.start.max(range.start)..it.end.min(range.end)));
    }
    common
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_added_and_changed_lines_are_new() {
        let new = "\u{feff}a\r\nB\r\nc\r\ne\r\nf\r\ng\r\n";
        assert_eq!(super::new_lines("a\nb\nc\nd\ne", new), [1..2, 4..6]);
    }
}
