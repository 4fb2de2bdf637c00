use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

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

const WORDS: [&str; 8] = ["TODO", "FIXME", "TBD", "Lorem ipsum", "lorem ipsum", "Lorem Ipsum", "待補", "待补"];

static SEARCH: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| AhoCorasick::new(WORDS).ok());

fn is_filler(source: &str, word: &Span, block: &Block) -> bool {
    let (before, after) =
        (&source[block.span.start..word.start], source[word.end..block.span.end].trim_start_matches('充'));
    if before.ends_with(|c: char| c.is_ascii_alphanumeric() || "_-/#@\"“".contains(c))
        || after.starts_with(|c: char| c.is_ascii_alphanumeric() || "_/".contains(c))
    {
        return false;
    }
    let (before, after) = (before.trim_end_matches([' ', '*']), after.trim_start_matches('*'));
    let opens = before.is_empty() || before.ends_with(['\n', '.', '。']);
    let is_bracketed = before.ends_with(['(', '（', '[', '【']) && after.starts_with([')', '）', ']', '】']);
    let is_note = after.starts_with([':', '：', '('])
        || is_bracketed
        || opens && block.kind == BlockKind::Paragraph && !after.starts_with(|c: char| c.is_alphabetic());
    is_note || !matches!(&source[word.clone()], "TODO" | "FIXME" | "待補" | "待补")
}

pub fn check(input: &PageInput) -> Vec<Fault> {
    let page = input.page;
    let mut has_lorem = false;
    let faults = SEARCH.iter().flat_map(|search| search.find_iter(page.source)).filter_map(|found| {
        let word = &page.source[found.range()];
        let block = page.block_at(found.start()).filter(|block| page.is_prose(block, found.range()))?;
        let is_repeat = word.contains(' ') && std::mem::replace(&mut has_lorem, true);
        (!is_repeat && is_filler(page.source, &found.range(), block)).then(|| {
            Fault::new(
                found.range(),
                word,
                format!("{} marks unfinished text", quoted(word)),
                "write the text, or remove the note",
            )
        })
    });
    faults.collect()
}
