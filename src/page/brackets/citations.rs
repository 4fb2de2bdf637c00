//! Numbers in brackets, and telling a citation from an index or an interval.

use crate::text::Span;
use crate::text::script::is_word_byte;

/// `[1, 2]` in prose, or one entry of a sources list.
#[derive(Debug, Clone)]
pub struct Citation {
    pub span: Span,
    pub numbers: Vec<u32>,
    /// For an entry: it stands under a heading that names it a source, or reads like one.
    pub certain: bool,
}

/// A citation or an entry. Which, depends on where the sources list is.
pub struct Candidate {
    pub citation: Citation,
    /// It is one number that opens a line, and text follows.
    pub could_be_entry: bool,
}

/// After these words, `[1, 5]` is an interval or a list.
#[rustfmt::skip]
const BEFORE_VALUES: [&str; 22] = [
    "lie in", "lies in", "within", "range", "interval", "list", "array", "vector", "shape", "returns",
    "∈", "為", "为", "是", "區間", "区间", "範圍", "范围", "陣列", "数组", "列表", "配列",
];

/// These open a place in the source, as in `[2, p. 14]`.
const LOCATORS: [&str; 6] = ["p.", "pp.", "ch.", "sec.", "§", "第"];
const LONGEST_RANGE: u32 = 50;

impl Citation {
    /// `span` includes the brackets.
    pub(super) fn read(source: &str, span: Span) -> Option<Self> {
        let numbers = cited_numbers(&source[span.start + 1..span.end - 1])?;
        let lead = source[..span.start].trim_end_matches([' ', ':', '：']);
        let may_be_values =
            numbers.len() > 1 && BEFORE_VALUES.iter().any(|words| lead.ends_with(words));
        Some(Self {
            span,
            numbers,
            certain: !may_be_values,
        })
    }
}

/// Whether the bracket at `at` is written as in code: `a[1]`, `f()[1]` or `a=[1]`.
pub fn is_index(source: &str, at: usize) -> bool {
    source.as_bytes()[..at]
        .last()
        .is_some_and(|&before| is_word_byte(before) || matches!(before, b')' | b']' | b'='))
}

/// The numbers of `1`, `1, 3`, `1-3` or `2, p. 14`.
pub fn cited_numbers(inside: &str) -> Option<Vec<u32>> {
    let mut numbers = Vec::new();
    for part in inside.split([',', '，', '、', ';']) {
        if !numbers.is_empty() && is_locator(part) {
            break;
        }
        let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
        let (first, last) = (source_number(first)?, source_number(last)?);
        if last.checked_sub(first)? >= LONGEST_RANGE {
            return None;
        }
        numbers.extend(first..=last);
    }
    Some(numbers)
}

fn is_locator(part: &str) -> bool {
    let part = part.trim().to_lowercase();
    LOCATORS.iter().any(|locator| part.starts_with(locator))
}

fn source_number(text: &str) -> Option<u32> {
    let text = text.trim();
    if text.starts_with(['0', '+']) {
        return None;
    }
    text.parse().ok().filter(|number| *number < 1000)
}
