//! A place in a page that names another file or an anchor.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::text::Span;

#[derive(Debug, Clone)]
pub struct Link<'a> {
    pub kind: LinkKind,
    /// What a finding points at.
    pub span: Span,
    /// The bytes that spell `target`, without brackets, quotes, title or alias. For a reference
    /// link they are in its definition. `None` where they cannot be rewritten.
    #[allow(dead_code)]
    pub destination: Option<Span>,
    /// The path, query and fragment, with Markdown's escapes and entities resolved.
    pub target: Cow<'a, str>,
    /// It may never be shown: an unused definition, or a link in a shortcode's body.
    pub doubtful: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum LinkKind {
    Markdown,
    Image,
    /// An `href` attribute.
    Href,
    /// A `src` attribute.
    Source,
    Wiki,
    Import,
    /// A URL in a frontmatter field. Only a generator knows which fields hold one.
    Field,
    /// A template tag or shortcode that names a source file. Only a generator knows which do.
    Reference,
}
