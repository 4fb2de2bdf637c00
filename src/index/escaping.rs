//! Writes a path or an anchor into a destination, escaped as the author escaped the one that it replaces.

use percent_encoding::percent_encode_byte;

use super::record::StoredLink;
use crate::page::LinkKind;
use crate::site::decoded;
use crate::text::{Edit, nfc};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Escaping {
    /// A wikilink, an import or a file's path: every character stands for itself.
    Verbatim,
    Url,
    /// A URL in angle brackets, where a space may stand.
    BracketedUrl,
}

impl Escaping {
    pub fn of(kind: LinkKind) -> Self {
        match kind {
            LinkKind::Wiki
            | LinkKind::FileField
            | LinkKind::PageField
            | LinkKind::Import
            | LinkKind::AgentImport
            | LinkKind::LiteralReference => Self::Verbatim,
            _ => Self::Url,
        }
    }

    /// Spells `plain`, which takes the place of `written`. Segments that both have keep their bytes.
    pub fn spell(self, plain: &str, written: &str) -> String {
        let meaning = |segment: &str| match self {
            Self::Verbatim => nfc(segment).into_owned(),
            Self::Url | Self::BracketedUrl => nfc(&decoded(segment)).into_owned(),
        };
        let spell_segment = |segment: &str| {
            let kept = written.split('/').find(|old| meaning(old) == segment);
            match kept {
                Some(old) => old.to_owned(),
                None if self == Self::Verbatim => segment.to_owned(),
                None => self.escaped(segment, written),
            }
        };
        let segments: Vec<String> = plain.split('/').map(spell_segment).collect();
        segments.join("/")
    }

    fn escaped(self, segment: &str, written: &str) -> String {
        let upper = written.to_ascii_uppercase();
        let encodes_unicode = written.is_ascii() && !decoded(written).is_ascii();
        let mut text = String::new();
        for c in segment.chars() {
            let mut bytes = [0; 4];
            let bytes = c.encode_utf8(&mut bytes).bytes();
            let encoded: String = bytes.map(percent_encode_byte).collect();
            let is_encoded = match c {
                ' ' => !written.contains(' ') && (self == Self::Url || upper.contains("%20")),
                '%' | '#' | '?' | '<' | '>' | '"' | '\\' | '|' | '`' | '{' | '}' => true,
                // It may close an attribute.
                '\'' => !written.contains('\''),
                '(' | ')' if !has_paired_brackets(segment) => true,
                '&' if segment.contains(';') => true,
                _ if c.is_control() || c.is_whitespace() => true,
                _ if c.is_ascii() => c.is_ascii_punctuation() && upper.contains(&encoded),
                _ => encodes_unicode,
            };
            if is_encoded {
                text.push_str(&encoded);
                continue;
            }
            if c.is_ascii_punctuation() && written.contains(&format!("\\{c}")) {
                text.push('\\');
            }
            text.push(c);
        }
        text
    }
}

fn has_paired_brackets(text: &str) -> bool {
    let mut depth = 0;
    for c in text.chars() {
        match c {
            '(' => depth += 1,
            ')' if depth == 0 => return false,
            ')' => depth -= 1,
            _ => {}
        }
    }
    depth == 0
}

/// These need no source, and so give `None` where it spells the destination with entities or backslashes.
impl StoredLink<'_> {
    /// Puts another path in the destination.
    pub fn path_edit(&self, plain: &str) -> Option<Edit> {
        let start = self.verbatim_start()?;
        let path = self.destination().path;
        Some(Edit {
            span: start..start + path.len(),
            text: Escaping::of(self.kind).spell(plain, path),
        })
    }

    /// Puts another anchor after the destination's `#`.
    pub fn fragment_edit(&self, anchor: &str) -> Option<Edit> {
        let end = self.verbatim_start()? + self.target.len();
        let fragment = self.destination().fragment;
        Some(Edit {
            span: end - fragment.len()..end,
            text: Escaping::of(self.kind).spell(anchor, fragment),
        })
    }

    fn verbatim_start(&self) -> Option<usize> {
        let span = self.destination_span.as_ref()?;
        if span.len() != self.target.len() {
            return None;
        }
        Some(span.start)
    }
}

/// Plain text that stays text inside a link's brackets, in MDX and templates too.
pub fn link_text(title: &str) -> String {
    let mut text = String::new();
    for (at, c) in title.char_indices() {
        let is_in_word = || {
            title[..at].ends_with(char::is_alphanumeric)
                && title[at + 1..].starts_with(char::is_alphanumeric)
        };
        if "\\[]<>{}*`".contains(c) || c == '_' && !is_in_word() {
            text.push('\\');
        }
        text.push(c);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::Escaping::{BracketedUrl, Url, Verbatim};

    #[test]
    fn a_new_name_is_escaped_like_the_old_one() {
        assert_eq!(Url.spell("安 裝.md", "a.md"), "安%20裝.md");
        assert_eq!(Url.spell("裝.md", "%E5%AE%89.md"), "%E8%A3%9D.md");
        assert_eq!(Url.spell("安/b.md", "%e5%ae%89/a.md"), "%e5%ae%89/b.md");
        assert_eq!(Url.spell("b(2).md", "a%281%29.md"), "b%282%29.md");
        assert_eq!(Url.spell("b_2.md", "a\\_1.md"), "b\\_2.md");
        assert_eq!(BracketedUrl.spell("b c.md", "a.md"), "b c.md");
        assert_eq!(Verbatim.spell("100% b", "a"), "100% b");
    }

    #[test]
    fn what_would_end_a_destination_is_always_encoded() {
        assert_eq!(Url.spell("a)#?%\".md", "a.md"), "a%29%23%3F%25%22.md");
    }
}
