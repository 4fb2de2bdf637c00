//! A shortcut for the YAML that most frontmatter is: indented maps and lists, with each value on one line.
//!
//! The full parser takes a fifth of a run on short pages. Anything else, every error included, is left to it.

use std::iter::Peekable;

use super::yaml::plain;
use super::{Entry, Node, Value};
use crate::text::Span;
use crate::text::lines::lines_from;

const DEEPEST_INDENT: usize = 16;
const MOST_KEYS: usize = 64;

#[derive(Clone, Copy)]
struct Line<'a> {
    indent: usize,
    /// The offset of `text`.
    at: usize,
    text: &'a str,
}

type Lines<'a> = Peekable<std::vec::IntoIter<Line<'a>>>;

pub fn parse(source: &str, range: Span) -> Option<Node> {
    let mut lines = Vec::new();
    for (at, line) in lines_from(&source[..range.end], range.start) {
        if line.contains(is_special) {
            return None;
        }
        let text = line.trim_start_matches(' ');
        let indent = line.len() - text.len();
        if !text.is_empty() {
            lines.push(Line {
                indent,
                at: at + indent,
                text: text.trim_end_matches(' '),
            });
        }
    }
    let mut lines = lines.into_iter().peekable();
    let node = map(&mut lines, 0)?;
    lines.peek().is_none().then_some(node)
}

/// Characters that YAML forbids, or reads as a line break or as indentation.
fn is_special(c: char) -> bool {
    c.is_control()
        || matches!(
            c,
            '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
}

/// The key that opens a line, if YAML reads it as plain text.
fn leading_key(text: &str) -> Option<&str> {
    let is_in_key = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let key = &text[..text.bytes().take_while(is_in_key).count()];
    let is_keyword = ["null", "true", "false"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(key));
    (key.starts_with(char::is_alphabetic) && key.len() < 100 && !is_keyword).then_some(key)
}

fn map(lines: &mut Lines, indent: usize) -> Option<Node> {
    let mut entries: Vec<Entry> = Vec::new();
    while let Some(line) = lines.next_if(|line| line.indent == indent) {
        let key = leading_key(line.text)?;
        let rest = &line.text[key.len()..];
        if indent > DEEPEST_INDENT
            || entries.len() == MOST_KEYS
            || entries.iter().any(|entry| entry.key == key)
        {
            return None;
        }
        let end = line.at + line.text.len();
        let node = match (rest.strip_prefix(':')?, lines.peek().copied()) {
            ("", Some(next)) if next.indent >= indent && next.text.starts_with("- ") => {
                list(lines, next.indent)?
            }
            ("", Some(next)) if next.indent > indent => map(lines, next.indent)?,
            ("", _) => Node {
                span: end..end,
                value: Value::Null,
            },
            (rest, _) => value(rest.strip_prefix(' ')?, end)?,
        };
        entries.push(Entry {
            key: key.to_owned(),
            key_span: line.at..line.at + key.len(),
            node,
        });
    }
    Some(Node {
        span: entries.first()?.key_span.start..entries.last()?.node.span.end,
        value: Value::Map(entries),
    })
}

fn list(lines: &mut Lines, indent: usize) -> Option<Node> {
    let mut items = Vec::new();
    while let Some(line) =
        lines.next_if(|line| line.indent == indent && line.text.starts_with("- "))
    {
        items.push(value(&line.text[2..], line.at + line.text.len())?);
    }
    Some(Node {
        span: items.first()?.span.start..items.last()?.span.end,
        value: Value::List(items),
    })
}

/// Reads the rest of a line, which ends at the offset `end`.
fn value(text: &str, end: usize) -> Option<Node> {
    let text = text.trim_start_matches(' ');
    let start = end - text.len();
    let Some(inside) = text.strip_prefix('[') else {
        return scalar(text, end);
    };
    let inside = inside.strip_suffix(']')?;
    if inside.contains(['[', ']', '{', '}']) {
        return None;
    }
    let mut items = Vec::new();
    let mut at = start + 1;
    if !inside.is_empty() {
        for item in inside.split(',') {
            let item_end = at + item.trim_end_matches(' ').len();
            items.push(scalar(item.trim_matches(' '), item_end)?);
            at += item.len() + 1;
        }
    }
    Some(Node {
        span: start..end,
        value: Value::List(items),
    })
}

fn scalar(text: &str, end: usize) -> Option<Node> {
    let value = match text.chars().next()? {
        quote @ ('"' | '\'') => Value::Text(
            text[1..]
                .strip_suffix(quote)
                .filter(|inside| !inside.contains([quote, '\\']))?
                .to_owned(),
        ),
        first if first.is_alphanumeric() || first == '/' => {
            let has_syntax = text
                .as_bytes()
                .windows(2)
                .any(|pair| matches!(pair, b": " | b" #"))
                || text.ends_with(':');
            if has_syntax {
                return None;
            }
            plain(text)
        }
        _ => return None,
    };
    Some(Node {
        span: end - text.len()..end,
        value,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::data::yaml;

    /// All that callers use: the values, and where each key is.
    fn essence(node: &Node) -> (serde_json::Value, Vec<Span>) {
        let keys = node.descendants().into_iter().flat_map(Node::entries);
        (
            node.to_json(),
            keys.map(|entry| entry.key_span.clone()).collect(),
        )
    }

    #[test]
    fn ordinary_frontmatter_takes_the_shortcut() {
        let text = "title: \"A: b\"\r\nupdated: 2026-03-01\ntags: [a, 'b']\nparams:\n  draft: true\n  owners:\n  - 文件\n";
        assert_eq!(
            essence(&parse(text, 0..text.len()).unwrap()),
            essence(&yaml::parse(text, 0..text.len(), yaml::Repeats::Error).unwrap())
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn what_it_reads_the_full_parser_reads_alike(lines in prop::collection::vec((
            select(vec!["a: ", "b: ", "c:", "d-e: ", "  a: ", "  b:", "    a: ", "- ", "  - ", " ", "true: "]),
            prop::collection::vec(select(vec!["x", "字", "1.10", "null", "/", " ", ":", "#", "-", "?", "[", "]", "[x, 'y']", ",", "\"", "\"x\"", "'", "\\", "{", "&", "\t"]), 0..3),
        ), 1..4)) {
            let text: String = lines.iter().map(|(start, rest)| format!("{start}{}\n", rest.concat())).collect();
            if let Some(short) = parse(&text, 0..text.len()) {
                prop_assert_eq!(Ok(essence(&short)), yaml::parse(&text, 0..text.len(), yaml::Repeats::Error).map(|full| essence(&full)));
            }
        }
    }
}
