//! What CommonMark leaves as plain text: math, templates, wikilinks, comments and block ids.

mod math;
mod search;
mod templates;
pub mod wikilink;

use search::Search;

use super::brackets::Brackets;
use super::{Link, LinkKind, Page, PieceKind, elements, merged};
use crate::text::{Span, covers};

struct Scan<'p, 'a> {
    page: &'p mut Page<'a>,
    search: Search<'a>,
    /// Holds no links and no prose.
    inert: Vec<Span>,
    /// Shortcode bodies, which may be Markdown or anything else.
    doubtful: Vec<Span>,
    brackets: Brackets,
    /// The end of the block that is being scanned.
    block_end: usize,
    /// The end of the last construct. Nothing before it opens another.
    resume: usize,
}

/// Fills in the page, and returns the brackets that remain.
pub fn read(page: &mut Page) -> Brackets {
    let mut scan = Scan {
        search: Search::new(page.source),
        page,
        inert: Vec::new(),
        doubtful: Vec::new(),
        brackets: Brackets::default(),
        block_end: 0,
        resume: 0,
    };
    for block in 0..scan.page.blocks.len() {
        scan.block(block);
    }
    protect(scan.page, scan.inert, merged(scan.doubtful));
    scan.brackets
}

/// Drops or doubts the links and fences in what turned out to be no Markdown, and shields it from edits.
fn protect(page: &mut Page, mut inert: Vec<Span>, doubtful: Vec<Span>) {
    inert.extend(page.comments.iter().map(|comment| comment.span.clone()));
    let inert = merged(inert);
    let verbatim = merged(elements::verbatim_bodies(page));
    let is_shown = |link: &Link| {
        let at = link.span.start;
        match link.kind {
            // A wikilink is itself inert.
            LinkKind::Wiki => !covers(&doubtful, at) && !covers(&verbatim, at),
            _ => !covers(&inert, at),
        }
    };
    page.links.retain(is_shown);
    page.unclosed_fences
        .retain(|fence| !covers(&inert, fence.start) && !covers(&doubtful, fence.start));
    elements::record_ids_and_links(page, &inert);

    // A note that holds Templater commands is copied elsewhere and filled in.
    let is_command = |span: &Span| page.source[span.start..].starts_with("<%");
    let is_template = page.dialect.vault && inert.iter().any(is_command);
    for link in &mut page.links {
        link.doubtful |= page.garbled || is_template || covers(&doubtful, link.span.start);
    }
    let unwrapped = std::mem::take(&mut page.protected);
    page.protected = merged([verbatim, inert, doubtful, unwrapped].concat());
}

impl Scan<'_, '_> {
    fn block(&mut self, index: usize) {
        let block = &self.page.blocks[index];
        self.block_end = block.span.end;
        let mut line_start = Some(block.span.start);
        for index in block.pieces.clone() {
            let span = self.page.pieces[index].span.clone();
            let kind = self.page.pieces[index].kind;
            match kind {
                PieceKind::Text => self.text(span, line_start),
                PieceKind::Literal(shown) if span.start >= self.resume => self.escape(shown, span),
                _ => {}
            }
            line_start = match (kind, self.page.pieces.get(index + 1)) {
                (PieceKind::Break, Some(next)) => Some(next.span.start),
                _ => None,
            };
        }
    }

    fn skip(&mut self, construct: Span) {
        self.resume = construct.end;
        self.inert.push(construct);
    }

    /// Markdown takes the `\(` and `\[` of LaTeX for escapes.
    fn escape(&mut self, shown: char, span: Span) {
        let math = match (shown, self.page.source[span.end..].chars().next()) {
            ('(' | '[', _) => self.latex(span.start, shown),
            // mdBook doubles the backslash.
            ('\\', Some(opener @ ('(' | '['))) => self.latex(span.end - 1, opener),
            _ => None,
        };
        if let Some(math) = math {
            self.skip(math);
        }
    }

    /// `line_start` is the start of `span`, if that opens a line.
    fn text(&mut self, span: Span, line_start: Option<usize>) {
        if let Some(start) = line_start
            && start >= self.resume
            && let Some(end) = self.environment_end(start).or_else(|| self.snippets(start))
        {
            self.skip(start..end);
        }
        let source = self.page.source;
        if self.page.dialect.vault
            && let Some(id) = block_id(source[span.clone()].trim_end())
        {
            self.page.ids.push(id.into());
        }
        let mut from = span.start.max(self.resume);
        while let Some(at) = self.search.opener(from)
            && at < span.end
        {
            from = at + 1;
            if let Some(end) = self.construct_end(at) {
                self.skip(construct_start(source, at)..end);
                from = end;
            } else if source[at..].starts_with('[') && !source[at..].starts_with("[[") {
                self.brackets.note(source, at..self.block_end, line_start);
            }
        }
    }

    /// Records the construct that opens at `at`, if one does, and returns where it ends.
    fn construct_end(&mut self, at: usize) -> Option<usize> {
        let source = self.page.source;
        match &source.as_bytes()[at..] {
            [b'$', b'$', ..] => self.display_math_end(at),
            [b'$', ..] => self.math_end(at),
            [b'{', ..] => self.braces(at),
            [b'%', b'%', ..] if self.page.dialect.vault => {
                let closer = self.search.closer("%%", at + 2);
                Some(closer.map_or(source.len(), |closer| closer + 2))
            }
            [b'%', ..] if source[..at].ends_with('<') => Some(self.search.closer("%>", at)? + 2),
            [b'[', b'[', ..] => self.wikilink(at),
            _ => None,
        }
    }

    fn closer_in_block(&mut self, closer: &'static str, from: usize) -> Option<usize> {
        let at = self.search.closer(closer, from)?;
        (at < self.block_end).then_some(at)
    }
}

/// `<%`, `![[` and `${` are found by their second character.
fn construct_start(source: &str, found_at: usize) -> usize {
    match source.as_bytes()[..=found_at] {
        [.., b'<', b'%'] | [.., b'!', b'['] | [.., b'$', b'{'] => found_at - 1,
        _ => found_at,
    }
}

/// The `^id` that ends a line.
fn block_id(text: &str) -> Option<&str> {
    let before = text
        .trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '-')
        .strip_suffix('^')?;
    Some(&text[before.len()..]).filter(|id| id.len() > 1)
}
