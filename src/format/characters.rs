//! Edits that apply to prose in any language: width folding, NFC, and spaces between scripts.

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::cells::{Cell, Cells};
use crate::config::Punctuation;
use crate::text::script;

/// The ASCII form of a character from U+FF01 to U+FF5E.
pub fn narrow(c: char) -> char {
    u32::from(c)
        .checked_sub(0xFEE0)
        .and_then(char::from_u32)
        .unwrap_or(c)
}

pub fn normalize(cells: &mut Cells, options: &Punctuation) {
    if options.width {
        fold_width(cells);
    }
    if options.nfc
        && is_nfc_quick(
            cells
                .all()
                .iter()
                .map(|cell| cell.c)
                .filter(|&c| !script::is_han(c)),
        ) != IsNormalized::Yes
    {
        compose(cells);
    }
}

fn fold_width(cells: &mut Cells) {
    let is_wide_digit = |c: char| matches!(c, '０'..='９');
    let mut previous = '\0';
    for index in 0..cells.len() {
        let c = cells[index].text().unwrap_or_default();
        let is_in_number = matches!(c, '．' | '：')
            && is_wide_digit(previous)
            && is_wide_digit(cells.char_at(index + 1));
        if is_wide_digit(c) || is_in_number || matches!(c, 'Ａ'..='Ｚ' | 'ａ'..='ｚ') {
            cells.replace(index, narrow(c));
        }
        previous = c;
    }
}

fn compose(cells: &mut Cells) {
    // NFC would replace these with unified ideographs, and so respell people's names.
    let is_compatibility_ideograph =
        |c: char| matches!(c, '\u{F900}'..='\u{FAFF}' | '\u{2F800}'..='\u{2FA1F}');
    let joins_previous = |cell: &Cell| {
        cell.text().is_some_and(|c| {
            script::is_mark(c) || is_nfc_quick([c].into_iter()) == IsNormalized::Maybe
        })
    };
    let mut start = 0;
    while start < cells.len() {
        let end = cells.skip(start + 1, joins_previous);
        if cells[start]
            .text()
            .is_some_and(|c| !is_compatibility_ideograph(c))
        {
            let written: String = cells.all()[start..end].iter().map(|cell| cell.c).collect();
            let composed: String = written.nfc().collect();
            if let Some(first) = composed.chars().next().filter(|_| composed != written) {
                cells.replace(start, first);
                cells.append(start, &composed[first.len_utf8()..]);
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
