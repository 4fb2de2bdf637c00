//! YAML, TOML, JSON and the literal parts of JavaScript, read into one tree with byte spans.

pub mod insert;
pub mod item;
pub mod javascript;
pub mod json;
pub mod simple_yaml;
pub mod toml;
pub mod yaml;

use crate::limits::DATA_DEPTH;
use crate::text::{NO_SPAN, Span, bom_length, path, span_of};

/// A value of YAML, TOML, JSON or JavaScript, and where it is written.
#[derive(Debug, Clone, PartialEq)]
pub struct Node {
    pub span: Span,
    pub value: Value,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    /// As written, so that the id `1.10` is not `1.1`.
    Number(String),
    Text(String),
    List(Vec<Node>),
    Map(Vec<Entry>),
    /// A JavaScript call, or a YAML tag, with its arguments. Its result is not known.
    Call(String, Vec<Node>),
    /// Known only by running code.
    Computed,
}

/// One key of a map, with its value.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub key: String,
    pub key_span: Span,
    pub node: Node,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SyntaxError {
    pub at: usize,
    pub message: String,
    /// The text may be valid, but is too large or deep to read.
    pub past_limit: bool,
}

impl SyntaxError {
    fn new(at: usize, message: impl Into<String>) -> Self {
        Self {
            at,
            message: message.into(),
            past_limit: false,
        }
    }

    fn past_limit(at: usize, message: String) -> Self {
        Self {
            at,
            message,
            past_limit: true,
        }
    }

    fn too_deep(at: usize) -> Self {
        Self::past_limit(at, format!("nested more than {DATA_DEPTH} levels deep"))
    }
}

/// The key of an entry that stands for keys which only running the code would show.
const UNKNOWN_KEYS: &str = "\0";

pub static NULL: Node = Node {
    span: NO_SPAN,
    value: Value::Null,
};
pub static COMPUTED: Node = Node {
    span: NO_SPAN,
    value: Value::Computed,
};

impl Node {
    pub fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Node)>) -> Self {
        let entries = entries.into_iter().map(|(key, node)| Entry {
            key: key.to_owned(),
            key_span: NO_SPAN,
            node,
        });
        Self {
            span: NO_SPAN,
            value: Value::Map(entries.collect()),
        }
    }

    /// The value of a key: null if it is absent, computed if that cannot be known.
    pub fn get(&self, key: &str) -> &Node {
        if self.is_computed() {
            return &COMPUTED;
        }
        // A literal key is believed even before a spread, which rarely overrides it.
        self.entry(key)
            .or_else(|| self.entry(UNKNOWN_KEYS))
            .map_or(&NULL, |entry| &entry.node)
    }

    pub fn at(&self, keys: &[&str]) -> &Node {
        keys.iter().fold(self, |node, key| node.get(key))
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().rev().find(|entry| entry.key == key)
    }

    pub fn entries(&self) -> &[Entry] {
        if let Value::Map(entries) = &self.value {
            entries
        } else {
            &[]
        }
    }

    pub fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value {
            items
        } else {
            &[]
        }
    }

    /// The items of a list, or a lone value as a list of one.
    pub fn one_or_many(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            Value::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) | Value::Number(text) = &self.value {
            Some(text)
        } else {
            None
        }
    }

    /// Where `source` spells the text, without quotes. `None` if it is escaped, folded or an alias.
    pub fn text_span(&self, source: &str) -> Option<Span> {
        let written = source.get(self.span.clone())?;
        let unquoted = written.trim().trim_matches(['"', '\'', '`']);
        if unquoted != self.text()? {
            return None;
        }
        span_of(source, unquoted)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.one_or_many().iter().filter_map(Node::text)
    }

    /// The text, or `default` if the value is absent. `None` if it is anything else.
    pub fn text_or<'a>(&'a self, default: &'a str) -> Option<&'a str> {
        if self.is_null() {
            Some(default)
        } else {
            self.text()
        }
    }

    pub fn is(&self, flag: bool) -> bool {
        self.value == Value::Bool(flag)
    }

    /// The same in YAML 1.1, which PyYAML and Ruby's Psych read: <https://yaml.org/type/bool.html>.
    pub fn says(&self, flag: bool) -> bool {
        let words = if flag { ["yes", "on"] } else { ["no", "off"] };
        self.is(flag)
            || self
                .text()
                .is_some_and(|text| words.iter().any(|word| word.eq_ignore_ascii_case(text)))
    }

    pub fn is_null(&self) -> bool {
        self.value == Value::Null
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn is_computed(&self) -> bool {
        matches!(self.value, Value::Computed | Value::Call(..))
    }

    pub fn has_computed_part(&self) -> bool {
        self.is_computed() || self.children().any(Node::has_computed_part)
    }

    pub fn children(&self) -> impl Iterator<Item = &Node> {
        let items = if let Value::Call(_, arguments) = &self.value {
            arguments
        } else {
            self.items()
        };
        items
            .iter()
            .chain(self.entries().iter().map(|entry| &entry.node))
    }

    /// This node and all below it.
    pub fn descendants(&self) -> Vec<&Node> {
        let mut all = vec![self];
        let mut visited = 0;
        while let Some(node) = all.get(visited).copied() {
            all.extend(node.children());
            visited += 1;
        }
        all
    }

    /// Lays `other` over this node, merging maps key by key.
    pub fn overlay(&mut self, other: Node) {
        match (&mut self.value, other.value) {
            (Value::Map(entries), Value::Map(others)) => {
                for other in others {
                    match entries.iter_mut().find(|entry| entry.key == other.key) {
                        Some(entry) => entry.node.overlay(other.node),
                        None => entries.push(other),
                    }
                }
            }
            (_, value) => {
                *self = Node {
                    span: other.span,
                    value,
                }
            }
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null | Value::Computed => serde_json::Value::Null,
            Value::Bool(flag) => (*flag).into(),
            Value::Number(text) => text
                .parse::<i64>()
                .map(Into::into)
                .or_else(|_| text.parse::<f64>().map(Into::into))
                .unwrap_or_else(|_| text.as_str().into()),
            Value::Text(text) => text.as_str().into(),
            Value::List(items) => items.iter().map(Node::to_json).collect(),
            Value::Map(entries) => entries
                .iter()
                .map(|entry| (entry.key.clone(), entry.node.to_json()))
                .collect(),
            Value::Call(_, arguments) => arguments.first().map(Node::to_json).unwrap_or_default(),
        }
    }

    /// What a copy of this node costs, in values. A long text counts as several.
    fn weight(&self) -> usize {
        let keys: usize = self.entries().iter().map(|entry| entry.key.len()).sum();
        let own = 1 + (self.text().map_or(0, str::len) + keys) / 64;
        own + self.children().map(Node::weight).sum::<usize>()
    }

    fn depth(&self) -> usize {
        1 + self.children().map(Node::depth).max().unwrap_or(0)
    }
}

/// Reads a whole file in the format that its name shows; YAML if it shows none.
pub fn parse_file(file: &str, source: &str) -> Result<Node, SyntaxError> {
    let start = bom_length(source);
    match path::extension(file) {
        Some("json") => json::parse(source, start..source.len()),
        Some("toml") => toml::parse(source, start..source.len()),
        _ => yaml::parse(source, start..source.len(), yaml::Repeats::LastWins),
    }
}
