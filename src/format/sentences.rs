//! Splits a block into sentences.

use std::ops::Range;

use super::cells::{Cell, Cells, NO_CHAR};
use super::context::Context;
use super::language::{self, Language, is_letter};
use super::pairs::Pairs;

const ABBREVIATIONS: [&str; 8] = ["etc", "vs", "Inc", "Co", "Ltd", "Dr", "Mr", "No"];

pub struct Sentence {
    pub cells: Range<usize>,
    pub language: Language,
}

/// Sentences in no language that we format are left out.
pub fn split(cells: &Cells, pairs: &Pairs, context: &Context) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for index in 0..cells.len() {
        let is_last = index + 1 == cells.len();
        if is_last || !pairs.is_enclosed(index) && ends_sentence(cells, index) {
            let range = start..index + 1;
            if let Some(language) = language::of(&voting_text(cells, pairs, range.clone()), context)
            {
                sentences.push(Sentence {
                    cells: range,
                    language,
                });
            }
            start = index + 1;
        }
    }
    sentences
}

/// Whether the dot at `index` ends a single letter or a known abbreviation.
pub fn ends_abbreviation(cells: &Cells, index: usize) -> bool {
    let start = cells.skip_back(index, |cell| cell.c.is_ascii_alphanumeric());
    let word = &cells.all()[start..index];
    let is_spelled = |known: &&str| cells.spells(start..index, known);
    matches!(word, [only] if only.c.is_ascii_alphabetic()) || ABBREVIATIONS.iter().any(is_spelled)
}

fn ends_sentence(cells: &Cells, index: usize) -> bool {
    let precedes_gap = || cells.after(index).next().is_none_or(Cell::is_gap);
    match cells[index].c {
        '。' | '！' | '？' => true,
        '．' => !cells.char_at(index + 1).is_ascii_alphanumeric(),
        '?' | '!' => precedes_gap(),
        '.' => precedes_gap() && !ends_abbreviation(cells, index),
        _ => false,
    }
}

/// What decides a sentence's language. Brackets, quotes and the text of links often hold another
/// language, so they count only if there are no other letters.
fn voting_text(cells: &Cells, pairs: &Pairs, sentence: Range<usize>) -> String {
    let text_without = |is_left_out: &dyn Fn(usize) -> bool| -> String {
        let visible = sentence.clone().filter(|&index| cells[index].is_visible());
        let vote = |index| {
            if is_left_out(index) {
                NO_CHAR
            } else {
                cells[index].c
            }
        };
        visible.map(vote).collect()
    };
    let plain = text_without(&|index| pairs.is_enclosed(index) || pairs.is_in_link(index));
    if plain.contains(is_letter) {
        return plain;
    }
    let with_links = text_without(&|index| pairs.is_enclosed(index));
    if with_links.contains(is_letter) {
        return with_links;
    }
    text_without(&|_| false)
}
