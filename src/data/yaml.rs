//! YAML 1.2, with budgets on aliases and depth. `yes` and `no` are text.

use granit_parser::{Event, Parser, ScalarStyle, Tag};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Entry, Node, SyntaxError, Value};
use crate::limits;
use crate::text::{Span, quoted};

/// What a key that appears twice in one map means.
#[derive(Clone, Copy, PartialEq)]
pub enum Repeats {
    Error,
    LastWins,
}

/// A list or a map whose end has not been reached.
struct Collection {
    start: usize,
    is_map: bool,
    anchor: usize,
    tag: Option<String>,
    /// In a map, keys and values by turns.
    children: Vec<Node>,
}

struct TreeBuilder {
    repeats: Repeats,
    open: Vec<Collection>,
    anchors: FxHashMap<usize, Node>,
    copied_values: usize,
    root: Node,
}

/// The parser's id for a node without an anchor.
const NO_ANCHOR: usize = 0;

/// Reads the document in `source[range]`, or the last if there are several.
pub fn parse(source: &str, range: Span, repeats: Repeats) -> Result<Node, SyntaxError> {
    let offset = range.start;
    // The parsers that site generators use accept under-indented flow lists and quoted text.
    let options = granit_parser::options! { emit_comments: false, strict_indentation: false };
    let mut builder = TreeBuilder {
        repeats,
        open: Vec::new(),
        anchors: FxHashMap::default(),
        copied_values: 0,
        root: Node {
            span: offset..offset,
            value: Value::Null,
        },
    };
    for event in Parser::new_from_str_with_options(&source[range], options) {
        let (event, span) = event.map_err(|error| {
            let at = offset + error.marker().byte_offset().unwrap_or(0);
            let message = error.kind().to_string();
            if message.contains("recursion") || message.contains("nesting") {
                SyntaxError::too_deep(at)
            } else {
                SyntaxError::new(at, message)
            }
        })?;
        let span = span.byte_range().unwrap_or_default();
        builder.event(event, offset + span.start..offset + span.end)?;
    }
    Ok(builder.root)
}

impl TreeBuilder {
    fn event(&mut self, event: Event, span: Span) -> Result<(), SyntaxError> {
        let is_map = matches!(event, Event::MappingStart { .. });
        match event {
            Event::SequenceStart { anchor_id, tag, .. }
            | Event::MappingStart { anchor_id, tag, .. } => {
                if self.open.len() >= limits::DATA_DEPTH {
                    return Err(SyntaxError::too_deep(span.start));
                }
                self.open.push(Collection {
                    start: span.start,
                    is_map,
                    anchor: anchor_id,
                    tag: custom_tag(tag.as_deref()),
                    children: Vec::new(),
                });
                Ok(())
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.close(span.end),
            Event::Scalar {
                value,
                style,
                anchor_id,
                tag,
                ..
            } => {
                let value = if matches!(style, ScalarStyle::Plain { .. }) && tag.is_none() {
                    plain(&value)
                } else {
                    Value::Text(value.into_owned())
                };
                let node = tagged(custom_tag(tag.as_deref()), Node { span, value });
                self.add(node, anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let original = self.anchors.get(&anchor_id).unwrap_or(&super::NULL);
                let value = copy(original, self.open.len(), &mut self.copied_values)?.value;
                self.add(Node { span, value }, NO_ANCHOR)
            }
            _ => Ok(()),
        }
    }

    fn close(&mut self, end: usize) -> Result<(), SyntaxError> {
        let Some(collection) = self.open.pop() else {
            return Ok(());
        };
        let value = if collection.is_map {
            Value::Map(entries(collection.children, self.repeats)?)
        } else {
            Value::List(collection.children)
        };
        let span = collection.start..end;
        self.add(
            tagged(collection.tag, Node { span, value }),
            collection.anchor,
        )
    }

    fn add(&mut self, node: Node, anchor: usize) -> Result<(), SyntaxError> {
        if anchor != NO_ANCHOR {
            let kept = copy(&node, 0, &mut self.copied_values)?;
            self.anchors.insert(anchor, kept);
        }
        match self.open.last_mut() {
            Some(parent) => parent.children.push(node),
            None => self.root = node,
        }
        Ok(())
    }
}

/// A copy of `node` to put `level` levels deep, if the budgets allow it.
fn copy(node: &Node, level: usize, copied_values: &mut usize) -> Result<Node, SyntaxError> {
    *copied_values += node.weight();
    if *copied_values > limits::COPIED_VALUES {
        let message = format!("aliases copy more than {} values", limits::COPIED_VALUES);
        return Err(SyntaxError::past_limit(node.span.start, message));
    }
    if level + node.depth() > limits::DATA_DEPTH {
        return Err(SyntaxError::too_deep(node.span.start));
    }
    Ok(node.clone())
}

fn custom_tag(tag: Option<&Tag>) -> Option<String> {
    const STANDARD: [&str; 9] = [
        "str",
        "int",
        "float",
        "bool",
        "null",
        "map",
        "seq",
        "timestamp",
        "binary",
    ];
    tag.map(Tag::suffix)
        .filter(|name| !STANDARD.contains(name))
        .map(str::to_owned)
}

fn tagged(tag: Option<String>, node: Node) -> Node {
    match tag {
        Some(tag) => Node {
            span: node.span.clone(),
            value: Value::Call(tag, vec![node]),
        },
        None => node,
    }
}

pub(super) fn plain(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        _ if text.ends_with(|c: char| c.is_ascii_digit())
            && text.parse::<f64>().is_ok_and(f64::is_finite) =>
        {
            Value::Number(text.to_owned())
        }
        _ => Value::Text(text.to_owned()),
    }
}

fn entries(children: Vec<Node>, repeats: Repeats) -> Result<Vec<Entry>, SyntaxError> {
    let mut own = Vec::with_capacity(children.len() / 2);
    let mut merged = Vec::new();
    let mut children = children.into_iter();
    while let (Some(key), Some(node)) = (children.next(), children.next()) {
        let name = match key.value {
            Value::Text(text) | Value::Number(text) => text,
            _ => key.to_json().to_string(),
        };
        if name == "<<" {
            merged.extend(
                node.one_or_many()
                    .iter()
                    .rev()
                    .flat_map(Node::entries)
                    .cloned(),
            );
        } else {
            own.push(Entry {
                key: name,
                key_span: key.span,
                node,
            });
        }
    }
    let mut seen = FxHashSet::default();
    if repeats == Repeats::Error
        && let Some(repeat) = own.iter().find(|entry| !seen.insert(&entry.key))
    {
        return Err(SyntaxError::new(
            repeat.key_span.start,
            format!("the key {} appears twice", quoted(&repeat.key)),
        ));
    }
    own.splice(..0, merged);
    Ok(own)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Node, SyntaxError> {
        parse(text, 0..text.len(), Repeats::Error)
    }

    #[test]
    fn scalars_keep_their_spelling_and_merges_apply() {
        let node = read("base: &b {id: 1.10, lang: no}\npage:\n  <<: *b\n  on: true\n").unwrap();
        assert_eq!(node.at(&["page", "id"]).text(), Some("1.10"));
        assert_eq!(node.at(&["page", "lang"]).text(), Some("no"));
        assert!(node.at(&["page", "on"]).is(true));
    }

    #[test]
    fn a_repeated_key_is_reported_on_the_repeat() {
        assert_eq!(read("字: 1\nb: 2\n字: 3\n").unwrap_err().at, 12);
    }

    #[test]
    fn alias_bombs_and_deep_nesting_are_past_a_limit() {
        let levels: String = (1..30)
            .map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1))
            .collect();
        assert!(
            read(&format!("a0: &a0 x\n{levels}"))
                .unwrap_err()
                .past_limit
        );
        assert!(
            read(&format!("a: {}{}", "[".repeat(5000), "]".repeat(5000)))
                .unwrap_err()
                .past_limit
        );
    }
}
