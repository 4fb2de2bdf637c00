//! Plain text: spans, positions, edits, paths and character classes. Knows nothing of Markdown.

pub mod date;
pub mod encoding;
pub mod hidden;
pub mod lazy;
pub mod lines;
pub mod locale;
pub mod nearest;
pub mod path;
mod path_kinds;
pub mod path_tokens;
pub mod script;
pub mod secret;
pub mod strings;
pub mod table;
pub mod template;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use unicode_normalization::{UnicodeNormalization, is_nfc};

pub use path_kinds::{KbPath, ShownPath};

/// Byte offsets into a file as it is on disk, BOM included.
pub type Span = std::ops::Range<usize>;

/// Of a value that is made up or computed, and so stands in no file. A fault there has no span.
pub const NO_SPAN: Span = 0..0;

pub const BOM: char = '\u{feff}';

/// Puts `text` in the place of a span.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

/// Applies edits that are in order and do not overlap.
pub fn apply<'a>(source: &str, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    let mut result = String::with_capacity(source.len() + source.len() / 8);
    let mut copied = 0;
    for edit in edits {
        result.push_str(&source[copied..edit.span.start]);
        result.push_str(&edit.text);
        copied = edit.span.end;
    }
    result + &source[copied..]
}

/// Where `part` lies in `whole`, if it is a slice of it.
pub fn span_of(whole: &str, part: &str) -> Option<Span> {
    let start = part.as_ptr().addr().checked_sub(whole.as_ptr().addr())?;
    let end = start + part.len();
    (end <= whole.len()).then_some(start..end)
}

/// The offset at which a file's text starts.
pub fn bom_length(text: &str) -> usize {
    text.len() - without_bom(text).len()
}

pub fn without_bom(text: &str) -> &str {
    text.strip_prefix(BOM).unwrap_or(text)
}

pub fn nfc(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) {
        text.into()
    } else {
        text.nfc().collect::<String>().into()
    }
}

/// Letters and digits alone, in lower case: equal for names that differ only in spelling style.
pub fn loose(text: &str) -> String {
    // Normalizing is slow, and changes none of these.
    if text
        .chars()
        .all(|c| c.is_ascii() || matches!(c, '\u{4e00}'..='\u{9fff}' | 'À'..='ÿ'))
    {
        return text
            .chars()
            .filter(|&c| script::is_alphanumeric(c))
            .flat_map(char::to_lowercase)
            .collect();
    }
    text.nfkc()
        .filter(|&c| script::is_alphanumeric(c))
        .flat_map(char::to_lowercase)
        .collect()
}

/// At most `limit` characters, and an ellipsis if any were cut.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// A user's text as a message quotes it. Masking comes first, since a cut token is not recognized.
pub fn quoted(text: &str) -> String {
    format!("`{}`", shorten(&secret::mask(text), 160))
}

/// Masks secrets, and spells out control and invisible characters so that they cannot act on a
/// terminal or a model.
pub fn printable(text: &str) -> Cow<'_, str> {
    let text = secret::mask(text);
    if !text.chars().any(is_unprintable) {
        return text;
    }
    let spell = |c: char| {
        if is_unprintable(c) {
            c.escape_unicode().to_string()
        } else {
            c.to_string()
        }
    };
    text.chars().map(spell).collect::<String>().into()
}

pub fn is_unprintable(c: char) -> bool {
    c.is_control() && c != '\t'
        || hidden::is_bidi_control(c)
        || hidden::is_tag(c)
        || matches!(c, '\u{2028}' | '\u{2029}')
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// FNV-1a. Baselines store these values, so the function can never change.
pub fn fingerprint(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

/// Whether `at` lies in one of the sorted, disjoint spans.
pub fn covers(spans: &[Span], at: usize) -> bool {
    spans
        .get(spans.partition_point(|span| span.end <= at))
        .is_some_and(|span| span.start <= at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fingerprints_match_the_published_fnv_vectors() {
        assert_eq!(fingerprint("a"), 0xaf63_dc4c_8601_ec8c);
        assert_eq!(fingerprint("foobar"), 0x8594_4171_f739_67e8);
    }

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(
            printable("a\u{1b}[2J\n字\u{202e}"),
            "a\\u{1b}[2J\\u{a}字\\u{202e}"
        );
    }
}
