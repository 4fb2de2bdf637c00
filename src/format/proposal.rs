//! What the rules would change in each block, before the guard has judged it.

use super::cells::Cells;
use super::context::Context;
use super::pairs::Pairs;
use super::reach::Reached;
use super::{characters, cjk, latin, protect, sentences};
use crate::page::{Block, Page, PieceKind};
use crate::text::{Edit, script};

/// The edits of each block, by its position in the page.
pub struct Proposal(Vec<Vec<Edit>>);

impl Proposal {
    pub fn of(page: &Page, context: &Context) -> Self {
        let blocks = page.blocks.iter();
        Self(blocks.map(|block| edits_of(page, block, context)).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Vec::is_empty)
    }

    pub fn changes(&self, block: usize) -> bool {
        !self.0[block].is_empty()
    }

    pub fn withdraw(&mut self, blocks: &[usize]) {
        for &block in blocks {
            self.0[block].clear();
        }
    }

    pub fn edits(&self) -> impl Iterator<Item = &Edit> {
        self.0.iter().flatten()
    }
}

fn edits_of(page: &Page, block: &Block, context: &Context) -> Vec<Edit> {
    if !context.reached.holds_any_of(&block.span) || !may_change(page, block, context) {
        return Vec::new();
    }
    let mut cells = Cells::of(page, block, &context.frozen);
    protect::mark(&mut cells, page.source);
    if !context.reached.holds_all_of(&block.span) {
        fix_out_of_reach(&mut cells, &context.reached);
    }
    // Sentences are judged on their final letters, so these edits take a round of their own.
    characters::normalize(&mut cells, context.options);
    if cells.is_unchanged() {
        let pairs = Pairs::of(&cells);
        for sentence in sentences::split(&cells, &pairs, context) {
            cjk::convert(&mut cells, &pairs, &sentence, context);
            latin::convert(&mut cells, &sentence, context);
        }
        characters::space_scripts(&mut cells, context.options);
    }
    cells.into_edits()
}

/// A quick test that lets most blocks be passed over.
fn may_change(page: &Page, block: &Block, context: &Context) -> bool {
    if page.source[block.span.clone()].is_ascii() {
        return false;
    }
    page.pieces_of(block).iter().any(|piece| {
        piece.kind == PieceKind::Text
            && page.source[piece.span.clone()].contains(|c| starts_a_rule(c, context))
    })
}

fn starts_a_rule(c: char, context: &Context) -> bool {
    match c {
        ',' | '.' | ';' | ':' | '?' | '!' | '(' | ')' | '"' => true,
        '，' | '。' | '；' | '：' | '？' | '！' | '、' | '（' | '）' | '「' | '」' => {
            !context.has_cjk
        }
        _ if script::is_cjk(c) => context.options.cjk_spacing,
        _ => !c.is_ascii(),
    }
}

/// The halves of a pair stand or fall together, so one that is out of reach holds the other.
fn fix_out_of_reach(cells: &mut Cells, reached: &Reached) {
    let pairs = Pairs::of(cells);
    for index in 0..cells.len() {
        if !reached.holds(cells[index].span.start) {
            cells.fix(index);
            if let Some(partner) = pairs.partner_of(index) {
                cells.fix(partner);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;
    use crate::config::Punctuation;
    use crate::format::Reach;
    use crate::page::Dialect;
    use crate::text::apply;

    fn with_lines(source: &str, lines: Range<usize>) -> String {
        let page = Page::parse(source, Dialect::default()).unwrap();
        let options = Punctuation::default();
        let context = Context::of(&page, &options, Reach::Lines(&[lines]));
        apply(source, Proposal::of(&page, &context).edits())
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
    fn a_pair_is_left_if_one_half_is_out_of_reach() {
        for source in ["先備份(很\n重要)再升級\n", "He said “one\ntwo” to me\n"] {
            assert_eq!(with_lines(source, 0..1), source);
            assert_eq!(with_lines(source, 1..2), source);
            assert_ne!(with_lines(source, 0..2), source);
        }
    }
}
