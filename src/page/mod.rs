//! One parse of a page into facts with byte spans. The only module that reads Markdown.
//!
//! The steps, in order: `frontmatter` splits, `prepass` hides what CommonMark would misread,
//! `markdown` parses, `heading` reads titles, `inline` finds what CommonMark leaves as text, and
//! `brackets` tells citations and undefined labels from the rest.

pub mod addresses;
mod attribute_list;
mod block;
mod brackets;
mod conflict;
pub mod containers;
mod depth;
mod dialect;
mod directives;
mod elements;
pub mod frontmatter;
mod generated;
pub mod heading;
pub mod html;
mod inline;
mod jsx;
mod link;
mod lookalikes;
mod loose_links;
mod markdown;
mod markers;
pub mod mdx;
mod paragraphs;
mod prepass;
pub mod tables;
pub mod template_errors;

#[cfg(test)]
mod fact_tests;
#[cfg(test)]
mod oracle_tests;
#[cfg(test)]
mod span_tests;

use std::borrow::Cow;
use std::sync::OnceLock;

pub use block::{Block, BlockKind, Fence, Inline, Piece, PieceKind};
pub use brackets::{Citation, Definition, Undefined};
pub use dialect::{Dialect, HeadingId, MdxRules, Syntax};
pub use directives::{Comment, Import, Snippet, Tab, Template};
use frontmatter::Frontmatter;
use heading::Heading;
use html::Tag;
pub use link::{Link, LinkKind};

use crate::text::secret::{self, Secret};
use crate::text::{Span, covers};

/// One parse of a page: the facts that rules, sites and the formatter read, each with its span.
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
    pub comments: Vec<Comment<'a>>,
    pub templates: Vec<Template<'a>>,
    pub imports: Vec<Import<'a>>,
    /// The code of MDX `import` and `export` statements, and of `<script>` elements.
    pub modules: Vec<Span>,
    pub snippets: Vec<Snippet<'a>>,
    pub tabs: Vec<Tab<'a>>,
    /// Fenced and indented.
    pub code_blocks: Vec<Span>,
    /// The bodies of template tags such as `highlight`, which are code too.
    template_code: Vec<Span>,
    pub fences: Vec<Fence<'a>>,
    pub tables: Vec<tables::Table>,
    /// The opening line of each fence that never closes.
    pub unclosed_fences: Vec<Span>,
    /// The opening line of each merge conflict.
    pub conflicts: Vec<Span>,
    pub footnotes: Vec<String>,
    /// Of link labels and of footnotes, whose labels start with `^`.
    pub definitions: Vec<Definition>,
    pub undefined_footnotes: Vec<Undefined<'a>>,
    pub undefined_references: Vec<Undefined<'a>>,
    pub citations: Vec<Citation>,
    /// The entries of the page's sources list.
    pub sources: Vec<Citation>,
    /// A heading names sources, and nothing stands under it.
    pub has_empty_sources: bool,
    /// Too many tags or braces never close, so the facts may be wrong.
    pub garbled: bool,
    mdx_layout: mdx::Layout,
    line_index: OnceLock<paragraphs::LineIndex>,
    secrets: OnceLock<Vec<Secret>>,
}

impl<'a> Page<'a> {
    pub fn secrets(&self) -> &[Secret] {
        self.secrets.get_or_init(|| secret::find(self.source))
    }

    /// Fails only past a limit, or where its lines cannot be told apart, with the reason.
    pub fn parse(source: &'a str, dialect: Dialect) -> Result<Self, String> {
        if !source.contains('\n') && source.trim_end().contains('\r') {
            return Err("its lines end in CR alone; save it with LF or CRLF".to_owned());
        }
        let frontmatter = frontmatter::split(source, dialect)?;
        if depth::is_too_deep(source, frontmatter.end) {
            return Err(depth::refusal());
        }
        let mut page = Self {
            source,
            dialect,
            frontmatter,
            conflicts: conflict::find(source),
            ..Self::default()
        };
        let context = markdown::read(&mut page)?;
        page.headings = heading::all(&page);
        let brackets = inline::read(&mut page);
        page.headings
            .retain(|it| !covers(&page.template_code, it.span.start));
        loose_links::record(&mut page);
        brackets.classify(&mut page, &context);
        page.definitions.extend(context.definitions);
        inline::wikilink::doubt_those_before_a_parenthesis(&mut page);
        inline::wikilink::record_those_in_properties(&mut page);
        let generated = generated::blocks(&page.comments);
        for link in &mut page.links {
            link.doubtful |= covers(&generated, link.span.start);
        }
        lookalikes::sort_out(&mut page);
        page.links.sort_by_key(|link| link.span.start);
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
            .flat_map(|piece| outside(piece.span.clone(), &self.protected))
    }

    /// Each run of prose, with its offset.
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

    fn piece_at(&self, at: usize) -> Option<&Piece> {
        self.pieces
            .get(self.pieces.partition_point(|piece| piece.span.end <= at))
            .filter(|piece| piece.span.start <= at)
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

    /// The tags that start in `span`.
    pub fn tags_in(&self, span: &Span) -> &[Tag<'a>] {
        let first = self.tags.partition_point(|tag| tag.span.start < span.start);
        let rest = &self.tags[first..];
        &rest[..rest.partition_point(|tag| tag.span.start < span.end)]
    }

    pub fn is_code(&self, at: usize) -> bool {
        covers(&self.code_blocks, at) || covers(&self.template_code, at)
    }

    pub fn is_in_code_span(&self, at: usize) -> bool {
        self.piece_at(at)
            .is_some_and(|piece| piece.kind == PieceKind::Code)
    }

    /// Whether text that this page does not hold may be spliced into it.
    pub fn includes_text(&self) -> bool {
        !self.snippets.is_empty()
            || self
                .templates
                .iter()
                .any(|template| template.text.contains("include"))
            || self
                .comments
                .iter()
                .any(|comment| comment.text.starts_with("@include"))
    }
}

/// The parts of `span` that none of the sorted, disjoint `holes` covers.
fn outside(span: Span, holes: &[Span]) -> impl Iterator<Item = Span> {
    let Span { mut start, end } = span;
    let mut holes = holes[holes.partition_point(|hole| hole.end <= start)..].iter();
    std::iter::from_fn(move || {
        while start < end {
            let hole = holes.next().cloned().unwrap_or(end..end);
            let run = start..hole.start.min(end);
            start = hole.end;
            if !run.is_empty() {
                return Some(run);
            }
        }
        None
    })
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
