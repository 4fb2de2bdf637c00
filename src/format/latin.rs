//! Typographic and full-width marks become ASCII in Latin sentences.

use super::cells::{Cell, Cells, NO_CHAR};
use super::characters::narrow;
use super::context::Context;
use super::sentences::{Language, Sentence};
use crate::config::Latin;
use crate::text::script;

pub fn convert(cells: &mut Cells, sentence: &Sentence, context: &Context) {
    let options = context.options;
    if sentence.language != Language::Latin || options.latin == Latin::Keep {
        return;
    }
    let straightens = options.latin_quotes && !cells.has_low_quotes;
    let narrows = options.latin_marks && !context.has_cjk;
    for index in sentence.cells.clone() {
        let Some(c) = cells[index].text() else {
            continue;
        };
        match c {
            '“' | '”' if straightens => cells.replace(index, '"'),
            '‘' | '’' if straightens => cells.replace(index, '\''),
            '…' if options.latin_ellipsis && is_lone(cells, index) => {
                cells.replace_with_text(index, "...");
            }
            '–' if options.latin_dashes => cells.replace(index, '-'),
            '—' if options.latin_dashes && is_lone(cells, index) => {
                cells.replace_with_text(index, "--");
            }
            '，' | '。' | '；' | '：' | '？' | '！' if narrows => narrow_mark(cells, index),
            _ => {}
        }
    }
}

/// Doubled, an ellipsis or a dash is the Chinese mark.
fn is_lone(cells: &Cells, index: usize) -> bool {
    let c = cells[index].c;
    cells.char_before(index) != c && cells.char_at(index + 1) != c
}

/// A full-width mark after a word becomes ASCII, and gets the space that it used to include.
fn narrow_mark(cells: &mut Cells, index: usize) {
    let ends_word = |cell: &Cell| script::is_latin(cell.c) || cell.c.is_ascii_digit();
    let starts_word = |cell: &Cell| cell.c.is_alphanumeric() || cell.c == NO_CHAR;
    if !cells.before(index).next().is_some_and(ends_word) {
        return;
    }
    let is_in_number =
        cells.char_before(index).is_ascii_digit() && cells.char_at(index + 1).is_ascii_digit();
    if cells.after(index).next().is_some_and(starts_word) && !is_in_number {
        cells.append(index, " ");
    }
    match cells[index].c {
        '。' => cells.replace(index, '.'),
        wide => cells.replace(index, narrow(wide)),
    }
}
