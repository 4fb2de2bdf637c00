//! Runs the rules over one block, in their order.

use super::cells::Cells;
use super::context::Context;
use super::pairs::Pairs;
use super::windows::Window;
use super::{characters, cjk, latin, protect, sentences};
use crate::config::Punctuation;
use crate::page::{Block, Page, PieceKind};
use crate::text::{Edit, script};

pub fn edits_of(page: &Page, block: &Block, window: &Window, context: &Context) -> Vec<Edit> {
    if !context.reached.holds_any_of(&window.edited) {
        return Vec::new();
    }
    let mut cells = Cells::of(page, block, window.read.clone(), &context.frozen);
    protect::mark(&mut cells, block.kind, context);
    if window.edited != window.read || !context.reached.holds_all_of(&window.edited) {
        fix_out_of_reach(&mut cells, window, context);
    }
    // Sentences are judged on their final letters, so these edits take a round of their own.
    let text = &page.source[window.read.clone()];
    characters::normalize(&mut cells, text, context.options);
    if cells.is_unchanged() {
        let pairs = Pairs::of(&cells);
        let sentences = sentences::split(&cells, &pairs, context);
        cjk::convert(&mut cells, &pairs, &sentences, context);
        for sentence in &sentences {
            latin::convert(&mut cells, &pairs, sentence, context);
        }
        characters::space_scripts(&mut cells, context.options);
    }
    cells.into_edits()
}

/// A quick test that lets most blocks be passed over.
pub fn may_change(page: &Page, block: &Block, context: &Context) -> bool {
    if page.source[block.span.clone()].is_ascii() {
        return false;
    }
    page.pieces_of(block).iter().any(|piece| {
        piece.kind == PieceKind::Text
            && page.source[piece.span.clone()]
                .contains(|c| starts_a_rule(c, context.has_cjk, context.options))
    })
}

/// The same test of some lines before the page is parsed. Most edits leave nothing to change, and for
/// those the parse is a third of the hook's time.
pub fn may_change_in(lines: &str, has_cjk: bool, options: &Punctuation) -> bool {
    let is_in_destination = |c: char| c.is_ascii_alphanumeric() || "./#-_%".contains(c);
    let mut rest = lines;
    while let Some(at) = rest.find(|c| starts_a_rule(c, has_cjk, options)) {
        let (before, from_mark) = rest.split_at(at);
        let opened = from_mark
            .strip_prefix('(')
            .filter(|_| before.ends_with(']'));
        match opened.and_then(|it| it.trim_start_matches(is_in_destination).strip_prefix(')')) {
            Some(after_link) => rest = after_link,
            None => return true,
        }
    }
    false
}

fn starts_a_rule(c: char, has_cjk: bool, options: &Punctuation) -> bool {
    match c {
        ',' | '.' | ';' | ':' | '?' | '!' | '(' | ')' | '"' => true,
        '，' | '。' | '；' | '：' | '？' | '！' | '、' | '（' | '）' | '「' | '」' => {
            !has_cjk
        }
        _ if script::is_cjk(c) => options.cjk_spacing,
        _ => !c.is_ascii(),
    }
}

/// The halves of a pair stand or fall together, so one that is out of reach holds the other.
fn fix_out_of_reach(cells: &mut Cells, window: &Window, context: &Context) {
    let pairs = Pairs::of(cells);
    for index in 0..cells.len() {
        let at = cells[index].span.start;
        if !window.edited.contains(&at) || !context.reached.holds(at) {
            cells.fix(index);
            if let Some(partner) = pairs.partner_of(index) {
                cells.fix(partner);
            }
        }
    }
}
