//! The line of a Markdown list that a link opens, as in an index: the edits that remove it, or add one like it.

use super::Reference;
use crate::data::item::Item;
use crate::text::Edit;
use crate::text::lines::{line_end, line_start, lines_from};

impl Reference {
    /// Its item, from its bracket to the end of its line. `None` unless it opens the item and is its only link.
    fn list_item(&self, source: &str) -> Option<Item<'static>> {
        source.get(self.span.clone())?;
        let start = line_start(source.as_bytes(), self.span.start);
        let line = source[start..line_end(source.as_bytes(), start)].trim_end();
        let (marker, rest) = line.split_at(line.find('[')?);
        let is_marker = marker
            .chars()
            .all(|c| c.is_ascii_digit() || " \t-*+.\u{feff}".contains(c));
        (is_marker && rest.matches("](").count() + rest.matches("]]").count() == 1)
            .then(|| Item::of_lines(start + marker.len()..start + line.len()))
    }

    /// The item's children take its level.
    pub fn list_item_removal(&self, source: &str) -> Option<Vec<Edit>> {
        let item = self.list_item(source)?;
        let own = indent(&source[line_start(source.as_bytes(), item.span.start)..item.span.end]);
        let children = children(source, &item);
        let step = children
            .iter()
            .map(|(_, line)| indent(line) - own)
            .min()
            .unwrap_or_default();
        let dedents = children.iter().map(|(at, _)| Edit {
            span: *at..at + step,
            text: String::new(),
        });
        Some([item.removal(source)].into_iter().chain(dedents).collect())
    }

    /// The edit that adds an item with another path and title, below its own and that one's children.
    pub fn list_item_beside(&self, source: &str, path: &str, title: &str) -> Option<Edit> {
        let item = self.list_item(source)?;
        let destination = self.edit_to(source, Some(path), None)?.text;
        let text = if self.is_wikilink() {
            format!("[[{destination}]]")
        } else {
            let title = title.replace('[', "\\[").replace(']', "\\]");
            format!("[{title}]({destination})")
        };
        let edit = item.followed_by(source, &text);
        let at = children(source, &item)
            .last()
            .map_or(edit.span.start, |(at, line)| at + line.trim_end().len());
        Some(Edit {
            span: at..at,
            ..edit
        })
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The lines below an item that are indented further, each with its offset.
fn children<'a>(source: &'a str, item: &Item) -> Vec<(usize, &'a str)> {
    let mut lines = lines_from(source, line_start(source.as_bytes(), item.span.start));
    let own = lines.next().map_or(0, |(_, line)| indent(line));
    lines
        .take_while(|(_, line)| indent(line) > own && !line.trim().is_empty())
        .collect()
}
