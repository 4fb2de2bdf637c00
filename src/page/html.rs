//! HTML and JSX tags, with their literal attributes.

use std::borrow::Cow;

use super::jsx::{Scanner, next_line_is_blank};
use crate::text::Span;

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

    /// Components are capitalized. So is `<IMG>` in old HTML, but throughout.
    pub fn is_component(&self) -> bool {
        self.name.starts_with(|c: char| c.is_ascii_uppercase())
            && self.name.contains(|c: char| c.is_ascii_lowercase())
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute<'a>> {
        self.attributes
            .iter()
            .find(|attribute| attribute.name.eq_ignore_ascii_case(name))
    }

    pub fn text(&self, name: &str) -> Option<Cow<'a, str>> {
        self.attribute(name)?.value.map(decoded)
    }

    /// Reads the tag that opens at `start`. One inside a paragraph cannot pass a blank line.
    pub fn read(
        source: &'a str,
        start: usize,
        inline: bool,
        scanner: &mut Scanner,
    ) -> Option<Self> {
        let bytes = source.as_bytes();
        let closing = bytes.get(start + 1) == Some(&b'/');
        let name_start = start + 1 + usize::from(closing);
        let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_.:$".contains(byte);
        let mut at = name_start + bytes[name_start..].iter().take_while(is_name).count();
        let name = &source[name_start..at];
        let starts_well = if name.is_empty() {
            bytes.get(at) == Some(&b'>')
        } else {
            bytes[name_start].is_ascii_alphabetic()
        };
        if !starts_well
            || name.ends_with(':')
            || !matches!(bytes.get(at)?, b'>' | b'/' | b' ' | b'\t' | b'\r' | b'\n')
        {
            return None;
        }
        let mut attributes = Vec::new();
        while !scanner.is_spent() {
            let next = match bytes.get(at) {
                Some(b'>') => {
                    return Some(Self {
                        span: start..at + 1,
                        name,
                        closing,
                        self_closing: bytes[at - 1] == b'/',
                        attributes,
                    });
                }
                None | Some(b'<') => None,
                Some(b'\n') if inline && next_line_is_blank(bytes, at) => None,
                // The markers of a block quote, before a tag's further attributes.
                Some(b'\n') if bytes.get(at + 1) == Some(&b'>') && is_in_quote(bytes, start) => {
                    Some(at + 2)
                }
                Some(b'/' | b' ' | b'\t' | b'\r' | b'\n') => Some(at + 1),
                Some(b'{') => scanner.expression_end(bytes, at, false),
                Some(_) => read_attribute(source, at, scanner).map(|attribute| {
                    let end = attribute.span.end;
                    attributes.push(attribute);
                    end
                }),
            };
            let Some(next) = next else { break };
            at = next;
        }
        scanner.waste(at - start);
        None
    }
}

fn is_in_quote(bytes: &[u8], at: usize) -> bool {
    bytes[..at]
        .iter()
        .rev()
        .take(200)
        .take_while(|byte| **byte != b'\n')
        .last()
        == Some(&b'>')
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
        quote @ (b'"' | b'\'') => {
            let length = memchr::memchr(quote, &bytes[at + 1..]);
            scanner.waste(if length.is_none() {
                bytes.len() - at
            } else {
                0
            });
            (Some(&source[at + 1..at + 1 + length?]), at + 2 + length?)
        }
        b'{' => {
            let end = scanner.expression_end(bytes, at, false)?;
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
    if !text.contains('&') {
        return text.into();
    }
    let decode = |entity: &str| match pulldown_cmark::Parser::new(entity).nth(1) {
        Some(pulldown_cmark::Event::Text(shown)) => shown.into_string(),
        _ => entity.to_owned(),
    };
    let mut parts = text.split('&');
    let mut result = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once(';').filter(|(name, _)| {
            name.bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'#')
        }) {
            Some((name, rest)) => result.extend([decode(&format!("&{name};")).as_str(), rest]),
            None => result.extend(["&", part]),
        }
    }
    result.into()
}

/// Text with its tags taken out.
pub fn without_tags(text: &str) -> String {
    let mut parts = text.split('<');
    let first = parts.next().unwrap_or_default();
    std::iter::once(first)
        .chain(parts.map(|part| part.split_once('>').map_or(part, |(_, rest)| rest)))
        .collect()
}
