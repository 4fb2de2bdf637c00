//! Reads a client's settings, and writes them as they were laid out.

use serde::Serialize;
use serde_json::{Value, json};

use crate::data;
use crate::error::{Error, Result};
use crate::text::{BOM, quoted, without_bom};

/// Refuses a file that could not be written again whole, or where one of `events` is no list.
pub fn parse(file: &str, events: &[&str], text: &str) -> Result<Value> {
    if without_bom(text).trim().is_empty() {
        return Ok(json!({}));
    }
    let refusal = |at: usize, cause: &str| {
        Error::at(
            format!("{file}:{}", crate::text::lines::line_number(text, at)),
            format!("{cause}; nothing was written"),
        )
    };
    let root = data::parse_file(file, text).map_err(|error| {
        let rest = text.get(error.at..).unwrap_or_default();
        if rest.starts_with("//") || rest.starts_with("/*") {
            refusal(
                error.at,
                "writing the file again would lose this comment, so take it out first",
            )
        } else {
            refusal(error.at, &error.message)
        }
    })?;
    // Writing the file again would lose the first of two equal keys.
    for map in root.descendants() {
        let mut keys = std::collections::BTreeSet::new();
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
    serde_json::from_str(without_bom(text)).map_err(|error| Error::at(file, error))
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

/// With the old text's indentation, line endings and BOM, so that the diff shows only what was added.
pub fn in_style_of(old: &str, settings: &Value) -> serde_json::Result<String> {
    let indents = old
        .lines()
        .map(|line| &line[..line.len() - line.trim_start().len()]);
    let formatter = serde_json::ser::PrettyFormatter::with_indent(
        indents
            .into_iter()
            .find(|indent| !indent.is_empty())
            .unwrap_or("  ")
            .as_bytes(),
    );
    let mut bytes = if old.starts_with(BOM) {
        BOM.to_string().into_bytes()
    } else {
        Vec::new()
    };
    settings.serialize(&mut serde_json::Serializer::with_formatter(
        &mut bytes, formatter,
    ))?;
    Ok(format!("{}\n", String::from_utf8_lossy(&bytes))
        .replace('\n', if old.contains("\r\n") { "\r\n" } else { "\n" }))
}
