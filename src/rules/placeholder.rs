//! `placeholder`: filler that stands where text was meant to be written.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::PageInput;
use crate::finding::{Fault, Rule, Severity};
use crate::page::{Block, BlockKind};
use crate::text::{Span, quoted};

pub const RULE: Rule = Rule {
    name: "placeholder",
    severity: Severity::Medium,
    summary: "Filler is left in the prose",
    explanation: "`TBD`, `lorem ipsum`, and `TODO`, `FIXME` or 待補 written as a note to self mark unfinished text. \
        Code, comments, and sentences that speak about to-do items pass. `Lorem ipsum` is reported once on a page.",
    example: &[("a.md", "TODO: explain the limits.\n")],
    repaired: &[("a.md", "The limit is ten pages.\n")],
};

const WORDS: [&str; 8] = [
    "TODO",
    "FIXME",
    "TBD",
    "Lorem ipsum",
    "lorem ipsum",
    "Lorem Ipsum",
    "待補",
    "待补",
];

/// A rare part of each word, with its offset in the word. Each costs a pass over the page.
static PARTS: LazyLock<[(Finder, usize); 5]> = LazyLock::new(|| {
    [
        ("TODO", 0),
        ("FIXME", 0),
        ("TBD", 0),
        ("psum", 7),
        ("待", 0),
    ]
    .map(|(part, at)| (Finder::new(part), at))
});

/// These are also ordinary words, so they count only where they read as a note to self.
const NOTE_WORDS: [&str; 4] = ["TODO", "FIXME", "待補", "待补"];

pub fn check(input: &PageInput) -> Vec<Fault> {
    let page = input.page;
    let mut faults = Vec::new();
    let mut has_lorem = false;
    for span in occurrences(page.source) {
        let Some(block) = page.block_at(span.start) else {
            continue;
        };
        let word = &page.source[span.clone()];
        let is_lorem = word.contains(' ');
        if !page.is_prose(block, span.clone()) || is_lorem && has_lorem {
            continue;
        }
        has_lorem |= is_lorem;
        if is_filler(page.source, &span, block) {
            faults.push(Fault::new(
                span,
                word,
                format!("{} marks unfinished text", quoted(word)),
                "write the text, or remove the note",
            ));
        }
    }
    faults
}

/// Where any of the words stands, in order.
fn occurrences(source: &str) -> Vec<Span> {
    let bytes = source.as_bytes();
    let mut found = Vec::new();
    for (part, offset) in PARTS.iter() {
        for start in part
            .find_iter(bytes)
            .filter_map(|at| at.checked_sub(*offset))
        {
            if let Some(word) = WORDS
                .iter()
                .find(|word| bytes[start..].starts_with(word.as_bytes()))
            {
                found.push(start..start + word.len());
            }
        }
    }
    found.sort_by_key(|span| span.start);
    found
}

fn is_filler(source: &str, word: &Span, block: &Block) -> bool {
    let before = &source[block.span.start..word.start];
    let after = source[word.end..block.span.end].trim_start_matches('充');
    let is_part_of_name = before
        .ends_with(|c: char| c.is_ascii_alphanumeric() || "_-/#@\"“".contains(c))
        || after.starts_with(|c: char| c.is_ascii_alphanumeric() || "_/".contains(c));
    if is_part_of_name {
        return false;
    }
    !NOTE_WORDS.contains(&&source[word.clone()]) || reads_as_note(before, after, block.kind)
}

fn reads_as_note(before: &str, after: &str, kind: BlockKind) -> bool {
    let before = before.trim_end_matches([' ', '*']);
    let after = after.trim_start_matches('*');
    let is_bracketed =
        before.ends_with(['(', '（', '[', '【']) && after.starts_with([')', '）', ']', '】']);
    let opens_sentence =
        kind == BlockKind::Paragraph && (before.is_empty() || before.ends_with(['\n', '.', '。']));
    after.starts_with([':', '：', '('])
        || is_bracketed
        || opens_sentence && !after.starts_with(char::is_alphabetic)
}
