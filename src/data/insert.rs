//! Adds to a list or map in the text that holds it, in that text's own layout.

use serde_json::json;

use super::{Node, Value};
use crate::text::lines::{line_end, line_start};
use crate::text::{BOM, Edit};

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    /// Or JavaScript.
    Json,
    Toml,
    Yaml,
}

/// A value to add. Each text is written in double quotes, which all three syntaxes read alike.
pub enum Addition<'a> {
    Text(&'a str),
    Entry(&'a str, &'a str),
    Record(&'a [(&'a str, String)]),
}

pub struct Document<'a> {
    pub source: &'a str,
    pub syntax: Syntax,
    pub root: &'a Node,
}

impl Syntax {
    fn entry(self, key: &str, value: &str) -> String {
        let joint = if self == Self::Toml { " = " } else { ": " };
        format!("{key}{joint}{value}")
    }

    fn spell(self, addition: &Addition) -> String {
        let entry =
            |key: &str, value: &str| self.entry(&json!(key).to_string(), &json!(value).to_string());
        match addition {
            Addition::Text(text) => json!(text).to_string(),
            Addition::Entry(key, value) => entry(key, value),
            Addition::Record(fields) => {
                let fields: Vec<String> = fields
                    .iter()
                    .map(|(key, value)| entry(key, value))
                    .collect();
                format!("{{ {} }}", fields.join(", "))
            }
        }
    }
}

impl Document<'_> {
    /// Adds to what stands under `key` at any depth, or else makes that at the top. Of a dotted key, the
    /// last part is looked for. `None` where the layout is not one that we can extend.
    pub fn add(&self, key: &str, addition: &Addition) -> Option<Edit> {
        let text = self.syntax.spell(addition);
        let is_entry = matches!(addition, Addition::Entry(..));
        let name = key.rsplit('.').next()?;
        let mut nodes = self.root.descendants().into_iter();
        let Some(found) = nodes.find_map(|node| node.entry(name)) else {
            return self.create(key, &text, is_entry);
        };
        match found.node.value {
            Value::Map(_) if is_entry => self.prepend(&found.node, &text),
            Value::List(_) if !is_entry => self.prepend(&found.node, &text),
            _ => None,
        }
    }

    fn create(&self, key: &str, text: &str, is_entry: bool) -> Option<Edit> {
        let entry = match (self.syntax, is_entry) {
            (Syntax::Toml, true) => {
                return Some(append(self.source, &format!("\n[{key}]\n{text}")));
            }
            (Syntax::Yaml, true) => format!("{key}:\n  {text}"),
            (Syntax::Yaml, false) => format!("{key}:\n  - {text}"),
            (Syntax::Toml, false) => format!("{key} = [{text}]"),
            (Syntax::Json, true) => format!("{}: {{ {text} }}", json!(key)),
            (Syntax::Json, false) => format!("{}: [{text}]", json!(key)),
        };
        self.prepend(self.root, &entry)
    }

    fn prepend(&self, collection: &Node, text: &str) -> Option<Edit> {
        let source = self.source;
        let first_key = collection
            .entries()
            .first()
            .map(|entry| entry.key_span.start);
        let first = first_key.or(collection.items().first().map(|item| item.span.start));
        let written = source.get(collection.span.clone())?;
        let is_table =
            self.syntax == Syntax::Toml && collection.is_map() && written.starts_with('[');
        if written.starts_with(['[', '{']) && !is_table {
            let inside = &written[1..];
            let gap = &inside[..inside.len() - inside.trim_start().len()];
            let text = match first {
                None => text.to_owned(),
                Some(_) if gap.is_empty() => format!("{text}, "),
                Some(_) => format!("{gap}{text},"),
            };
            return Some(insertion(collection.span.start + 1, text));
        }
        let Some(first) = first else {
            // An empty table of TOML.
            let end = line_end(source.as_bytes(), collection.span.start);
            let end = source[..end].trim_end_matches('\r').len();
            return is_table
                .then(|| insertion(end, with_line_breaks_of(source, &format!("\n{text}"))));
        };
        // The indent, and in a list the dash.
        let start = line_start(source.as_bytes(), first);
        let lead = source.get(start..first)?.trim_start_matches(BOM);
        let lead = lead.trim_end_matches(['"', '\'']);
        if lead.trim() != if collection.is_map() { "" } else { "-" } {
            return None;
        }
        let at = source[start..].find(|c| c != BOM)? + start;
        Some(insertion(
            at,
            with_line_breaks_of(source, &format!("{lead}{text}\n")),
        ))
    }
}

fn insertion(at: usize, text: String) -> Edit {
    Edit { span: at..at, text }
}

pub fn with_line_breaks_of(source: &str, text: &str) -> String {
    if source.contains("\r\n") {
        text.replace('\n', "\r\n")
    } else {
        text.to_owned()
    }
}

/// Adds lines at the end.
pub fn append(source: &str, lines: &str) -> Edit {
    let gap = if source.is_empty() || source.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    insertion(
        source.len(),
        with_line_breaks_of(source, &format!("{gap}{lines}\n")),
    )
}
