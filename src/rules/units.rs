//! Unit numbers such as `04-6`, and telling them in prose from dates, ranges and serial numbers.

use serde::{Deserialize, Serialize};

use super::unit_titles;
use crate::page::Page;
use crate::text::Span;
use crate::text::script::is_cjk;

/// Something in prose that is shaped like a unit number.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mention {
    pub span: Span,
    pub id: Box<str>,
    /// Words such as "see" or "unit" introduce it.
    pub is_cued: bool,
    /// It is listed with the mention before it, as in `04-1 / 04-4`.
    pub continues_list: bool,
    /// A word follows, which a range could be counting.
    pub precedes_word: bool,
    /// What follows it, if that is written as a title.
    pub title: Option<Box<str>>,
}

const CUES: &str = "see|see also|unit|units|lesson|chapter|module|見|见|參考|参考|參閱|参阅|單元|单元|参照|ユニット";
const CUES_AFTER: &str = "單元|单元|を参照";
const LIST_SEPARATORS: &str = "/|／|,|，|、|and|or|, and|與|与|和|及|或|と";
const BEFORE_DATES: &str = "on|since|until";
/// Other things that are numbered by chapter, and words that introduce ranges and scores.
const OTHER_SERIES: &str = "figure|fig.|table|listing|example|exercise|step|steps|page|pages|p.|pp.|line|lines|item|items|question|questions\
    |version|room|score|圖|图|図|表|例|步驟|步骤|頁|页|題|题|約|约";
const MEASURES: &str = "s|ms|sec|second|min|minute|h|hr|hour|day|week|month|year|am|pm|a.m|p.m|time|x|k|kb|mb|gb|tb|px|percent|word|line|page\
    |character|token|item|people|%|％|°|秒|分|毫秒|小時|小时|時|时|點|点|天|日|號|号|週|周|月|年|個|个|次|倍|歲|岁|人|行|頁|页|字|回|件|位|名|元";

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// The unit number that opens a title or a file name. Years are too long to be chapters.
pub fn leading_id(text: &str) -> Option<&str> {
    let chapter = digits(text);
    let unit = digits(text[chapter..].strip_prefix('-')?);
    let mut end = chapter + 1 + unit;
    // `04-6a` is a unit of its own, and so is `04-6-1`.
    let word = |from: usize| {
        text[from..]
            .bytes()
            .take_while(u8::is_ascii_alphanumeric)
            .count()
    };
    if text[end..].starts_with(['-', '.'])
        && (1..=2).contains(&word(end + 1))
        && word(end + 1) == digits(&text[end + 1..])
    {
        end += 1 + word(end + 1);
    } else if word(end) == 1 {
        end += 1;
    }
    ((1..=3).contains(&chapter) && (1..=3).contains(&unit)).then(|| &text[..end])
}

fn ends_with_word(text: &str, words: &str) -> bool {
    words.split('|').any(|word| {
        text.strip_suffix(word).is_some_and(|rest| {
            !word.is_ascii() || !rest.ends_with(|c: char| c.is_ascii_alphanumeric())
        })
    })
}

fn starts_with_word(text: &str, words: &str) -> bool {
    let is_whole = |rest: &str| {
        !rest
            .strip_prefix('s')
            .unwrap_or(rest)
            .starts_with(|c: char| c.is_ascii_alphanumeric())
    };
    words.split('|').any(|word| {
        text.strip_prefix(word)
            .is_some_and(|rest| !word.is_ascii() || is_whole(rest))
    })
}

pub fn mentions(page: &Page) -> Vec<Mention> {
    let mut found: Vec<Mention> = Vec::new();
    for (offset, prose) in page.all_prose() {
        for dash in memchr::memchr_iter(b'-', prose.as_bytes()) {
            let backwards = prose[..dash].bytes().rev().take(4);
            let chapter = backwards.take_while(u8::is_ascii_digit).count();
            let span = offset + dash - chapter..offset + dash + 1 + digits(&prose[dash + 1..]);
            if let Some(mention) = mention_at(page.source, span, found.last()) {
                found.push(mention);
            }
        }
    }
    found
}

/// `None` if the number at `span` is plainly something else.
fn mention_at(source: &str, span: Span, previous: Option<&Mention>) -> Option<Mention> {
    const CONTEXT_BYTES: usize = 24;
    let id = leading_id(&source[span.clone()])?;
    let context_start = source.ceil_char_boundary(span.start.saturating_sub(CONTEXT_BYTES));
    let context_end = source.floor_char_boundary(span.end + CONTEXT_BYTES);
    let before = source[context_start..span.start].to_lowercase();
    let after = source[span.end..context_end].to_lowercase();

    let continues_list =
        previous.is_some_and(|previous| is_list_separator(&source[previous.span.end..span.start]));
    let in_path = !continues_list && before.ends_with('/') && !before.ends_with(" /");
    if in_path || is_joined_to(before.chars().rev()) || is_joined_to(after.chars()) {
        return None;
    }
    let lead = before.trim_end_matches([' ', '\n', '\r', '*', '_', '[', ':', '：', '「']);
    let rest = after.trim_start_matches([' ', '*', '_']);
    // Nobody writes a date or a range as `04-9`, and a unit's title may open with any word.
    let is_half_padded = matches!(id.as_bytes(), [b'0', _, b'-', _]);
    let is_quantity = ends_with_word(lead, BEFORE_DATES) || starts_with_word(rest, MEASURES);
    if is_quantity && !is_half_padded || ends_with_word(lead, OTHER_SERIES) {
        return None;
    }
    Some(Mention {
        title: unit_titles::written_after(source, &span),
        span,
        id: id.into(),
        is_cued: ends_with_word(lead, CUES) || starts_with_word(rest, CUES_AFTER),
        continues_list,
        precedes_word: rest.starts_with(|c: char| c.is_ascii_alphabetic() || is_cjk(c)),
    })
}

fn is_list_separator(gap: &str) -> bool {
    gap.len() < 12 && LIST_SEPARATORS.split('|').any(|word| word == gap.trim())
}

/// Whether the characters that lead away from a number make it part of something longer.
fn is_joined_to(mut outwards: impl Iterator<Item = char>) -> bool {
    match outwards.next() {
        Some('-' | '.' | ':' | '_' | '–') => {
            outwards.next().is_some_and(|c| c.is_ascii_alphanumeric())
        }
        Some(c) => c.is_ascii_alphanumeric() || "$€£¥#+=@\\".contains(c),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_the_number_that_opens_a_name() {
        for (name, id) in [
            ("04-6 Hooks", "04-6"),
            ("04-6-2fa", "04-6"),
            ("04-6-1 Events", "04-6-1"),
            ("04-6a.ja", "04-6a"),
            ("04-6掛鉤", "04-6"),
        ] {
            assert_eq!(leading_id(name), Some(id));
        }
        assert_eq!(leading_id("2026-06-01-news"), None);
        assert_eq!(leading_id("01-intro"), None);
    }
}
