//! The formatter's switches.

use serde::Deserialize;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Punctuation {
    /// `keep` leaves the punctuation of Latin sentences alone, whatever the `latin-` switches say.
    pub latin: Latin,
    /// Curly quotes become straight.
    pub latin_quotes: bool,
    /// A lone `…` becomes `...`.
    pub latin_ellipsis: bool,
    /// Full-width marks become ASCII on a page with no Chinese or Japanese.
    pub latin_marks: bool,
    /// `–` becomes `-`, and `—` becomes `--`. Off by default.
    pub latin_dashes: bool,
    /// Full-width letters and digits become ASCII.
    pub width: bool,
    /// Unicode normalization form C.
    pub nfc: bool,
    /// A space goes between CJK and Latin text. Off by default.
    pub cjk_spacing: bool,
    pub chinese: Marks,
    pub japanese: Marks,
}

impl Default for Punctuation {
    fn default() -> Self {
        Self {
            latin: Latin::Ascii,
            latin_quotes: true,
            latin_ellipsis: true,
            latin_marks: true,
            latin_dashes: false,
            width: true,
            nfc: true,
            cjk_spacing: false,
            chinese: Marks::default(),
            japanese: Marks::default(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Latin {
    Ascii,
    Keep,
}

/// Which ASCII marks become full-width in one language.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Marks {
    pub comma: bool,
    pub period: bool,
    pub semicolon: bool,
    /// On by default in Chinese, and off in Japanese.
    pub colon: Option<bool>,
    pub question: bool,
    pub exclamation: bool,
    pub parentheses: bool,
    /// Quotes become `「」` and `『』`, except on pages in Simplified Chinese. Off by default.
    pub corner_quotes: bool,
}

impl Default for Marks {
    fn default() -> Self {
        Self {
            comma: true,
            period: true,
            semicolon: true,
            colon: None,
            question: true,
            exclamation: true,
            parentheses: true,
            corner_quotes: false,
        }
    }
}
