//! Where Python-Markdown differs from CommonMark: admonitions, tabs, definitions, and HTML that holds Markdown.

use super::{Container, FILLER, Hidden, Prepass};
use crate::page::html::Tag;
use crate::page::jsx::Reach;
use crate::text::Span;
use crate::text::lines::lines_from;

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
        } else if text.starts_with('<') && self.runs_into_heading(line.end) {
            self.hide_tags(line);
        } else if text.starts_with('<') {
            self.hide_markdown_wrapper(span);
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
            in_source: column + 4,
            in_view: self.container().in_view.min(column - cut),
        });
    }

    /// CommonMark would carry an HTML block on over that heading, and Python-Markdown does not.
    fn runs_into_heading(&self, line_end: usize) -> bool {
        let following = lines_from(self.source, line_end)
            .skip(1)
            .take(10)
            .map(|(_, line)| line.trim_start());
        following
            .take_while(|line| !line.is_empty())
            .any(|line| line.starts_with('#') && line.contains("# "))
    }

    fn hide_tags(&mut self, Span { start: mut at, end }: Span) {
        while let Some(length) = memchr::memchr(b'<', &self.source.as_bytes()[at..end]) {
            let line = &self.source[..end];
            let Some(tag) = Tag::read(line, at + length, Reach::Paragraph, &mut self.scanner)
            else {
                return;
            };
            if tag.is_any(&["pre", "script", "style", "textarea"]) {
                return;
            }
            at = tag.span.end;
            self.hide(tag.span.clone(), Hidden::Tag(tag), FILLER);
        }
    }

    /// A tag with a `markdown` attribute, and the tag that closes it, do not start an HTML block.
    fn hide_markdown_wrapper(&mut self, line: Span) {
        if let Some(tag) = Tag::read(self.source, line.start, Reach::Paragraph, &mut self.scanner)
            && tag.span == line
            && (tag.attribute("markdown").is_some() || self.closes_wrapper(&tag))
        {
            self.hide(line, Hidden::Tag(tag), b' ');
            self.at_block_start = true;
        }
    }

    fn closes_wrapper(&self, closer: &Tag) -> bool {
        if !closer.closing || !["div", "figure", "details", "section"].contains(&closer.name) {
            return false;
        }
        for mask in self.masks.iter().rev().take(200) {
            if let Hidden::Tag(tag) = &mask.hides
                && tag.name == closer.name
            {
                return !tag.closing;
            }
        }
        false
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
