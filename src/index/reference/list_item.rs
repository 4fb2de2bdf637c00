//! The line of a Markdown list that a link opens, as in an index: the edits that remove it, or add one like it.

use super::Reference;
use crate::data::item::Item;
use crate::index::link_text;
use crate::text::lines::{line_end, line_start, lines_from};
use crate::text::{BOM, Edit};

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

    /// The edit that adds an item with another path and a plain title, below its own and that one's
    /// children. `None` unless it is sure where that item ends.
    pub fn list_item_beside(&self, source: &str, path: &str, title: &str) -> Option<Edit> {
        let item = self.list_item(source)?;
        let line = &source[line_start(source.as_bytes(), item.span.start)..item.span.end];
        let is_bare_link =
            line.trim_start_matches(BOM).starts_with('[') && item.span.end == self.span.end;
        let lead = &line[..line.len() - item.span.len()];
        // More than a marker, such as `**`, would be copied without its end.
        let has_only_marker = opens_item(lead) && lead.split_whitespace().count() == 1;
        if !has_only_marker && !is_bare_link {
            return None;
        }
        let destination = self.edit_to(source, Some(path), None)?.text;
        let text = if self.is_wikilink() {
            format!("[[{destination}]]")
        } else {
            format!("[{}]({destination})", link_text(title))
        };
        let edit = item.followed_by(source, &text);
        let at = children(source, &item)
            .last()
            .map_or(edit.span.start, |(at, line)| at + line.trim_end().len());

        let mut below = source[at..].lines().skip(1);
        let next = below.clone().next().unwrap_or_default();
        let runs_on = !next.trim().is_empty() && !opens_item(next) && !next.starts_with(['#', '[']);
        let has_paragraph = below
            .find(|it| !it.trim().is_empty())
            .is_some_and(|it| indent(it) > indent(line));
        (!runs_on && !has_paragraph).then_some(Edit {
            span: at..at,
            ..edit
        })
    }
}

/// Whether a line starts with a list's marker.
fn opens_item(line: &str) -> bool {
    let Some((marker, _)) = line
        .trim_start_matches(BOM)
        .trim_start()
        .split_once([' ', '\t'])
    else {
        return false;
    };
    let is_number = |digits: &str| digits.parse::<u32>().is_ok();
    ["-", "*", "+"].contains(&marker) || marker.strip_suffix('.').is_some_and(is_number)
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
