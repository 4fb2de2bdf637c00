//! Reads a client's settings, and changes only what differs, so that comments and layout stay.

use std::collections::BTreeSet;

use jsonc_parser::cst::{CstInputValue, CstNode, CstRootNode};
use serde_json::{Value, json};

use crate::data::json::with_comments;
use crate::data::{self};
use crate::error::{Error, Result};
use crate::text::lines::line_number;
use crate::text::{bom_length, quoted, without_bom};

/// Refuses a file that is ambiguous, or where one of `events` is no list.
pub fn parse(file: &str, events: &[&str], text: &str) -> Result<Value> {
    if without_bom(text).trim().is_empty() {
        return Ok(json!({}));
    }
    let refusal = |at: usize, cause: &str| {
        Error::at(
            format!("{file}:{}", line_number(text, at)),
            format!("{cause}; nothing was written"),
        )
    };
    // Of the clients, only Gemini CLI reads a file that is no strict JSON.
    let read = if file.starts_with(".gemini/") {
        data::json::parse_with_comments
    } else {
        data::json::parse
    };
    let root = read(text, bom_length(text)..text.len()).map_err(|error| {
        match text[error.at..].get(..2) {
            Some("//" | "/*") => refusal(
                error.at,
                "the client cannot read a comment here, so take it out first",
            ),
            _ => refusal(error.at, &error.message),
        }
    })?;
    for map in root.descendants() {
        let mut keys = BTreeSet::new();
        if let Some(repeat) = map.entries().iter().find(|entry| !keys.insert(&entry.key)) {
            return Err(refusal(
                repeat.key_span.start,
                &format!("the key {} is repeated", quoted(&repeat.key)),
            ));
        }
    }
    let hooks = root.get("hooks");
    let is_list = |entry: &data::Entry| {
        matches!(entry.node.value, data::Value::List(_)) || !events.contains(&entry.key.as_str())
    };
    if !root.is_map()
        || !(hooks.is_map() || hooks.is_null())
        || !hooks.entries().iter().all(is_list)
    {
        return Err(refusal(
            hooks.span.start,
            "expected an object whose `hooks` maps events to lists",
        ));
    }
    Ok(tree_of(file, text)?.to_serde_value().unwrap_or_default())
}

fn tree_of(file: &str, text: &str) -> Result<CstRootNode> {
    CstRootNode::parse(without_bom(text), &with_comments()).map_err(|error| Error::at(file, error))
}

/// A handler's command with its arguments.
pub fn command_line(handler: &Value) -> String {
    let command = handler.get("command").unwrap_or(&handler["bash"]);
    let arguments = handler["args"].as_array().into_iter().flatten();
    let words = [command].into_iter().chain(arguments);
    Vec::from_iter(words.filter_map(Value::as_str)).join(" ")
}

/// Those of an event's handlers, in groups or not.
pub fn command_lines(settings: &Value, event: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for entry in settings["hooks"][event].as_array().into_iter().flatten() {
        match entry["hooks"].as_array() {
            Some(handlers) => lines.extend(handlers.iter().map(command_line)),
            None => lines.push(command_line(entry)),
        }
    }
    lines
}

/// The old text, edited to hold these settings.
pub fn edited(file: &str, old: &str, settings: &Value) -> Result<String> {
    let (bom, text) = old.split_at(bom_length(old));
    let tree = tree_of(file, if text.trim().is_empty() { "{}\n" } else { text })?;
    if let Some(root) = tree.value() {
        reconcile(&root, settings);
    }
    Ok(format!("{bom}{tree}"))
}

/// Edits an object or a list in place. False for any other pair, where the caller replaces the whole.
fn reconcile(node: &CstNode, wanted: &Value) -> bool {
    if node.to_serde_value().as_ref() == Some(wanted) {
        return true;
    } else if let (Some(object), Value::Object(fields)) = (node.as_object(), wanted) {
        for property in object.properties() {
            let name = property.name().and_then(|name| name.decoded_value().ok());
            if name.is_some_and(|name| !fields.contains_key(&name)) {
                property.remove();
            }
        }
        for (name, value) in fields {
            match object.get(name) {
                Some(property) if property.value().is_some_and(|old| reconcile(&old, value)) => {}
                Some(property) => property.set_value(input_of(value)),
                None => drop(object.append(name, input_of(value))),
            }
        }
        return true;
    } else if let (Some(list), Value::Array(items)) = (node.as_array(), wanted) {
        let mut items = items.iter().peekable();
        for element in list.elements() {
            if items.next_if(|item| reconcile(&element, item)).is_none() {
                element.remove();
            }
        }
        items.for_each(|item| drop(list.append(input_of(item))));
        return true;
    }
    false
}

fn input_of(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(it) => CstInputValue::Bool(*it),
        Value::Number(it) => CstInputValue::Number(it.to_string()),
        Value::String(it) => CstInputValue::String(it.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input_of).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields
                .iter()
                .map(|(name, it)| (name.clone(), input_of(it)))
                .collect(),
        ),
    }
}
