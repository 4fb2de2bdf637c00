//! HTML and JSX tags, with their literal attributes.

use std::borrow::Cow;

use super::jsx::{Reach, Scanner};
use crate::text::{Span, template, without_bom};

/// An HTML or JSX tag.
#[derive(Debug, Clone)]
pub struct Tag<'a> {
    pub span: Span,
    pub name: &'a str,
    pub closing: bool,
    pub self_closing: bool,
    pub attributes: Vec<Attribute<'a>>,
}

#[derive(Debug, Clone)]
pub struct Attribute<'a> {
    pub name: &'a str,
    pub span: Span,
    /// `None` if an expression computes it.
    pub value: Option<&'a str>,
}

impl<'a> Tag<'a> {
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub fn is_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.is(name))
    }

    /// Components are capitalized. So is `<IMG>` in old HTML, but throughout.
    pub fn is_component(&self) -> bool {
        self.name.starts_with(|c: char| c.is_ascii_uppercase())
            && self.name.contains(|c: char| c.is_ascii_lowercase())
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute<'a>> {
        self.attributes.iter().find(|attribute| attribute.is(name))
    }

    pub fn text(&self, name: &str) -> Option<Cow<'a, str>> {
        self.attribute(name)?.value.map(decoded)
    }

    /// Reads the tag that opens at `start`.
    pub fn read(
        source: &'a str,
        start: usize,
        reach: Reach,
        scanner: &mut Scanner,
    ) -> Option<Self> {
        let bytes = source.as_bytes();
        let closing = bytes.get(start + 1) == Some(&b'/');
        let name_start = start + 1 + usize::from(closing);
        let name = tag_name(&source[name_start..])?;
        let mut at = name_start + name.len();
        let mut attributes = Vec::new();
        while !scanner.is_spent() {
            at = match bytes[at..] {
                [b'>', ..] => {
                    return Some(Self {
                        span: start..at + 1,
                        name,
                        closing,
                        self_closing: bytes[at - 1] == b'/',
                        attributes,
                    });
                }
                [] | [b'<', ..] => break,
                [b'\n', ..] if reach.ends_at(bytes, at) => break,
                // The marker of a block quote, before a tag's further attributes.
                [b'\n', b'>', ..] if is_in_quote(source, start) => at + 2,
                [b'/' | b' ' | b'\t' | b'\r' | b'\n', ..] => at + 1,
                [b'{', ..] => match scanner.expression_end(bytes, at, Reach::Page) {
                    Some(end) => end,
                    None => break,
                },
                _ => {
                    let Some(attribute) = read_attribute(source, at, scanner) else {
                        break;
                    };
                    let end = attribute.span.end;
                    attributes.push(attribute);
                    end
                }
            };
        }
        scanner.waste(at - start);
        None
    }
}

impl Attribute<'_> {
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

/// The name that opens `text`, if a tag can have it. That of a JSX fragment is empty.
fn tag_name(text: &str) -> Option<&str> {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.:$".contains(byte);
    let (name, rest) = text.split_at(text.bytes().take_while(is_in_name).count());
    let is_valid = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '>')
        && !name.ends_with(':')
        && rest.starts_with(['>', '/', ' ', '\t', '\r', '\n']);
    is_valid.then_some(name)
}

/// Whether the line that holds `at` opens with a quote mark.
pub(super) fn is_in_quote(source: &str, at: usize) -> bool {
    let near = &source[source.ceil_char_boundary(at.saturating_sub(200))..at];
    let line = near.rsplit('\n').next().unwrap_or(near);
    without_bom(line).trim_start().starts_with('>')
}

/// Where the quoted value at `start` closes. Quotes in a template's tags do not close it.
fn closing_quote(source: &str, start: usize, scanner: &mut Scanner) -> Option<usize> {
    let bytes = source.as_bytes();
    let mut at = start + 1;
    while let Some(length) = memchr::memchr2(bytes[start], b'{', &bytes[at..]) {
        at += length;
        if bytes[at] != b'{' {
            return Some(at);
        }
        at += template::leading_tag(&source[at..]).map_or(1, str::len);
    }
    scanner.waste(bytes.len() - start);
    None
}

fn read_attribute<'a>(
    source: &'a str,
    start: usize,
    scanner: &mut Scanner,
) -> Option<Attribute<'a>> {
    let bytes = source.as_bytes();
    let until = |from: usize, stops: &[u8]| {
        from + bytes[from..]
            .iter()
            .take_while(|byte| !byte.is_ascii_whitespace() && !stops.contains(byte))
            .count()
    };
    let skip_space = |from: usize| {
        from + bytes[from..]
            .iter()
            .take_while(|byte| byte.is_ascii_whitespace())
            .count()
    };
    let name_end = until(start + 1, b"=<>/{");
    let name = &source[start..name_end];
    let equals = skip_space(name_end);
    if bytes.get(equals) != Some(&b'=') {
        return Some(Attribute {
            name,
            span: start..name_end,
            value: Some(""),
        });
    }
    let at = skip_space(equals + 1);
    let (value, end) = match *bytes.get(at)? {
        b'"' | b'\'' => {
            let closer = closing_quote(source, at, scanner)?;
            (Some(&source[at + 1..closer]), closer + 1)
        }
        b'{' => {
            let end = scanner.expression_end(bytes, at, Reach::Page)?;
            (string_literal(source[at + 1..end - 1].trim()), end)
        }
        _ => {
            let end = until(at, b">");
            let end = end - usize::from(end > at && bytes[end - 1..].starts_with(b"/>"));
            (Some(&source[at..end]), end)
        }
    };
    Some(Attribute {
        name,
        span: start..end,
        value,
    })
}

fn string_literal(code: &str) -> Option<&str> {
    let quote = code
        .chars()
        .next()
        .filter(|quote| "\"'`".contains(*quote))?;
    code[1..]
        .strip_suffix(quote)
        .filter(|text| !text.contains([quote, '\\']) && !text.contains("${"))
}

/// Text with its entities replaced by their characters.
pub fn decoded(text: &str) -> Cow<'_, str> {
    html_escape::decode_html_entities(text)
}

/// Text with its tags taken out.
pub fn without_tags(text: &str) -> String {
    let mut parts = text.split('<');
    let first = parts.next().unwrap_or_default();
    std::iter::once(first)
        .chain(parts.map(|part| part.split_once('>').map_or(part, |(_, rest)| rest)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entities_are_decoded_and_lookalikes_kept() {
        assert_eq!(
            decoded("&amp;lt; &#x5b57;&#23383; &fjlig;&nvlt;"),
            "&lt; 字字 fj<\u{20d2}"
        );
        assert_eq!(decoded("?a&copy=1&none;&"), "?a&copy=1&none;&");
    }
}
