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

struct Collection {
    start: usize,
    is_map: bool,
    anchor: usize,
    tag: Option<String>,
    children: Vec<Node>,
}

/// Reads the first document in `source[range]`.
pub fn parse(source: &str, range: Span, repeats: Repeats) -> Result<Node, SyntaxError> {
    let offset = range.start;
    // The parsers that site generators use accept under-indented flow lists and quoted text.
    let options = granit_parser::options! { emit_comments: false, strict_indentation: false };
    let mut open: Vec<Collection> = Vec::new();
    let mut anchors: FxHashMap<usize, Node> = FxHashMap::default();
    let mut copied = 0;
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
        let span = span.byte_range().map_or(offset..offset, |span| {
            offset + span.start..offset + span.end
        });
        let is_map = matches!(event, Event::MappingStart { .. });
        let mut copy = |node: &Node, level: usize| {
            let (weight, depth) = node.weight_and_depth();
            copied += weight;
            if copied > limits::COPIED_VALUES {
                let message = format!("aliases copy more than {} values", limits::COPIED_VALUES);
                return Err(SyntaxError {
                    past_limit: true,
                    ..SyntaxError::new(node.span.start, message)
                });
            }
            if level + depth > limits::DATA_DEPTH {
                Err(SyntaxError::too_deep(node.span.start))
            } else {
                Ok(node.clone())
            }
        };
        let (node, anchor) = match event {
            Event::SequenceStart { anchor_id, tag, .. }
            | Event::MappingStart { anchor_id, tag, .. } => {
                if open.len() >= limits::DATA_DEPTH {
                    return Err(SyntaxError::too_deep(span.start));
                }
                open.push(Collection {
                    start: span.start,
                    is_map,
                    anchor: anchor_id,
                    tag: custom_tag(tag.as_deref()),
                    children: Vec::new(),
                });
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(done) = open.pop() else { continue };
                let value = if done.is_map {
                    Value::Map(entries(done.children, repeats)?)
                } else {
                    Value::List(done.children)
                };
                (
                    tagged(
                        done.tag,
                        Node {
                            span: done.start..span.end,
                            value,
                        },
                    ),
                    done.anchor,
                )
            }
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
                (
                    tagged(custom_tag(tag.as_deref()), Node { span, value }),
                    anchor_id,
                )
            }
            Event::Alias { anchor_id, .. } => (
                Node {
                    span,
                    ..copy(anchors.get(&anchor_id).unwrap_or(&super::NULL), open.len())?
                },
                0,
            ),
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, copy(&node, 0)?);
        }
        match open.last_mut() {
            Some(parent) => parent.children.push(node),
            None => anchors.insert(0, node).map_or((), drop),
        }
    }
    Ok(anchors.remove(&0).unwrap_or(Node {
        span: offset..offset,
        value: Value::Null,
    }))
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
    if let Some(repeat) = own
        .iter()
        .find(|entry| repeats == Repeats::Error && !seen.insert(&entry.key))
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
