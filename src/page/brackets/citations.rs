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
    /// Written against a word, as in `caching[2]`, where it could be an index.
    pub is_attached: bool,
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
    /// Whether it shows that the page cites at all.
    pub fn is_evidence(&self) -> bool {
        self.certain || !self.is_attached
    }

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
            is_attached: false,
        })
    }
}

/// Names of things that code indexes.
#[rustfmt::skip]
const INDEXED_WORDS: [&str; 30] = [
    "arg", "argument", "argv", "array", "buffer", "byte", "char", "column", "data", "element", "field", "float", "grid", "group",
    "index", "item", "line", "list", "match", "matrix", "node", "param", "part", "result", "row", "string", "table", "tuple",
    "value", "vector",
];

/// What a number in brackets is, to judge by the text that it is written against.
pub enum Attachment {
    None,
    /// `Claude Code[3]`
    ToName,
    /// `caching[3]`
    ToWord,
    /// `a[3]`, `items[3]`, `f()[3]` or `a=[3]`
    ToCode,
}

pub fn attachment(before: &str) -> Attachment {
    if !before
        .bytes()
        .next_back()
        .is_some_and(|last| is_word_byte(last) || b")]=".contains(&last))
    {
        return Attachment::None;
    }
    let lead = before.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let word = &before[lead.len()..];
    let lower = word.to_ascii_lowercase();
    let is_in_identifier = lead.ends_with(|c: char| c.is_ascii_digit() || "._$>:/".contains(c));
    let is_indexed = INDEXED_WORDS
        .iter()
        .any(|name| matches!(lower.strip_prefix(name), Some("" | "s" | "es")));
    let is_camel_case = !is_capitalized(word) && word != lower;
    if word.len() < 4 || is_in_identifier || is_indexed || is_camel_case {
        return Attachment::ToCode;
    }
    // A capital that opens a sentence is no sign of a name, and `The` is none either.
    let previous = lead.strip_suffix(' ').unwrap_or_default();
    let previous = previous
        .rsplit(|c: char| !c.is_ascii_alphabetic())
        .next()
        .unwrap_or_default();
    if is_capitalized(word) && is_capitalized(previous) && previous.len() > 4 {
        Attachment::ToName
    } else {
        Attachment::ToWord
    }
}

fn is_capitalized(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_uppercase())
        && word.contains(|c: char| c.is_ascii_lowercase())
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
