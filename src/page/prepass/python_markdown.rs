//! Where Python-Markdown differs from CommonMark: admonitions, tabs, definitions and tight headings.

use super::{Container, Hidden, Prepass};
use crate::text::Span;

impl Prepass<'_> {
    /// The line's text stands in `column`, and moves `cut` columns to the left.
    pub(super) fn python_markdown_line(&mut self, line: Span, column: usize, cut: usize) {
        let text = self.source[line.clone()].trim_end();
        let span = line.start..line.start + text.len();
        if opens_admonition(text) {
            self.open_indented_body(column, cut);
            self.hide(span, Hidden::Admonition, b' ');
            self.at_block_start = true;
        } else if text.starts_with(":   ") {
            self.open_indented_body(column, cut);
            self.view[span.start..span.start + 4].copy_from_slice(b"   \n");
        } else if text.starts_with('<') {
            self.html_line(line);
        } else if let Some(title) = text
            .strip_prefix("##")
            .map(|rest| rest.trim_start_matches('#'))
            && title.starts_with(|c: char| !c.is_whitespace())
        {
            // `##Title` is a heading here. Losing a level costs less than losing the anchor.
            self.view[span.end - title.len() - 1] = b' ';
        }
    }

    /// The body of an admonition or a definition is indented by four, and in the view by nothing.
    fn open_indented_body(&mut self, column: usize, cut: usize) {
        self.containers.push(Container {
            item: None,
            in_source: column + 4,
            in_view: self.container().in_view.min(column - cut),
        });
    }
}

fn opens_admonition(text: &str) -> bool {
    const OPENERS: [&str; 7] = [
        "!!! ", "??? ", "???+ ", "=== \"", "===+ ", "===! ", "===!+ ",
    ];
    let kind = text
        .strip_prefix("!!!")
        .or_else(|| text.strip_prefix("???"));
    let is_tight = kind.is_some_and(|kind| kind.starts_with(|c: char| c.is_ascii_alphabetic()));
    is_tight || OPENERS.iter().any(|opener| text.starts_with(opener))
}
