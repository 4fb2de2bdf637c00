//! Where the source spells the destination of a Markdown link. The parser gives only what it means.

use crate::page::html::decoded;
use crate::text::Span;

/// For `[text](target)`. `tail` runs from the end of the link's text to the end of the link.
pub fn of_inline_link(source: &str, tail: Span, target: &str) -> Option<Span> {
    let opener = source.get(tail.clone())?.find("](")?;
    first_in(source, tail.start + opener + 2..tail.end, target)
}

/// For `[label]: target`.
pub fn of_definition(source: &str, definition: Span, target: &str) -> Option<Span> {
    let label_end = unescaped_bytes(source.get(definition.clone())?)
        .find(|(_, byte)| *byte == b']')
        .map(|(at, _)| definition.start + at)?;
    first_in(source, label_end + 2..definition.end, target)
}

/// The destination that opens `within`, provided that it spells `target`.
fn first_in(source: &str, within: Span, target: &str) -> Option<Span> {
    let mut rest = source.get(within.clone())?.trim_start_matches([' ', '\t']);
    if rest.starts_with(['\r', '\n']) {
        rest = rest.trim_start_matches(['\r', '\n', ' ', '\t', '>']);
    }
    let length = match rest.strip_prefix('<') {
        Some(inside) => {
            rest = inside;
            unescaped_bytes(inside).find(|(_, byte)| *byte == b'>')?.0
        }
        None => bare_length(rest),
    };
    let written = &rest[..length];
    if written != target && unescaped(written) != target {
        return None;
    }
    let start = within.end - rest.len();
    Some(start..start + length)
}

/// A destination without `<>` ends at a space, or at a `)` that it did not open.
fn bare_length(text: &str) -> usize {
    let mut depth = 0;
    for (at, byte) in unescaped_bytes(text) {
        match byte {
            ..=b' ' => return at,
            b')' if depth == 0 => return at,
            b')' => depth -= 1,
            b'(' => depth += 1,
            _ => {}
        }
    }
    text.len()
}

/// The bytes that no backslash escapes, with their offsets.
fn unescaped_bytes(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut after_backslash = false;
    text.bytes().enumerate().filter(move |(_, byte)| {
        let is_escaped = after_backslash && byte.is_ascii_punctuation();
        after_backslash = *byte == b'\\' && !is_escaped;
        !is_escaped
    })
}

/// What a destination means, with its backslash escapes and entities resolved.
pub fn unescaped(written: &str) -> String {
    let mut meaning = String::new();
    let mut rest = written;
    while let Some((before, after)) = rest.split_once('\\') {
        meaning += &decoded(before);
        if after.starts_with(|c: char| c.is_ascii_punctuation()) {
            meaning += &after[..1];
            rest = &after[1..];
        } else {
            meaning.push('\\');
            rest = after;
        }
    }
    meaning + &decoded(rest)
}
