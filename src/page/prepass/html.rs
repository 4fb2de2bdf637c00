//! HTML in Python-Markdown and kramdown. It may hold Markdown, and needs no blank line after it.

use super::{FILLER, Hidden, Prepass};
use crate::page::html::Tag;
use crate::page::jsx::Reach;
use crate::page::markers::fence_opener;
use crate::text::Span;
use crate::text::lines::lines_from;

impl Prepass<'_> {
    /// Keeps a line's tags from opening an HTML block that would swallow Markdown.
    pub(super) fn html_line(&mut self, line: Span) {
        let text = self.source[line.clone()].trim_end();
        if !text.starts_with('<') {
            return;
        }
        let first = Tag::read(self.source, line.start, Reach::Paragraph, &mut self.scanner);
        match first.filter(|tag| tag.attribute("markdown").is_some() || self.closes_wrapper(tag)) {
            Some(tag) if tag.span.len() == text.len() => {
                self.hide(tag.span.clone(), Hidden::Tag(tag), b' ');
                self.at_block_start = true;
            }
            Some(tag) if !tag.closing => self.hide_tags(line),
            _ if self.runs_into_markdown(line.end) => self.hide_tags(line),
            _ => {}
        }
    }

    /// CommonMark would carry an HTML block on over a heading or a fence.
    fn runs_into_markdown(&self, line_end: usize) -> bool {
        let following = lines_from(self.source, line_end)
            .skip(1)
            .take(10)
            .map(|(_, line)| line.trim_start());
        following.take_while(|line| !line.is_empty()).any(|line| {
            line.starts_with('#') && line.contains("# ") || fence_opener(line.as_bytes()).is_some()
        })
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

    /// Whether it closes a tag that was hidden.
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
