//! Strict JSON. serde_json judges the syntax; the JavaScript reader supplies the spans.

use super::{Node, SyntaxError, javascript};
use crate::text::Span;
use crate::text::lines::lines_from;

pub fn parse(source: &str, range: Span) -> Result<Node, SyntaxError> {
    // Not `IgnoredAny`, which words a trailing comma as a missing key.
    if let Err(error) = serde_json::from_str::<serde_json::Value>(&source[range.clone()]) {
        let line = lines_from(source, range.start).nth(error.line().saturating_sub(1));
        let at = line.map_or(range.end, |(start, text)| {
            start + text.floor_char_boundary(error.column().saturating_sub(1))
        });
        let message = error.to_string();
        return Err(SyntaxError::new(
            at,
            message.split(" at line ").next().unwrap_or(&message),
        ));
    }
    Ok(javascript::literal(source, range))
}
