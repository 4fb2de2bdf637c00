//! Splits a block into sentences, and names the language of each.

use std::ops::Range;

use super::cells::{Cell, Cells};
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

/// Whether the dot at `index` ends a single letter or a known abbreviation.
pub fn ends_abbreviation(cells: &Cells, index: usize) -> bool {
    let word = &cells.all()[cells.skip_back(index, |cell| cell.c.is_ascii_alphanumeric())..index];
    matches!(word, [only] if only.c.is_ascii_alphabetic())
        || ABBREVIATIONS
            .iter()
            .any(|known| word.iter().map(|cell| cell.c).eq(known.chars()))
}

fn ends_sentence(cells: &Cells, index: usize) -> bool {
    match cells[index].c {
        '。' | '！' | '？' => true,
        c @ ('.' | '?' | '!') => {
            cells.after(index).next().is_none_or(Cell::is_gap)
                && !(c == '.' && ends_abbreviation(cells, index))
        }
        _ => false,
    }
}

pub fn split(cells: &Cells, pairs: &Pairs, page_is_japanese: bool) -> Vec<Sentence> {
    let ends = (0..cells.len()).filter(|&index| {
        index + 1 == cells.len() || !pairs.is_enclosed(index) && ends_sentence(cells, index)
    });
    let mut start = 0;
    let sentences = ends.filter_map(|last| {
        let range = std::mem::replace(&mut start, last + 1)..last + 1;
        let text = |keep: &dyn Fn(usize) -> bool| -> String {
            range
                .clone()
                .filter(|&index| cells[index].is_visible())
                .map(|index| if keep(index) { cells[index].c } else { '\0' })
                .collect()
        };
        let outside = text(&|index| !pairs.is_enclosed(index));
        let text = if outside.chars().any(is_letter) {
            outside
        } else {
            text(&|_| true)
        };
        Some(Sentence {
            language: language(&text, page_is_japanese)?,
            cells: range,
        })
    });
    sentences.collect()
}

fn is_letter(c: char) -> bool {
    script::is_cjk(c) || c.is_alphabetic()
}

fn language(text: &str, page_is_japanese: bool) -> Option<Language> {
    let first = text
        .chars()
        .find(|&c| is_letter(c))
        .filter(|_| !text.chars().any(script::is_hangul))?;
    let cjk = text.chars().filter(|&c| script::is_cjk(c)).count();
    let reads_as_english = || {
        let words = || {
            text.split(|c: char| !script::is_latin(c))
                .filter(|word| !word.is_empty())
        };
        !text.contains(['，', '。', '；', '：', '？', '！', '、'])
            && (words().count() >= 2 * cjk
                || words().any(|word| {
                    ENGLISH_WORDS
                        .iter()
                        .any(|known| known.eq_ignore_ascii_case(word) && word != "A")
                }))
    };
    if script::is_latin(first) && (cjk == 0 || reads_as_english()) {
        return Some(Language::Latin);
    }
    let kana = text.chars().filter(|&c| script::is_kana(c)).count();
    let is_japanese = kana * 5 >= cjk || cjk < 10 && page_is_japanese;
    (cjk > 0).then_some(if is_japanese {
        Language::Japanese
    } else {
        Language::Chinese
    })
}
