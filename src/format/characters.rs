//! Edits that apply to prose in any language: width folding, NFC, and spaces between scripts.

use std::ops::Range;

use rustc_hash::FxHashSet;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::cells::{Cell, Cells, NO_CHAR};
use super::protect::mentions;
use crate::config::Punctuation;
use crate::text::script;

/// The ASCII form of a character from U+FF01 to U+FF5E.
pub fn narrow(c: char) -> char {
    u32::from(c)
        .checked_sub(0xFEE0)
        .and_then(char::from_u32)
        .unwrap_or(c)
}

/// `text` is the source of the cells. Where it is about widths or code points, it shows them as they are.
pub fn normalize(cells: &mut Cells, text: &str, options: &Punctuation) {
    let has_wide_word = || cells.all().iter().any(|cell| is_wide_alphanumeric(cell.c));
    if options.width && has_wide_word() && !mentions::speaks_of_width(text) {
        fold_width(cells);
    }
    if options.nfc && may_compose(cells) && !mentions::speaks_of_code_points(text) {
        compose(cells, text);
    }
}

fn is_wide_alphanumeric(c: char) -> bool {
    matches!(c, '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ')
}

fn fold_width(cells: &mut Cells) {
    let is_wide_digit = |c: char| matches!(c, '０'..='９');
    let mut previous = NO_CHAR;
    for index in 0..cells.len() {
        let c = cells[index].text().unwrap_or(NO_CHAR);
        let is_in_number = matches!(c, '．' | '：')
            && is_wide_digit(previous)
            && is_wide_digit(cells.char_at(index + 1));
        if is_wide_alphanumeric(c) || is_in_number {
            cells.replace(index, narrow(c));
        }
        previous = c;
    }
}

/// Han is the bulk of a page, is slow to look up, and is never composed.
fn may_compose(cells: &Cells) -> bool {
    let characters = cells.all().iter().map(|cell| cell.c);
    is_nfc_quick(characters.filter(|&c| !script::is_han(c))) != IsNormalized::Yes
}

/// NFC would replace these with unified ideographs, and so respell people's names.
fn is_compatibility_ideograph(c: char) -> bool {
    matches!(c, '\u{F900}'..='\u{FAFF}' | '\u{2F800}'..='\u{2FA1F}')
}

fn joins_previous(cell: &Cell) -> bool {
    let Some(c) = cell.text() else {
        return false;
    };
    script::is_mark(c) || is_nfc_quick([c].into_iter()) == IsNormalized::Maybe
}

/// Whether a letter is no part of a word, and so is shown for its own sake.
fn stands_alone(cells: &Cells, letter: Range<usize>) -> bool {
    let is_cjk = cells[letter.start].is_cjk();
    let continues_word = |c: char| c.is_alphabetic() && script::is_cjk(c) == is_cjk;
    let before = cells
        .before(letter.start)
        .next()
        .map_or(NO_CHAR, |cell| cell.c);
    // A Hangul syllable is a word by itself.
    letter.len() > 1
        && !script::is_hangul(cells[letter.start].c)
        && !continues_word(before)
        && !continues_word(cells.char_at(letter.end))
}

/// A block that has a letter in both forms may be comparing them.
fn compose(cells: &mut Cells, text: &str) {
    let own: FxHashSet<char> = text
        .chars()
        .filter(|&c| script::is_latin(c) && !c.is_ascii())
        .collect();
    let mut start = 0;
    while start < cells.len() {
        let end = cells.skip(start + 1, joins_previous);
        if let Some(base) = cells[start].text()
            && !is_compatibility_ideograph(base)
        {
            let written: String = cells.all()[start..end].iter().map(|cell| cell.c).collect();
            let composed: String = written.nfc().collect();
            let is_example =
                stands_alone(cells, start..end) || composed.chars().all(|c| own.contains(&c));
            if composed != written && !is_example {
                cells.replace_with_text(start, &composed);
                cells.delete(start + 1..end);
            }
        }
        start = end;
    }
}

pub fn space_scripts(cells: &mut Cells, options: &Punctuation) {
    if !options.cjk_spacing {
        return;
    }
    let is_western = |c: char| c.is_ascii_digit() || script::is_latin(c);
    for index in 1..cells.len() {
        let (Some(left), Some(right)) = (cells[index - 1].text(), cells[index].text()) else {
            continue;
        };
        if script::is_cjk(left) && is_western(right) || is_western(left) && script::is_cjk(right) {
            cells.append(index - 1, " ");
        }
    }
}
