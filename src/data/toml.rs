//! TOML. Dates become text.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Entry, Node, SyntaxError, Value};
use crate::limits;
use crate::text::Span;

pub fn parse(source: &str, range: Span) -> Result<Node, SyntaxError> {
    let offset = range.start;
    let table = DeTable::parse(&source[range.clone()]).map_err(|error| {
        let at = offset + error.span().map_or(0, |span| span.start);
        if error.message().contains("recurs") {
            SyntaxError::too_deep(at)
        } else {
            SyntaxError::new(at, error.message())
        }
    })?;
    Ok(Node {
        span: range,
        value: map(table.get_ref(), offset, 1)?,
    })
}

fn map(table: &DeTable, offset: usize, depth: usize) -> Result<Value, SyntaxError> {
    let entries = table.iter().map(|(key, value)| {
        let key_span = offset + key.span().start..offset + key.span().end;
        Ok(Entry {
            key: key.get_ref().to_string(),
            key_span,
            node: node(value, offset, depth)?,
        })
    });
    entries.collect::<Result<_, _>>().map(Value::Map)
}

fn node(value: &Spanned<DeValue>, offset: usize, depth: usize) -> Result<Node, SyntaxError> {
    let span = offset + value.span().start..offset + value.span().end;
    if depth > limits::DATA_DEPTH {
        return Err(SyntaxError::too_deep(span.start));
    }
    let value = match value.get_ref() {
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Integer(number) => Value::Number(number.to_string()),
        DeValue::Float(number) => Value::Number(number.to_string()),
        DeValue::Boolean(flag) => Value::Bool(*flag),
        DeValue::Datetime(date) => Value::Text(date.to_string()),
        DeValue::Array(items) => Value::List(
            items
                .iter()
                .map(|item| node(item, offset, depth + 1))
                .collect::<Result<_, _>>()?,
        ),
        DeValue::Table(table) => map(table, offset, depth + 1)?,
    };
    Ok(Node { span, value })
}
