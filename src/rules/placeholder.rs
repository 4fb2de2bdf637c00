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

fn is_filler(source: &str, word: &Span, block: &Block) -> bool {
    let (before, after) = (
        &source[block.span.start..word.start],
        source[word.end..block.span.end].trim_start_matches('充'),
    );
    if before.ends_with(|c: char| c.is_ascii_alphanumeric() || "_-/#@\"“".contains(c))
        || after.starts_with(|c: char| c.is_ascii_alphanumeric() || "_/".contains(c))
    {
        return false;
    }
    let (before, after) = (
        before.trim_end_matches([' ', '*']),
        after.trim_start_matches('*'),
    );
    let opens = before.is_empty() || before.ends_with(['\n', '.', '。']);
    let is_bracketed =
        before.ends_with(['(', '（', '[', '【']) && after.starts_with([')', '）', ']', '】']);
    let is_note = after.starts_with([':', '：', '('])
        || is_bracketed
        || opens
            && block.kind == BlockKind::Paragraph
            && !after.starts_with(|c: char| c.is_alphabetic());
    is_note || !matches!(&source[word.clone()], "TODO" | "FIXME" | "待補" | "待补")
}

pub fn check(input: &PageInput) -> Vec<Fault> {
    let page = input.page;
    let mut has_lorem = false;
    let bytes = page.source.as_bytes();
    let starts = PARTS.iter().flat_map(|(part, offset)| {
        part.find_iter(bytes)
            .filter_map(|at| at.checked_sub(*offset))
    });
    let word_at = |at: usize| {
        WORDS
            .iter()
            .find(|word| bytes[at..].starts_with(word.as_bytes()))
            .map(|word| at..at + word.len())
    };
    let mut found: Vec<Span> = starts.filter_map(word_at).collect();
    found.sort_by_key(|span| span.start);
    let faults = found.into_iter().filter_map(|span| {
        let word = &page.source[span.clone()];
        let block = page
            .block_at(span.start)
            .filter(|block| page.is_prose(block, span.clone()))?;
        let is_repeat = word.contains(' ') && std::mem::replace(&mut has_lorem, true);
        (!is_repeat && is_filler(page.source, &span, block)).then(|| {
            Fault::new(
                span,
                word,
                format!("{} marks unfinished text", quoted(word)),
                "write the text, or remove the note",
            )
        })
    });
    faults.collect()
}
