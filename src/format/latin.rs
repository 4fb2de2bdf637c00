//! Typographic and full-width marks become ASCII in Latin sentences.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use super::cells::{Cell, Cells, NO_CHAR};
use super::characters::narrow;
use super::context::Context;
use super::language::{Language, has_english_grammar};
use super::protect::mentions;
use super::sentences::Sentence;
use crate::config::Latin;
use crate::format::pairs::Pairs;
use crate::text::script;

/// Words that French shortens before a vowel. Those that end in `qu` are found by that ending.
const ELIDED: [&str; 9] = ["c", "d", "j", "l", "m", "n", "s", "t", "aujourd"];

pub fn convert(cells: &mut Cells, pairs: &Pairs, sentence: &Sentence, context: &Context) {
    let options = context.options;
    if sentence.language != Language::Latin || options.latin == Latin::Keep {
        return;
    }
    // Latin names around CJK text, as in a title, are no reason to change its marks.
    let own = &cells.all()[sentence.cells.clone()];
    if !context.is_foreign
        && own.iter().any(Cell::is_cjk)
        && !has_english_grammar(&own.iter().map(|cell| cell.c).collect::<String>())
    {
        return;
    }
    let straightens = options
        .latin_quotes
        .unwrap_or(!context.habits.keeps_curly_quotes)
        && !cells.has_low_quotes;
    let narrows = options.latin_marks && !context.has_cjk;
    let mut is_about_width = None;
    for index in sentence.cells.clone() {
        let Some(c) = cells[index].text() else {
            continue;
        };
        match c {
            // It closes a Chinese quotation that opened in an earlier paragraph.
            '”' if pairs.partner_of(index).is_none() && follows_cjk(cells, index) => {}
            '“' | '”' if straightens => cells.replace(index, '"'),
            '’' if !options.french_apostrophes
                && is_elision(context.source, cells[index].span.start) => {}
            '‘' | '’' if straightens => cells.replace(index, '\''),
            '…' if options.latin_ellipsis && is_lone(cells, index) => {
                cells.replace_with_text(index, "...");
            }
            '–' if options.latin_dashes => cells.replace(index, '-'),
            '—' if options.latin_dashes && is_lone(cells, index) => {
                cells.replace_with_text(index, "--");
            }
            '，' | '。' | '；' | '：' | '？' | '！' if narrows => {
                let sentence = &context.source[cells.span_of(sentence.cells.clone())];
                if *is_about_width.get_or_insert_with(|| mentions::speaks_of_width(sentence)) {
                    continue;
                }
                narrow_mark(cells, index);
            }
            _ => {}
        }
    }
}

/// Whether the apostrophe at this offset is a French one, as in `l’état` and `jusqu’ici`.
pub fn is_elision(text: &str, apostrophe: usize) -> bool {
    let before = &text[..apostrophe];
    let word = &before[before.trim_end_matches(script::is_latin).len()..];
    let word = word.to_ascii_lowercase();
    let mut after = text[apostrophe..].chars().skip(1);
    // English has `C’s`, and a quote may end after any word.
    let is_english = match after.next() {
        Some('s') => !after.next().is_some_and(char::is_alphabetic),
        next => next.is_none_or(|c| c.is_whitespace() || ",.;:?!)".contains(c)),
    };
    !is_english && (word.ends_with("qu") || ELIDED.contains(&word.as_str()))
}

fn follows_cjk(cells: &Cells, index: usize) -> bool {
    cells.before(index).take(3).any(Cell::is_cjk)
}

/// Doubled, an ellipsis or a dash is the Chinese mark.
fn is_lone(cells: &Cells, index: usize) -> bool {
    let c = cells[index].c;
    cells.char_before(index) != c && cells.char_at(index + 1) != c
}

/// A full-width mark after a word becomes ASCII, and gets the space that it used to include.
fn narrow_mark(cells: &mut Cells, index: usize) {
    let ends_word = |cell: &Cell| script::is_latin(cell.c) || cell.c.is_ascii_digit();
    let starts_word = |cell: &Cell| {
        cell.c.is_alphanumeric()
            || cell.c == NO_CHAR
            || cell.c.general_category() == GeneralCategory::OtherSymbol
    };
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
