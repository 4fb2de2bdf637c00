//! Splits a block into sentences, and names the language of each.

use std::ops::Range;

use super::cells::{Cell, Cells, NO_CHAR};
use super::context::Context;
use super::pairs::Pairs;
use crate::text::script;

const ABBREVIATIONS: [&str; 8] = ["etc", "vs", "Inc", "Co", "Ltd", "Dr", "Mr", "No"];
const ENGLISH_WORDS: [&str; 13] = [
    "the", "a", "an", "is", "are", "to", "of", "in", "for", "and", "or", "not", "with",
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Language {
    Latin,
    Chinese,
    Japanese,
}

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
            if let Some(language) = language(&voting_text(cells, pairs, range.clone()), context) {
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
    let is_spelled = |known: &&str| word.iter().map(|cell| cell.c).eq(known.chars());
    matches!(word, [only] if only.c.is_ascii_alphabetic()) || ABBREVIATIONS.iter().any(is_spelled)
}

fn ends_sentence(cells: &Cells, index: usize) -> bool {
    let precedes_gap = || cells.after(index).next().is_none_or(Cell::is_gap);
    match cells[index].c {
        '。' | '！' | '？' => true,
        '?' | '!' => precedes_gap(),
        '.' => precedes_gap() && !ends_abbreviation(cells, index),
        _ => false,
    }
}

/// What decides a sentence's language. Brackets and quotes count only if they hold all its letters.
fn voting_text(cells: &Cells, pairs: &Pairs, sentence: Range<usize>) -> String {
    let visible = sentence.filter(|&index| cells[index].is_visible());
    let unenclosed = |index: usize| {
        if pairs.is_enclosed(index) {
            NO_CHAR
        } else {
            cells[index].c
        }
    };
    let outside: String = visible.clone().map(unenclosed).collect();
    if outside.contains(is_letter) {
        outside
    } else {
        visible.map(|index| cells[index].c).collect()
    }
}

fn is_letter(c: char) -> bool {
    script::is_cjk(c) || c.is_alphabetic()
}

fn language(text: &str, context: &Context) -> Option<Language> {
    if text.contains(script::is_hangul) {
        return None;
    }
    let first = text.chars().find(|&c| is_letter(c))?;
    let cjk = text.matches(script::is_cjk).count();
    if script::is_latin(first) && (cjk == 0 || reads_as_english(text, cjk)) {
        return Some(Language::Latin);
    }
    let kana = text.matches(script::is_kana).count();
    if cjk == 0 {
        None
    } else if kana * 5 >= cjk || cjk < 10 && context.is_japanese {
        Some(Language::Japanese)
    } else {
        Some(Language::Chinese)
    }
}

/// Whether a sentence is English, though it holds this many CJK characters.
fn reads_as_english(text: &str, cjk: usize) -> bool {
    if text.contains(['，', '。', '；', '：', '？', '！', '、']) {
        return false;
    }
    let mut words = text
        .split(|c: char| !script::is_latin(c))
        .filter(|word| !word.is_empty());
    words.clone().count() >= 2 * cjk || words.any(is_english_word)
}

/// A capital `A` is more often a name.
fn is_english_word(word: &str) -> bool {
    let is_same = |known: &&str| known.eq_ignore_ascii_case(word);
    word != "A" && ENGLISH_WORDS.iter().any(is_same)
}
