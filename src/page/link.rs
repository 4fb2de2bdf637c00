//! A place in a page that names another file or an anchor.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::text::Span;

/// A link, an image or another destination in a page.
#[derive(Debug, Clone)]
pub struct Link<'a> {
    pub kind: LinkKind,
    /// What a finding points at.
    pub span: Span,
    /// The bytes that spell `target`, without brackets, quotes, title or alias. For a reference
    /// link they are in its definition. `None` where they cannot be rewritten.
    pub destination: Option<Span>,
    /// The path, query and fragment, with Markdown's escapes and entities resolved.
    pub target: Cow<'a, str>,
    /// It may never be shown: an unused definition, or a link in a shortcode's body. Or a tool wrote it.
    pub doubtful: bool,
}

/// The syntax of a link, which decides how its site reads it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum LinkKind {
    Markdown,
    Image,
    /// A link or image with a bare space in its destination, which the site shows as plain text.
    Spaced,
    /// An `href` attribute.
    Href,
    /// A `src` attribute, or one candidate of a `srcset`.
    Source,
    Wiki,
    Import,
    /// `@path` in an agent's instructions.
    AgentImport,
    /// A URL in a frontmatter field. Only a generator knows which fields hold one.
    Field,
    /// A frontmatter value that the config declares to be a file's path.
    FileField,
    /// The same, for a page's name or path.
    PageField,
    /// A template tag or shortcode that names a source file. Only a generator knows which do.
    Reference,
    /// The same, for a tag that takes the path as it is written, with no escapes.
    LiteralReference,
}

impl LinkKind {
    /// A template's tag or a field must name a file, even within one page.
    pub fn is_tag(self) -> bool {
        !matches!(self, Self::Markdown | Self::Href | Self::Wiki)
    }
}

impl Link<'_> {
    /// The title after a Markdown destination, as written and without its quotes.
    pub fn title<'s>(&self, source: &'s str) -> Option<&'s str> {
        if !matches!(self.kind, LinkKind::Markdown | LinkKind::Image) {
            return None;
        }
        let rest = source.get(self.destination.as_ref()?.end..self.span.end)?;
        let rest = rest.trim_start_matches('>').trim_start();
        let quote = rest.chars().next().filter(|c| matches!(c, '"' | '\''))?;
        Some(rest[1..].rsplit_once(quote)?.0)
    }
}
