//! Where a heading's section ends, and how its headings fit into another page: their levels and ids.

use std::collections::BTreeSet;

use super::Excerpt;
use crate::error::Result;
use crate::page::heading::Heading;
use crate::page::{Page, containers};
use crate::repair::draft::Draft;
use crate::repair::excerpt::Span;
use crate::repair::links;
use crate::text::lines::{line_end, line_start};
use crate::text::{Edit, bom_length};
use crate::text::{covers, span_of};

/// The whole lines of a section, which cut no container in two. `None` if its heading has something
/// before it on its line.
pub fn section_lines(page: &Page, number: usize) -> Option<Span> {
    let source = page.source;
    let start_of = |at: usize| line_start(source.as_bytes(), at).max(bom_length(source));
    let opens_line = |heading: &Heading| {
        let lead = &source[start_of(heading.span.start)..heading.span.start];
        lead.is_empty() || lead.starts_with('#')
    };
    let contents = containers::contents(page);
    let container_of = |heading: &Heading| {
        let around = contents
            .iter()
            .filter(|it| it.contains(&heading.span.start));
        around.max_by_key(|it| it.start)
    };
    let heading = Some(&page.headings[number]).filter(|it| opens_line(it))?;
    let container = container_of(heading);
    let next = page.headings[number + 1..]
        .iter()
        .filter(|it| may_be_code(page, heading) || !may_be_code(page, it))
        .find(|it| it.level <= heading.level && opens_line(it) && container_of(it) == container);
    let end = next.map(|it| it.span.start).or(container.map(|it| it.end));
    let lines = start_of(heading.span.start)..end.map_or(source.len(), start_of);
    (lines.end > heading.span.end || end.is_none()).then_some(lines)
}

/// In a shortcode's body a line that opens with `#` may be a comment, and in a formula `=` is no underline.
pub fn may_be_code(page: &Page, heading: &Heading) -> bool {
    let start = line_start(page.source.as_bytes(), heading.span.start);
    covers(&page.protected, start) && covers(&page.protected, heading.span.end)
}

impl Excerpt<'_> {
    fn headings(&self) -> impl Iterator<Item = &Heading> {
        self.page
            .headings
            .iter()
            .filter(|it| self.span.contains(&it.span.start))
    }

    /// An explicit id that the receiving page has already gets a number, as a label does.
    pub(super) fn id_edits(&self, taken: &mut BTreeSet<String>) -> Vec<Edit> {
        let source = self.page.source;
        let mut edits = Vec::new();
        for heading in self.headings() {
            let Some(id) = &heading.id else { continue };
            if taken.insert(id.clone()) {
                continue;
            }
            // It stands after the title, or in kramdown on the line below or above.
            let below = line_end(
                source.as_bytes(),
                source
                    .len()
                    .min(line_end(source.as_bytes(), heading.span.end) + 1),
            );
            let own_line = line_start(source.as_bytes(), heading.span.start);
            let above = line_start(source.as_bytes(), own_line.saturating_sub(1));
            let written = [heading.title.end..below, above..own_line]
                .into_iter()
                .find_map(|near| {
                    let mut places = source[near.clone()]
                        .match_indices(id.as_str())
                        .map(|(at, _)| near.start + at);
                    places.find(|at| source[..*at].ends_with(['#', '"', '\'']))
                });
            if let Some(start) = written
                && let Some(text) = self.numbered(id, taken)
            {
                edits.push(Edit {
                    span: start..start + id.len(),
                    text,
                });
            }
        }
        edits
    }

    /// The same for a block's or an element's id that some link uses. The draft learns its new name.
    pub(super) fn element_id_edits(
        &self,
        draft: &mut Draft,
        taken: &mut BTreeSet<String>,
    ) -> Result<Vec<Edit>> {
        let source = self.page.source;
        let mut edits = Vec::new();
        for id in &self.page.ids {
            let Some(span) = span_of(source, id).filter(|it| self.span.contains(&it.start)) else {
                continue;
            };
            let is_of_heading = self.headings().any(|it| it.id.as_deref() == Some(id));
            if is_of_heading
                || taken.insert(id.to_string())
                || links::incoming(draft.before, self.file, Some(id))?.is_empty()
            {
                continue;
            }
            if let Some(text) = self.numbered(id, taken) {
                draft
                    .new_ids
                    .insert((self.file.to_owned(), id.to_string()), text.clone());
                edits.push(Edit { span, text });
            }
        }
        Ok(edits)
    }

    fn numbered(&self, id: &str, taken: &mut BTreeSet<String>) -> Option<String> {
        let is_free = |new: &String| !taken.contains(new) && !self.page.source.contains(new);
        let new = (2..).map(|number| format!("{id}-{number}")).find(is_free)?;
        taken.insert(new.clone());
        Some(new)
    }

    pub(super) fn heading_edits(&self) -> Vec<Edit> {
        let source = self.page.source;
        let mut edits = Vec::new();
        for heading in self.headings().filter(|it| self.depth != 0 && !it.is_html) {
            if may_be_code(self.page, heading) {
                continue;
            }
            // Only the heading that opens the text may become a title.
            let opens_text = line_start(source.as_bytes(), heading.span.start) <= self.span.start;
            let highest = if opens_text { 1 } else { 2 };
            let level = heading.level.saturating_add_signed(self.depth);
            let marks = "#".repeat(level.clamp(highest, 6).into());
            let lead = source[..heading.span.start].trim_end_matches([' ', '\t']);
            if lead.ends_with('#') {
                edits.push(Edit {
                    span: lead.trim_end_matches('#').len()..lead.len(),
                    text: marks,
                });
            } else {
                // An underline can show only two levels.
                let end = line_end(source.as_bytes(), heading.span.end);
                let underline = end..line_end(source.as_bytes(), source.len().min(end + 1));
                edits.push(Edit {
                    span: heading.span.start..heading.span.start,
                    text: marks + " ",
                });
                edits.push(Edit {
                    span: source[..underline.start].trim_end().len()
                        ..source[..underline.end].trim_end().len(),
                    text: String::new(),
                });
            }
        }
        edits
    }
}
