//! Parts of a page that speak to a tool, not to the reader.
//!
//! Every text is a slice of the source, so `text::span_of` places any part of it.

use crate::text::Span;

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
