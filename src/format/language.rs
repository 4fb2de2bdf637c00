//! Names the language of a sentence.

use super::context::Context;
use crate::config::CjkLanguage;
use crate::format::context::SIMPLIFIED;
use crate::text::script;

const WIDE_MARKS: [char; 8] = ['，', '。', '；', '：', '？', '！', '、', '．'];
const ENGLISH_WORDS: [&str; 13] = [
    "the", "a", "an", "is", "are", "to", "of", "in", "for", "and", "or", "not", "with",
];
/// Particles and pronouns that Japanese does not write.
const ONLY_CHINESE: &str = "這們說嗎吗呢吧你妳它沒裡";
/// More CJK characters than this in a row are no personal name.
const LONGEST_NAME: usize = 7;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Language {
    Latin,
    Cjk(CjkLanguage),
}

pub fn is_letter(c: char) -> bool {
    script::is_cjk(c) || c.is_alphabetic()
}

/// `None` for a language that we do not format.
pub fn of(text: &str, context: &Context) -> Option<Language> {
    if text.contains(script::is_hangul) {
        return None;
    }
    let first = text.chars().find(|&c| is_letter(c))?;
    let cjk = text.matches(script::is_cjk).count();
    let is_foreign = cjk == 0 || context.is_foreign && only_names_cjk(text);
    if script::is_latin(first) && (is_foreign || reads_as_english(text, cjk)) {
        return Some(Language::Latin);
    } else if is_foreign || lists_cjk_terms(text) {
        return None;
    }
    let kana = text.matches(script::is_kana).count();
    let is_chinese = || text.contains(|c| SIMPLIFIED.contains(c) || ONLY_CHINESE.contains(c));
    if kana * 5 >= cjk || context.is_japanese && (kana > 0 || cjk < 10 || !is_chinese()) {
        Some(Language::Cjk(CjkLanguage::Japanese))
    } else {
        Some(Language::Cjk(CjkLanguage::Chinese))
    }
}

/// Whether the CJK in a text is a few short words, which are not a sentence of their own.
fn only_names_cjk(text: &str) -> bool {
    let has_other_letters = text.contains(|c: char| c.is_alphabetic() && !script::is_cjk(c));
    let is_sentence = !has_other_letters && text.trim_end().ends_with(['.', '?', '!']);
    let mut words = text.split(|c| !script::is_cjk(c));
    !is_sentence
        && !text.contains(WIDE_MARKS)
        && words.all(|word| word.chars().count() <= LONGEST_NAME)
}

/// `Common greetings: 你好, 早安`. Foreign words lead up to the CJK, which is only short items.
fn lists_cjk_terms(text: &str) -> bool {
    let (lead, list) = text.split_at(text.find(script::is_cjk).unwrap_or_default());
    let words: Vec<&str> = latin_words(lead).collect();
    let is_ordinary = |word: &&str| word.len() > 2 && word.chars().skip(1).all(char::is_lowercase);
    let is_phrase = words.len() > 1
        && words[1..]
            .iter()
            .any(|word| word.chars().all(char::is_lowercase));
    let leads_in = is_phrase || lead.contains(':') && words.iter().any(is_ordinary);
    let is_term = |item: &str| item.matches(script::is_cjk).count() <= LONGEST_NAME;
    leads_in
        && !text.contains(WIDE_MARKS)
        && list.contains([',', ';'])
        && list.split([',', ';']).all(is_term)
}

/// Whether a sentence is English, though it holds this many CJK characters.
fn reads_as_english(text: &str, cjk: usize) -> bool {
    if text.contains(WIDE_MARKS) {
        return false;
    }
    latin_words(text).count() >= 2 * cjk || has_english_grammar(text)
}

pub fn has_english_grammar(text: &str) -> bool {
    latin_words(text).any(is_english_word) || text.contains("e.g.") || text.contains("i.e.")
}

fn latin_words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !script::is_latin(c));
    words.filter(|word| !word.is_empty())
}

/// A capital `A` is more often a name.
fn is_english_word(word: &str) -> bool {
    let is_same = |known: &&str| known.eq_ignore_ascii_case(word);
    word != "A" && ENGLISH_WORDS.iter().any(is_same)
}
