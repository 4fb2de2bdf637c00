//! One parse of a page into facts with byte spans. The only module that reads Markdown.
//!
//! The steps, in order: `frontmatter` splits, `prepass` hides what CommonMark would misread,
//! `markdown` parses, `inline` finds what CommonMark leaves as text, and `heading` reads titles.

mod brackets;
mod conflict;
mod depth;
mod destination;
pub mod frontmatter;
pub mod heading;
pub mod html;
mod inline;
mod jsx;
mod markdown;
mod prepass;

#[cfg(test)]
mod oracle_tests;

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::limits;
use crate::text::lines::{line_start, lines_from};
use crate::text::{Span, covers};
pub use brackets::Citation;
use frontmatter::Frontmatter;
use heading::Heading;
use html::Tag;

/// What a site adds to CommonMark and GFM.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Dialect {
    pub syntax: Syntax,
    /// `{#id}` names a heading or block.
    pub attributes: bool,
    pub definition_lists: bool,
    /// `{{< name >}}` may have a body, and frontmatter may be JSON.
    pub shortcodes: bool,
    /// `%%` opens a comment, and `^id` names a block.
    pub vault: bool,
    /// The site supplies definitions for link labels and footnotes that a page does not have.
    pub shared_definitions: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Syntax {
    #[default]
    CommonMark,
    Mdx,
    /// A `.md` file that the site reads as MDX. Indented code outside components stays code.
    MdxInMarkdown,
    /// Indented admonitions and tabs hold Markdown.
    PythonMarkdown,
}

impl Syntax {
    pub fn has_jsx(self) -> bool {
        matches!(self, Self::Mdx | Self::MdxInMarkdown)
    }
}

/// A paragraph, heading, table cell or the text of a tight list item.
#[derive(Debug, Clone)]
pub struct Block {
    pub kind: BlockKind,
    /// From the first piece to the last.
    pub span: Span,
    pub pieces: Range<usize>,
    /// A hash of the quotes, lists and tables that open and close before it.
    pub nesting: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum BlockKind {
    Paragraph,
    Heading(u8),
    Cell,
    Term,
}

#[derive(Debug, Clone)]
pub struct Piece {
    pub kind: PieceKind,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum PieceKind {
    /// Shown exactly as the source has it.
    Text,
    /// An entity or an escape, and the character that it shows.
    Literal(char),
    Code,
    Image,
    /// Shown, but never edited: an autolink, or a link whose text is its label.
    Label,
    /// An expression or a footnote marker.
    Opaque,
    /// An HTML or JSX tag, or a comment.
    Tag,
    Open(Inline),
    Close(Inline),
    Break,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Inline {
    Emphasis,
    Strong,
    Strike,
    Link,
}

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
}

/// A footnote marker or reference link whose label has no definition.
#[derive(Debug, Clone)]
pub struct Undefined<'a> {
    pub span: Span,
    pub label: &'a str,
    pub nearest: Option<String>,
    pub certain: bool,
}

#[derive(Debug, Default)]
pub struct Page<'a> {
    pub source: &'a str,
    pub dialect: Dialect,
    pub frontmatter: Frontmatter,
    pub blocks: Vec<Block>,
    pub pieces: Vec<Piece>,
    /// Sorted, disjoint parts of the pieces that are no prose: math, templates, wikilinks, `<code>` bodies.
    pub protected: Vec<Span>,
    pub headings: Vec<Heading>,
    pub links: Vec<Link<'a>>,
    pub tags: Vec<Tag<'a>>,
    /// Explicit ids, from HTML, `{#id}` and `^id`.
    pub ids: Vec<Cow<'a, str>>,
    /// HTML and MDX comments, with the text inside them.
    pub comments: Vec<(Span, &'a str)>,
    /// What is inside each `{{…}}` and `{%…%}`.
    pub templates: Vec<&'a str>,
    /// Each import's names, and the module that they come from.
    pub imports: Vec<(&'a str, &'a str)>,
    /// The files that `--8<--` includes.
    pub snippets: Vec<&'a str>,
    /// The offset and title of each `=== "tab"`.
    pub tabs: Vec<(usize, &'a str)>,
    pub code_blocks: Vec<Span>,
    /// The opening line of each fence that never closes.
    pub unclosed_fences: Vec<Span>,
    /// The opening line of each merge conflict.
    pub conflicts: Vec<Span>,
    pub footnotes: Vec<String>,
    pub undefined_footnotes: Vec<Undefined<'a>>,
    pub undefined_references: Vec<Undefined<'a>>,
    pub citations: Vec<Citation>,
    /// The entries of the page's sources list.
    pub sources: Vec<Citation>,
    /// Too many tags or braces never close, so the facts may be wrong.
    pub garbled: bool,
}

impl<'a> Page<'a> {
    /// Fails only past a limit, or where its lines cannot be told apart, with the reason.
    pub fn parse(source: &'a str, dialect: Dialect) -> Result<Self, String> {
        if !source.contains('\n') && source.trim_end().contains('\r') {
            return Err("its lines end in CR alone; save it with LF or CRLF".to_owned());
        }
        let frontmatter = frontmatter::split(source, dialect.shortcodes)?;
        if depth::is_too_deep(source, frontmatter.end) {
            return Err(format!(
                "quotes or lists are nested more than {} levels deep",
                limits::MARKDOWN_DEPTH
            ));
        }
        let mut page = Self {
            source,
            dialect,
            frontmatter,
            conflicts: conflict::find(source),
            ..Self::default()
        };
        let leftovers = markdown::read(&mut page);
        heading::read(&mut page);
        inline::read(&mut page, leftovers);
        Ok(page)
    }

    pub fn pieces_of(&self, block: &Block) -> &[Piece] {
        &self.pieces[block.pieces.clone()]
    }

    /// The runs of a block that a reader sees as ordinary words.
    pub fn prose<'s>(&'s self, block: &Block) -> impl Iterator<Item = Span> + use<'s, 'a> {
        self.pieces_of(block)
            .iter()
            .filter(|piece| piece.kind == PieceKind::Text)
            .flat_map(|piece| {
                let Span { mut start, end } = piece.span;
                let first = self.protected.partition_point(|span| span.end <= start);
                let holes = self.protected[first..]
                    .iter()
                    .take_while(move |span| span.start < end)
                    .cloned();
                let runs = holes
                    .chain(std::iter::once(end..end))
                    .map(move |hole| std::mem::replace(&mut start, hole.end)..hole.start);
                runs.filter(|run| run.start < run.end)
            })
    }

    pub fn all_prose(&self) -> impl Iterator<Item = (usize, &'a str)> {
        self.blocks
            .iter()
            .flat_map(|block| self.prose(block))
            .map(|run| (run.start, &self.source[run]))
    }

    pub fn block_at(&self, at: usize) -> Option<&Block> {
        self.blocks
            .get(self.blocks.partition_point(|block| block.span.end <= at))
            .filter(|block| block.span.start <= at)
    }

    pub fn is_prose(&self, block: &Block, span: Span) -> bool {
        let pieces = self.pieces_of(block);
        let piece = pieces.get(pieces.partition_point(|piece| piece.span.end <= span.start));
        piece.is_some_and(|piece| {
            piece.kind == PieceKind::Text
                && piece.span.start <= span.start
                && span.end <= piece.span.end
        }) && !covers(&self.protected, span.start)
    }

    /// What a comment speaks about: the text from its own line to the next blank line that is outside code.
    pub fn block_after(&self, comment: &Span) -> Span {
        const MOST_LINES: usize = 2000;
        let start = line_start(self.source.as_bytes(), comment.start);
        let is_blank = |text: &str| text.trim_matches([' ', '\t', '>']).is_empty();
        let mut has_text = !is_blank(&self.source[start..comment.start]);
        for (at, line) in lines_from(self.source, comment.end).take(MOST_LINES) {
            if is_blank(line) && has_text && !self.is_code(at) {
                return start..at;
            }
            has_text |= !is_blank(line) && !line.contains("kbcheck-ignore");
        }
        start
            ..lines_from(self.source, comment.end)
                .nth(MOST_LINES)
                .map_or(self.source.len(), |(at, _)| at)
    }

    /// The tags that start in `span`.
    pub fn tags_in(&self, span: &Span) -> &[Tag<'a>] {
        let first = self.tags.partition_point(|tag| tag.span.start < span.start);
        let rest = &self.tags[first..];
        &rest[..rest.partition_point(|tag| tag.span.start < span.end)]
    }

    pub fn is_code(&self, at: usize) -> bool {
        covers(&self.code_blocks, at)
    }

    /// Whether text that this page does not hold may be spliced into it.
    pub fn includes_text(&self) -> bool {
        !self.snippets.is_empty()
            || self
                .templates
                .iter()
                .any(|template| template.contains("include"))
            || self
                .comments
                .iter()
                .any(|(_, text)| text.starts_with("@include"))
    }
}

/// Sorts spans, and joins those that overlap.
pub fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    spans
}
