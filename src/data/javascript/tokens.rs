//! Splits JavaScript or TypeScript into tokens, closely enough to find its literals.

use crate::text::Span;
use crate::text::lines::line_end;

#[derive(Debug, Clone, PartialEq)]
pub enum Kind<'a> {
    /// A name, keyword or number.
    Word(&'a str),
    Text(String),
    /// What is between the backticks of a template with substitutions.
    Template(&'a str),
    /// A regular expression or a JSX element.
    Opaque,
    Symbol(u8),
    Arrow,
    Spread,
}

#[derive(Debug, Clone)]
pub struct Token<'a> {
    pub kind: Kind<'a>,
    pub span: Span,
    pub starts_line: bool,
    /// For an opening bracket, the index of its closer. Otherwise the token's own index.
    pub partner: usize,
}

pub fn split(source: &str, range: Span) -> Vec<Token<'_>> {
    let source = &source[..range.end];
    let mut tokens: Vec<Token> = Vec::new();
    let mut open_brackets = Vec::new();
    let mut at = range.start;
    let mut starts_line = true;
    while let Some(&byte) = source.as_bytes().get(at) {
        if let Some(end) = space_or_comment_end(source, at) {
            starts_line |= byte == b'\n';
            at = end;
            continue;
        }
        let (kind, end) = token_at(source, at, tokens.last());
        let index = tokens.len();
        match kind {
            Kind::Symbol(b'(' | b'[' | b'{') => open_brackets.push(index),
            Kind::Symbol(b')' | b']' | b'}') => {
                if let Some(opener) = open_brackets.pop() {
                    tokens[opener].partner = index;
                }
            }
            _ => {}
        }
        tokens.push(Token {
            kind,
            span: at..end,
            starts_line,
            partner: index,
        });
        at = end;
        starts_line = false;
    }
    tokens
}

fn space_or_comment_end(source: &str, at: usize) -> Option<usize> {
    match source.as_bytes()[at..] {
        [byte, ..] if byte.is_ascii_whitespace() => Some(at + 1),
        [b'/', b'/', ..] => Some(line_end(source.as_bytes(), at)),
        [b'/', b'*', ..] => {
            let length = source[at + 2..].find("*/");
            Some(length.map_or(source.len(), |length| at + length + 4))
        }
        _ => None,
    }
}

/// The kind of the token that starts at `at`, and where it ends.
fn token_at<'a>(source: &'a str, at: usize, previous: Option<&Token>) -> (Kind<'a>, usize) {
    let bytes = source.as_bytes();
    let word = |continues: fn(&u8) -> bool| {
        let end = at
            + 1
            + bytes[at + 1..]
                .iter()
                .copied()
                .take_while(continues)
                .count();
        (Kind::Word(&source[at..end]), end)
    };
    match bytes[at..] {
        [b'/', ..] if expects_value(previous) => (Kind::Opaque, regex_end(bytes, at)),
        [b'"' | b'\'' | b'`', ..] => {
            let end = string_end(bytes, at);
            (string(&source[at..end]), end)
        }
        [b'<', b'>' | b'a'..=b'z' | b'A'..=b'Z', ..] if expects_value(previous) => {
            match element_end(bytes, at) {
                Some(end) => (Kind::Opaque, end),
                None => (Kind::Symbol(b'<'), at + 1),
            }
        }
        [b'=', b'>', ..] => (Kind::Arrow, at + 2),
        [b'.', b'.', b'.', ..] => (Kind::Spread, at + 3),
        [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => {
            word(|byte| is_in_word(byte) || *byte == b'.')
        }
        [first, ..] if is_in_word(&first) => word(is_in_word),
        _ => (Kind::Symbol(bytes[at]), at + 1),
    }
}

fn is_in_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// After these, a `/` opens a regular expression.
fn expects_value(previous: Option<&Token>) -> bool {
    previous.is_none_or(|token| match token.kind {
        Kind::Symbol(symbol) => !b")]}<".contains(&symbol),
        Kind::Word(word) => word == "return",
        Kind::Arrow | Kind::Spread => true,
        Kind::Text(_) | Kind::Template(_) | Kind::Opaque => false,
    })
}

/// The end of the JSX element that opens at `start`. The `<T>` of a type never closes, so the search is short.
fn element_end(bytes: &[u8], start: usize) -> Option<usize> {
    const LONGEST: usize = 2000;
    let mut open_elements = 0_usize;
    let mut is_in_closer = false;
    for at in start..bytes.len().min(start + LONGEST) {
        match bytes[at..] {
            [b'<', b'/', ..] => is_in_closer = true,
            [b'<', b'>' | b'a'..=b'z' | b'A'..=b'Z', ..] => open_elements += 1,
            [b'>', ..] if is_in_closer || bytes[at - 1] == b'/' => {
                is_in_closer = false;
                open_elements -= 1;
                if open_elements == 0 {
                    return Some(at + 1);
                }
            }
            _ => {}
        }
    }
    None
}

fn regex_end(bytes: &[u8], start: usize) -> usize {
    let (mut in_class, mut escaped) = (false, false);
    for (at, &byte) in bytes.iter().enumerate().skip(start + 1) {
        match byte {
            b'\n' => return at,
            b'/' if !escaped && !in_class => return at + 1,
            b'[' | b']' if !escaped => in_class = byte == b'[',
            _ => {}
        }
        escaped = byte == b'\\' && !escaped;
    }
    bytes.len()
}

/// The end of the string that opens at `start`. An unclosed one ends with its line.
fn string_end(bytes: &[u8], start: usize) -> usize {
    let quote = bytes[start];
    let (mut substitution_depth, mut escaped) = (0usize, false);
    for (at, &byte) in bytes.iter().enumerate().skip(start + 1) {
        match byte {
            _ if escaped => {}
            b'{' if quote == b'`' && (substitution_depth > 0 || bytes[at - 1] == b'$') => {
                substitution_depth += 1
            }
            b'}' => substitution_depth = substitution_depth.saturating_sub(1),
            b'\n' if quote != b'`' => return at,
            _ if byte == quote && substitution_depth == 0 => return at + 1,
            _ => {}
        }
        escaped = byte == b'\\' && !escaped;
    }
    bytes.len()
}

fn string(literal: &str) -> Kind<'_> {
    let Some(body) = literal[1..].strip_suffix(&literal[..1]) else {
        return Kind::Opaque;
    };
    if literal.starts_with('`') && body.contains("${") {
        Kind::Template(body)
    } else if body.contains('\\') {
        let as_json = format!("\"{}\"", body.replace("\\'", "'").replace('"', "\\\""));
        serde_json::from_str(literal)
            .or_else(|_| serde_json::from_str(&as_json))
            .map_or(Kind::Opaque, Kind::Text)
    } else {
        Kind::Text(body.to_owned())
    }
}
