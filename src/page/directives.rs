//! Parts of a page that speak to a tool, not to the reader.
//!
//! Every text is a slice of the source, so `text::span_of` places any part of it.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::Page;
use crate::text::lines::line_end;
use crate::text::{Span, without_bom};

/// An HTML or MDX comment.
#[derive(Debug, Clone)]
pub struct Comment<'a> {
    /// With its delimiters.
    pub span: Span,
    pub text: &'a str,
}

/// `{{…}}`, `{%…%}` or a shortcode.
#[derive(Debug, Clone)]
pub struct Template<'a> {
    /// With its delimiters.
    pub span: Span,
    pub text: &'a str,
}

/// `import … from "module"`, in MDX or in a `<script>`.
#[derive(Debug, Clone)]
pub struct Import<'a> {
    pub module: &'a str,
    /// Of `module`.
    pub span: Span,
}

/// A file that `--8<--` includes.
#[derive(Debug, Clone)]
pub struct Snippet<'a> {
    /// With any lines or section that follow the file's name.
    pub name: &'a str,
    /// Of `name`.
    pub span: Span,
}

/// `=== "title"`.
#[derive(Debug, Clone)]
pub struct Tab<'a> {
    pub span: Span,
    pub title: &'a str,
}

impl<'a> Page<'a> {
    /// The lines that may have a snippet's name, or a place at which `is_directive_argument` holds.
    pub fn directive_lines(&self) -> impl Iterator<Item = &'a str> {
        const AFTER_A_BRACE: [&str; 4] = ["{#", "*", "!", "% include"];
        static OTHER_SIGNS: LazyLock<[Finder; 3]> =
            LazyLock::new(|| ["8<--", "@include:", "<<<"].map(Finder::new));
        let (source, bytes) = (self.source, self.source.as_bytes());
        let opens = |at: &usize| {
            AFTER_A_BRACE
                .iter()
                .any(|sign| source[at + 1..].starts_with(sign))
        };
        let mut places: Vec<usize> = memchr::memchr_iter(b'{', bytes).filter(opens).collect();
        places.extend(OTHER_SIGNS.iter().flat_map(|sign| sign.find_iter(bytes)));
        places.extend(self.snippets.iter().map(|it| it.span.start));
        places.sort_unstable();
        let mut end = 0;
        places.into_iter().filter_map(move |at| {
            if at < end {
                return None;
            }
            end = line_end(bytes, at);
            Some(&source[at..end])
        })
    }

    /// Whether the name of the file that a directive splices into the page starts at this offset.
    pub fn is_directive_argument(&self, at: usize) -> bool {
        /// These work in code blocks too, which is where they are mostly used.
        const ANYWHERE: [&str; 6] = [
            "{{#include",
            "{{#rustdoc_include",
            "{{#playground",
            "{*",
            "{!",
            "{!>",
        ];
        const OPENING_A_LINE: [&str; 3] = ["--8<--", "<!--@include:", "<!-- @include:"];
        const OUTSIDE_CODE: [&str; 4] = [
            "<<<",
            "{% include_relative",
            "{% include-markdown",
            "{% include",
        ];
        const LONGEST_LEAD: usize = 80;
        let start = self
            .source
            .ceil_char_boundary(at.saturating_sub(LONGEST_LEAD));
        let window = without_bom(&self.source[start..at]);
        let lead = window.rsplit('\n').next().unwrap_or_default();
        let lead = lead.trim_end_matches([' ', '"', '\'']).trim_start();
        let is_unescaped = |opener: &&str| {
            lead.strip_suffix(opener)
                .is_some_and(|before| !before.ends_with(['\\', '`']))
        };
        ANYWHERE.iter().any(is_unescaped)
            || OPENING_A_LINE.contains(&lead)
            || OUTSIDE_CODE.contains(&lead) && !self.is_code(at)
    }
}
