//! The slug functions that `mkdocs.yml` may name.

use unicode_normalization::UnicodeNormalization;

use crate::data::{Entry, Node, Value};
use crate::text::{nfc, script};

#[derive(Clone, Copy, PartialEq)]
pub enum Slugify {
    Ascii,
    Unicode,
    Pymdownx,
    PymdownxLowerCase,
    Custom,
}

impl Slugify {
    pub fn named_by(setting: &Node) -> Self {
        let (name, options) = match &setting.value {
            Value::Null => return Self::Ascii,
            Value::Call(name, arguments) => (name.as_str(), arguments.first()),
            // TOML has no tags, and names the function in a table.
            _ => (
                setting.get("object").text().unwrap_or_default(),
                Some(setting),
            ),
        };
        let keywords = options.map_or(&[][..], |options| options.get("kwds").entries());
        let is_lower = |entry: &Entry| entry.key == "case" && entry.node.text() == Some("lower");
        match keywords {
            _ if name.ends_with("toc.slugify") => Self::Ascii,
            _ if name.ends_with("slugify_unicode") => Self::Unicode,
            _ if name.ends_with("slugs.uslugify") => Self::PymdownxLowerCase,
            _ if !name.ends_with("slugs.slugify") => Self::Custom,
            [] => Self::Pymdownx,
            [only] if is_lower(only) => Self::PymdownxLowerCase,
            _ => Self::Custom,
        }
    }

    pub fn drops_odd_spaces(self) -> bool {
        matches!(self, Self::Pymdownx | Self::PymdownxLowerCase)
    }

    pub fn apply(self, text: &str, separator: char) -> String {
        match self {
            Self::Ascii | Self::Custom => toc_slug(
                &text.nfkd().filter(char::is_ascii).collect::<String>(),
                separator,
            ),
            Self::Unicode => toc_slug(text, separator),
            Self::Pymdownx => pymdownx_slug(text, separator, str::to_owned),
            Self::PymdownxLowerCase => pymdownx_slug(text, separator, str::to_lowercase),
        }
    }
}

fn is_word(c: char) -> bool {
    script::is_alphanumeric(c) && !script::is_mark(c) || matches!(c, '_' | '-')
}

/// Each run of spaces and separators becomes one separator.
fn toc_slug(text: &str, separator: char) -> String {
    let kept = text.replace(|c: char| !is_word(c) && !c.is_whitespace(), "");
    let mut slug = String::with_capacity(kept.len());
    for c in kept.trim().to_lowercase().chars() {
        if c != separator && !c.is_whitespace() {
            slug.push(c);
        } else if !slug.ends_with(separator) {
            slug.push(separator);
        }
    }
    slug
}

/// Separators do not collapse here, nor do the spaces around text that looks like a tag.
fn pymdownx_slug(text: &str, separator: char, recase: fn(&str) -> String) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    let shown = without_bracketed(&nfc(&words.join(" ")));
    let joined = shown.trim().replace(' ', &separator.to_string());
    recase(&joined).replace(|c| !is_word(c), "")
}

/// Drops all from each `<` to the next `>`.
fn without_bracketed(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((before, inside)) = rest.split_once('<')
        && let Some((_, after)) = inside.split_once('>')
    {
        kept.push_str(before);
        rest = after;
    }
    kept + rest
}
