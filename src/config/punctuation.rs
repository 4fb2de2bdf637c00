//! The formatter's switches.

use serde::Deserialize;

/// The formatter's settings.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Punctuation {
    /// `keep` leaves the punctuation of Latin sentences alone, whatever the `latin-` switches say.
    pub latin: Latin,
    /// Curly quotes become straight. Unless this is set, new lines keep them on a page that does.
    pub latin_quotes: Option<bool>,
    /// So do the apostrophes of French, as in `l’état`, where `latin-quotes` is on.
    pub french_apostrophes: bool,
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

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CjkLanguage {
    Chinese,
    Japanese,
}

impl Punctuation {
    pub fn marks(&self, language: CjkLanguage) -> &Marks {
        match language {
            CjkLanguage::Chinese => &self.chinese,
            CjkLanguage::Japanese => &self.japanese,
        }
    }

    /// What a writer must know to need no formatting.
    pub fn describe(&self) -> String {
        let mut text = "Chinese and Japanese prose uses full-width punctuation.".to_owned();
        text += &self.chinese.describe("Chinese", CjkLanguage::Chinese);
        text += &self.japanese.describe("Japanese", CjkLanguage::Japanese);
        if self.latin == Latin::Ascii && self.latin_quotes != Some(false) {
            text += " English uses straight quotes.";
            if !self.french_apostrophes {
                text += " French keeps `’`.";
            }
        }
        text
    }
}

impl Default for Punctuation {
    fn default() -> Self {
        Self {
            latin: Latin::Ascii,
            latin_quotes: None,
            french_apostrophes: true,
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
    /// `true` means `，` in Chinese and `、` in Japanese. Either can also be named.
    pub comma: Choice<Comma>,
    /// `true` means `。`. It or `．` can also be named.
    pub period: Choice<Period>,
    pub semicolon: bool,
    /// On by default in Chinese, and off in Japanese.
    pub colon: Option<bool>,
    pub question: bool,
    pub exclamation: bool,
    /// On by default. Unless this is set, new lines keep ASCII parentheses on a page that does.
    pub parentheses: Option<bool>,
    /// Quotes become `「」` and `『』`, except on pages in Simplified Chinese. Off by default.
    pub corner_quotes: bool,
}

/// On, off, or the mark to use.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "{Mark}Choice"))]
#[serde(
    untagged,
    expecting = "expected true, false or a mark: \"，\" or \"、\" for `comma`, \"。\" or \"．\" for `period`"
)]
pub enum Choice<Mark> {
    Switch(bool),
    Named(Mark),
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Comma {
    #[serde(rename = "，")]
    FullWidth,
    #[serde(rename = "、")]
    Ideographic,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Period {
    #[serde(rename = "．")]
    FullWidth,
    #[serde(rename = "。")]
    Ideographic,
}

impl Marks {
    /// What one of `, . ; : ? !` becomes, or `None` if it stays.
    pub fn wide_form(&self, ascii: char, language: CjkLanguage) -> Option<char> {
        let is_japanese = language == CjkLanguage::Japanese;
        match ascii {
            ',' => match self.comma {
                Choice::Switch(false) => None,
                Choice::Switch(true) if is_japanese => Some('、'),
                Choice::Switch(true) | Choice::Named(Comma::FullWidth) => Some('，'),
                Choice::Named(Comma::Ideographic) => Some('、'),
            },
            '.' => match self.period {
                Choice::Switch(false) => None,
                Choice::Switch(true) | Choice::Named(Period::Ideographic) => Some('。'),
                Choice::Named(Period::FullWidth) => Some('．'),
            },
            ';' if self.semicolon => Some('；'),
            ':' if self.colon.unwrap_or(!is_japanese) => Some('：'),
            '?' if self.question => Some('？'),
            '!' if self.exclamation => Some('！'),
            _ => None,
        }
    }

    /// How these differ from the defaults.
    fn describe(&self, name: &str, language: CjkLanguage) -> String {
        let (mut kept, mut named) = (Vec::new(), Vec::new());
        for ascii in [',', '.', ';', ':', '?', '!'] {
            match self.wide_form(ascii, language) {
                None if ascii == ':' && self.colon.is_none() => {}
                None => kept.push(ascii.to_string()),
                form if form == Self::default().wide_form(ascii, language) => {}
                Some(wide) => named.push(wide.to_string()),
            }
        }
        if self.parentheses == Some(false) {
            kept.push("()".to_owned());
        }
        let mut text = String::new();
        if !kept.is_empty() {
            text += &format!(" {name} keeps ASCII `{}`.", kept.join(" "));
        }
        if !named.is_empty() {
            text += &format!(" {name} writes `{}`.", named.join(" "));
        }
        text
    }
}

impl Default for Marks {
    fn default() -> Self {
        Self {
            comma: Choice::Switch(true),
            period: Choice::Switch(true),
            semicolon: true,
            colon: None,
            question: true,
            exclamation: true,
            parentheses: None,
            corner_quotes: false,
        }
    }
}
