//! Where Python-Markdown differs from CommonMark: admonitions, tabs, definitions, and HTML that holds Markdown.

use super::{Container, FILLER, Hidden, Mask, Prepass};
use crate::page::html::Tag;
use crate::text::Span;
use crate::text::lines::lines_from;

impl Prepass<'_> {
    pub(super) fn python_markdown_line(&mut self, span: Span, column: usize, cut: usize) {
        const OPENERS: [&str; 7] = [
            "!!! ", "??? ", "???+ ", "=== \"", "===+ ", "===! ", "===!+ ",
        ];
        let text = self.source[span.clone()].trim_end();
        let is_tight = |marks| {
            text.strip_prefix(marks)
                .is_some_and(|kind: &str| kind.starts_with(|c: char| c.is_ascii_alphabetic()))
        };
        let opens_admonition = OPENERS.iter().any(|opener| text.starts_with(opener))
            || is_tight("!!!")
            || is_tight("???");
        if opens_admonition || text.starts_with(":   ") {
            let in_view = self
                .containers
                .last()
                .map_or(0, |container| container.in_view)
                .min(column - cut);
            self.containers.push(Container {
                in_source: column + 4,
                in_view,
            });
            if opens_admonition {
                self.hide(
                    span.start..span.start + text.len(),
                    Hidden::Admonition,
                    b' ',
                );
                self.at_block_start = true;
            } else {
                self.view[span.start..span.start + 4].copy_from_slice(b"   \n");
            }
        } else if text.starts_with('<') && self.runs_into_heading(span.end) {
            self.hide_tags(span);
        } else if text.starts_with('<') {
            self.hide_markdown_wrapper(span.start, text.len());
        } else if let Some(title) = text
            .strip_prefix('#')
            .map(|rest| rest.trim_start_matches('#'))
            && text.len() - title.len() >= 2
            && title.starts_with(|c: char| !c.is_whitespace())
        {
            // `##Title` is a heading here. Losing a level costs less than losing the anchor.
            self.view[span.start + text.len() - title.len() - 1] = b' ';
        }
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
            let tag = Tag::read(&self.source[..end], at + length, true, &mut self.scanner);
            let Some(tag) = tag.filter(|tag| {
                !["pre", "script", "style", "textarea"]
                    .iter()
                    .any(|name| tag.is(name))
            }) else {
                return;
            };
            at = tag.span.end;
            self.hide(tag.span.clone(), Hidden::Tag(tag), FILLER);
        }
    }

    /// A tag with a `markdown` attribute, and the tag that closes it, do not start an HTML block.
    fn hide_markdown_wrapper(&mut self, start: usize, length: usize) {
        let Some(tag) = Tag::read(self.source, start, true, &mut self.scanner)
            .filter(|tag| tag.span.len() == length)
        else {
            return;
        };
        if tag.attribute("markdown").is_some()
            || tag.closing
                && ["div", "figure", "details", "section"].contains(&tag.name)
                && self.wrapper_is_open(&tag)
        {
            self.hide(tag.span.clone(), Hidden::Tag(tag), b' ');
            self.at_block_start = true;
        }
    }

    fn wrapper_is_open(&self, closer: &Tag) -> bool {
        let same_name = |mask: &Mask| {
            if let Hidden::Tag(tag) = &mask.hides {
                (tag.name == closer.name).then_some(tag.closing)
            } else {
                None
            }
        };
        self.masks.iter().rev().take(200).find_map(same_name) == Some(false)
    }
}
