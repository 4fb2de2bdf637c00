//! What the rules would change in each block, before the guard has judged it.

use std::ops::Range;

use super::context::Context;
use super::rules::{edits_of, may_change};
use super::windows;
use crate::page::Page;
use crate::text::{Edit, Span};

/// Edits in order. A huge page may need millions, so they are packed.
#[derive(Default)]
pub struct Proposal {
    edits: Vec<PackedEdit>,
    texts: String,
}

/// The limit on a page's size keeps these numbers small.
struct PackedEdit {
    block: u32,
    span: Range<u32>,
    /// Within `Proposal::texts`.
    text: Range<u32>,
}

fn packed(range: Range<usize>) -> Range<u32> {
    range.start as u32..range.end as u32
}

fn unpacked(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl Proposal {
    pub fn of(page: &Page, context: &Context) -> Self {
        let mut proposal = Self::default();
        for (position, block) in page.blocks.iter().enumerate() {
            if !context.reached.holds_any_of(&block.span) || !may_change(page, block, context) {
                continue;
            }
            for window in windows::of(page.source, block.span.clone()) {
                for edit in edits_of(page, block, &window, context) {
                    proposal.push(position, edit);
                }
            }
        }
        proposal
    }

    fn push(&mut self, block: usize, edit: Edit) {
        let start = self.texts.len();
        self.texts.push_str(&edit.text);
        self.edits.push(PackedEdit {
            block: block as u32,
            span: packed(edit.span),
            text: packed(start..self.texts.len()),
        });
    }

    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    pub fn changes(&self, block: usize) -> bool {
        let found = self
            .edits
            .binary_search_by_key(&block, |edit| edit.block as usize);
        found.is_ok()
    }

    /// `blocks` are in order.
    pub fn withdraw(&mut self, blocks: &[usize]) {
        self.edits
            .retain(|edit| blocks.binary_search(&(edit.block as usize)).is_err());
    }

    /// Each span, and the text that replaces it.
    pub fn edits(&self) -> impl Iterator<Item = (Span, &str)> {
        let unpack = |edit: &PackedEdit| (unpacked(&edit.span), &self.texts[unpacked(&edit.text)]);
        self.edits.iter().map(unpack)
    }

    pub fn apply(&self, source: &str) -> String {
        let mut result = String::with_capacity(source.len() + self.texts.len());
        let mut copied = 0;
        for (span, text) in self.edits() {
            result.push_str(&source[copied..span.start]);
            result.push_str(text);
            copied = span.end;
        }
        result + &source[copied..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Punctuation;
    use crate::format::Reach;
    use crate::page::Dialect;

    fn with_lines(source: &str, lines: Range<usize>) -> String {
        let page = Page::parse(source, Dialect::default()).unwrap();
        let options = Punctuation::default();
        let context = Context::of(&page, &options, Reach::Lines(&[lines]));
        Proposal::of(&page, &context).apply(source)
    }

    #[test]
    fn only_the_lines_in_reach_change() {
        let source = "\u{feff}第一,１行\r\n第二,行\r\n第三,行\r\n\r\n第五,行";
        assert_eq!(with_lines(source, 1..2), source.replace("二,", "二，"));
        assert_eq!(with_lines(source, 4..9), source.replace("五,", "五，"));
        assert_eq!(with_lines(source, 3..4), source);
    }

    #[test]
    fn lines_out_of_reach_are_still_read() {
        let source = "これはにほんごのページです。\n\n保存,終了\n";
        assert_eq!(with_lines(source, 2..3), source.replace(',', "、"));
    }

    #[test]
    fn a_block_of_many_windows_is_formatted_throughout() {
        for separator in ["\n", ""] {
            let rough = format!("先備份**再說**,見`a,b`吧!{separator}").repeat(5000);
            let clean = format!("先備份**再說**，見`a,b`吧！{separator}").repeat(5000);
            assert!(with_lines(&rough, 0..5000) == clean);
        }
    }

    #[test]
    fn a_pair_is_left_if_one_half_is_out_of_reach() {
        for source in ["先備份(很\n重要)再升級\n", "He said “one\ntwo” to me\n"] {
            assert_eq!(with_lines(source, 0..1), source);
            assert_eq!(with_lines(source, 1..2), source);
            assert_ne!(with_lines(source, 0..2), source);
        }
    }
}
