//! JSON, with the span of each value.

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};

use super::{Entry, Node, SyntaxError, Value};
use crate::limits;
use crate::text::Span;
use crate::text::lines::lines_from;

/// Strict JSON. serde_json judges the syntax, as the programs that read these files do.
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
    parse_with_comments(source, range)
}

/// JSON as editors' settings have it, with comments and trailing commas.
pub fn parse_with_comments(source: &str, range: Span) -> Result<Node, SyntaxError> {
    let text = &source[range.clone()];
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &with_comments());
    let parsed = parsed.map_err(|error| {
        SyntaxError::new(
            range.start + error.range().start,
            error.kind().to_string().to_lowercase(),
        )
    })?;
    let root = parsed
        .value
        .ok_or_else(|| SyntaxError::new(range.start, "expected a value"))?;
    Ok(node_of(root, range.start, 0))
}

pub fn with_comments() -> ParseOptions {
    ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        ..ParseOptions::default()
    }
}

/// What lies deeper than the limit is left unread.
fn node_of(json: ast::Value, offset: usize, depth: usize) -> Node {
    let span_of = |part: &dyn Ranged| offset + part.range().start..offset + part.range().end;
    let span = span_of(&json);
    let inner = |json| node_of(json, offset, depth + 1);
    let value = match json {
        _ if depth > limits::DATA_DEPTH => Value::Computed,
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(it) => Value::Bool(it.value),
        ast::Value::NumberLit(it) => Value::Number(it.value.to_owned()),
        ast::Value::StringLit(it) => Value::Text(it.value.into_owned()),
        ast::Value::Array(list) => Value::List(list.elements.into_iter().map(inner).collect()),
        ast::Value::Object(map) => {
            let entry = |field: ast::ObjectProp<'_>| Entry {
                key_span: span_of(&field.name),
                key: field.name.into_string(),
                node: node_of(field.value, offset, depth + 1),
            };
            Value::Map(map.properties.into_iter().map(entry).collect())
        }
    };
    Node { span, value }
}
