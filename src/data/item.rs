//! One item of a list or map, in the text that holds it: finding it, removing it, and adding one beside it.

use super::insert::with_line_breaks_of;
use super::{Entry, Node, Value};
use crate::text;
use crate::text::lines::{line_end, line_start};
use crate::text::{Edit, Span};

/// One item of a list or map as it stands in the text, so that it can be removed or copied.
pub struct Item<'a> {
    pub span: Span,
    /// `None` for an entry of a map, and for a line of Markdown.
    pub node: Option<&'a Node>,
    /// It stands between brackets, with commas. Otherwise it has lines of its own.
    is_bracketed: bool,
}

impl<'a> Item<'a> {
    pub fn of_lines(span: Span) -> Self {
        Self {
            span,
            node: None,
            is_bracketed: false,
        }
    }

    /// The items around an offset, the innermost last: those of lists, and the entry whose key is there.
    /// Each comes with whether it is its collection's only one.
    pub fn around(root: &'a Node, source: &str, at: usize) -> Vec<(Self, bool)> {
        let mut items = Vec::new();
        for parent in root.descendants() {
            let is_bracketed = source.get(parent.span.clone()).is_some_and(|text| {
                text.starts_with(['[', '{']) && text.trim_end().ends_with([']', '}'])
            });
            let item = |span: Span, node| Self {
                span: with_quotes(source, span),
                node,
                is_bracketed,
            };
            if let Value::List(all) = &parent.value {
                items.extend(all.iter().find(|it| it.span.contains(&at)).map(|it| {
                    (
                        item(it.span.start..end_of(it, source), Some(it)),
                        all.len() == 1,
                    )
                }));
            } else if let Some(entry) = parent
                .entries()
                .iter()
                .find(|entry| entry.key_span.contains(&at))
            {
                items.push((
                    item(entry.key_span.start..end_of(&entry.node, source), None),
                    parent.entries().len() == 1,
                ));
            }
        }
        items
    }

    /// The edit that takes out the innermost item at an offset, and any group that this leaves empty. It
    /// spares all that starts at one of `kept`: a group that has more loses only its own field.
    pub fn removal_at(root: &'a Node, source: &str, at: usize, kept: &[usize]) -> Option<Edit> {
        let holds_more = |item: &Self| kept.iter().any(|other| item.span.contains(other));
        let mut items = Self::around(root, source, at);
        let (mut item, mut is_alone) = items.pop()?;
        if holds_more(&item) {
            let group = item.node?;
            let is_own =
                |field: &&Entry| (field.key_span.start..end_of(&field.node, source)).contains(&at);
            let key = group.entries().iter().find(is_own)?.key_span.start;
            let (field, _) = Self::around(root, source, key).pop()?;
            // In YAML, an item's first field shares its line with the dash.
            let is_removable = field.is_bracketed || field.span.start > item.span.start;
            return (is_removable && !holds_more(&field)).then(|| field.removal(source));
        }
        while is_alone && let Some(group) = items.pop().filter(|(it, _)| !holds_more(it)) {
            (item, is_alone) = group;
        }
        Some(item.removal(source))
    }

    pub fn removal(&self, source: &str) -> Edit {
        let Span { mut start, mut end } = self.span;
        if self.is_bracketed {
            let (before, after) = (source[..start].trim_end(), source[end..].trim_start());
            if let Some(rest) = after.strip_prefix(',') {
                end = source.len() - rest.trim_start_matches(' ').len();
            } else if before.ends_with(',') {
                return Edit {
                    span: before.len() - 1..end,
                    text: String::new(),
                };
            }
        }
        let lines = line_start(source.as_bytes(), start)
            ..source.len().min(line_end(source.as_bytes(), end) + 1);
        if !self.is_bracketed
            || source[lines.start..start].trim().is_empty()
                && source[end..lines.end].trim().is_empty()
        {
            Span { start, end } = lines;
        }
        Edit {
            span: start..end,
            text: String::new(),
        }
    }

    /// The edit that puts another item after this one, in the same layout.
    pub fn followed_by(&self, source: &str, text: &str) -> Edit {
        let lead = source[line_start(source.as_bytes(), self.span.start)..self.span.start]
            .trim_start_matches(text::BOM);
        let (at, joint) = match (self.is_bracketed, lead.trim().is_empty()) {
            (true, true) => (self.span.end, format!(",\n{lead}")),
            (true, false) => (self.span.end, ", ".to_owned()),
            (false, _) => (
                source[..line_end(source.as_bytes(), self.span.end)]
                    .trim_end_matches('\r')
                    .len(),
                format!("\n{lead}"),
            ),
        };
        Edit {
            span: at..at,
            text: with_line_breaks_of(source, &joint) + text,
        }
    }
}

/// A YAML block's own span runs on to the next token.
fn end_of(node: &Node, source: &str) -> usize {
    let is_bracketed = source
        .get(node.span.start..)
        .is_some_and(|text| text.starts_with(['[', '{']));
    match node.children().last() {
        Some(last) if !is_bracketed => end_of(last, source),
        _ => node.span.end,
    }
}

fn with_quotes(source: &str, span: Span) -> Span {
    let opens = source[..span.start].ends_with(['"', '\'']);
    let closes = opens && source[span.end..].starts_with(['"', '\'']);
    span.start - usize::from(opens)..span.end + usize::from(closes)
}
