//! Headings, with the text that site generators make anchors from.

use super::html::{decoded, without_tags};
use super::{Block, BlockKind, Page, PieceKind};
use crate::text::{Span, span_of};

#[derive(Debug, Clone)]
pub struct Heading {
    pub level: u8,
    pub span: Span,
    /// The part of `span` that rewording replaces: no explicit id, comment or empty element.
    #[allow(dead_code)]
    pub title: Span,
    pub runs: Vec<(Run, String)>,
    /// Set by `{#id}`.
    pub id: Option<String>,
    /// Written as `<h2>`.
    pub is_html: bool,
    /// Holds an expression or a template, so its final text is not known.
    pub is_computed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Run {
    Prose,
    Code,
    /// An image's description.
    Alt,
    /// A footnote marker, without its brackets.
    Marker,
}

impl Heading {
    pub fn plain(text: &str) -> Self {
        Self {
            level: 2,
            span: 0..0,
            title: 0..0,
            runs: vec![(Run::Prose, text.to_owned())],
            id: None,
            is_html: false,
            is_computed: false,
        }
    }

    /// The words that a reader sees.
    pub fn text(&self) -> String {
        self.text_with(str::to_owned)
    }

    /// The same, with `typeset` applied to all but code.
    pub fn text_with(&self, typeset: impl Fn(&str) -> String) -> String {
        let shown = self.runs.iter().filter_map(|(run, text)| match run {
            Run::Prose => Some(typeset(text)),
            Run::Code => Some(text.clone()),
            Run::Alt | Run::Marker => None,
        });
        shown.reduce(|all, next| all + &next).unwrap_or_default()
    }

    fn push(&mut self, run: Run, text: &str) {
        match self.runs.last_mut() {
            Some((Run::Prose, last)) if run == Run::Prose => last.push_str(text),
            _ => self.runs.push((run, text.to_owned())),
        }
    }
}

pub(super) fn read(page: &mut Page) {
    let from_markdown = page.blocks.iter().filter_map(|block| match block.kind {
        BlockKind::Heading(level) => Some(of_block(page, block, level)),
        _ => None,
    });
    let mut headings: Vec<Heading> = from_markdown.collect();
    for (index, tag) in page.tags.iter().enumerate() {
        let (&[b'h' | b'H', digit @ b'1'..=b'6'], false) = (tag.name.as_bytes(), tag.closing)
        else {
            continue;
        };
        let Some(closer) = page.tags[index + 1..]
            .iter()
            .take(50)
            .find(|other| other.closing && other.is(tag.name))
        else {
            continue;
        };
        let text = without_tags(
            page.source
                .get(tag.span.end..closer.span.start)
                .unwrap_or_default(),
        );
        let span = tag.span.start..closer.span.end;
        headings.push(Heading {
            level: digit - b'0',
            span,
            title: title_in(page, tag.span.end..closer.span.start),
            is_html: true,
            ..Heading::plain(decoded(&text).trim())
        });
    }
    headings.sort_by_key(|heading| heading.span.start);
    page.headings = headings;
}

/// Reads any block as a heading.
pub fn of_block(page: &Page, block: &Block, level: u8) -> Heading {
    let written = &page.source[block.span.clone()];
    let attributes = written
        .rfind('{')
        .filter(|&at| page.dialect.attributes && is_attribute_list(&written[at..]));
    let end = attributes.map_or(block.span.end, |at| {
        block.span.start + written[..at].trim_end_matches([' ', '\\']).len()
    });
    let mut heading = Heading {
        level,
        span: block.span.clone(),
        title: title_in(page, block.span.start..end),
        runs: Vec::new(),
        id: attributes
            .and_then(|at| attribute_id(&written[at..]))
            .map(str::to_owned),
        is_html: false,
        is_computed: false,
    };
    for piece in page
        .pieces_of(block)
        .iter()
        .take_while(|piece| piece.span.start < end)
    {
        let text = &page.source[piece.span.start..piece.span.end.min(end)];
        match piece.kind {
            PieceKind::Text => {
                heading.is_computed |= text.contains("{{") || text.contains("{%");
                heading.push(Run::Prose, text);
            }
            PieceKind::Literal(c) => heading.push(Run::Prose, c.encode_utf8(&mut [0; 4])),
            PieceKind::Code => heading.push(Run::Code, code_text(text)),
            PieceKind::Label => heading.push(
                Run::Prose,
                &text
                    .trim_matches(['[', ']', '<', '>'])
                    .replace(['`', '*'], ""),
            ),
            PieceKind::Image => heading.push(
                Run::Alt,
                text.trim_start_matches("![")
                    .split(']')
                    .next()
                    .unwrap_or_default(),
            ),
            PieceKind::Opaque if text.starts_with("[^") => {
                heading.push(Run::Marker, text.trim_matches(['[', '^', ']']))
            }
            PieceKind::Opaque => heading.is_computed = true,
            PieceKind::Break | PieceKind::Tag | PieceKind::Open(_) | PieceKind::Close(_) => {}
        }
    }
    heading
}

/// `written`, less the spaces, comments and empty elements at its ends.
fn title_in(page: &Page, written: Span) -> Span {
    let text = page.source.get(written.clone()).unwrap_or_default();
    if !text.contains(['<', '{']) {
        return span_of(page.source, text.trim()).unwrap_or(written);
    }
    let wordless = wordless_parts(page, &written);
    let mut title = span_of(page.source, text.trim()).unwrap_or(written);
    for part in &wordless {
        if part.start == title.start && part.end <= title.end {
            title.start = title.end - page.source[part.end..title.end].trim_start().len();
        }
    }
    for part in wordless.iter().rev() {
        if part.end == title.end && part.start >= title.start {
            title.end = title.start + page.source[title.start..part.start].trim_end().len();
        }
    }
    title
}

/// The comments and empty elements that start in `within`, in order.
fn wordless_parts(page: &Page, within: &Span) -> Vec<Span> {
    let first = page
        .comments
        .partition_point(|(span, _)| span.start < within.start);
    let comments = page.comments[first..].iter().map(|(span, _)| span.clone());
    let mut parts: Vec<Span> = comments
        .take_while(|span| span.start < within.end)
        .collect();
    let tags = page.tags_in(within);
    for (index, tag) in tags.iter().enumerate() {
        if tag.self_closing {
            parts.push(tag.span.clone());
        } else if let Some(next) = tags.get(index + 1)
            && !tag.closing
            && next.closing
            && next.span.start == tag.span.end
        {
            parts.push(tag.span.start..next.span.end);
        }
    }
    parts.sort_by_key(|span| span.start);
    parts
}

fn code_text(written: &str) -> &str {
    let text = written.trim_matches('`');
    text.strip_prefix(' ')
        .and_then(|text| text.strip_suffix(' '))
        .unwrap_or(text)
}

fn attribute_words(list: &str) -> Option<&str> {
    let inside = list
        .strip_prefix('{')?
        .strip_suffix('}')?
        .trim_end_matches('\\')
        .trim();
    Some(
        inside
            .strip_prefix("/*")
            .and_then(|rest| rest.strip_suffix("*/"))
            .unwrap_or(inside)
            .trim_start_matches(':')
            .trim(),
    )
}

/// `{#id}`, `{: .class }` or `{ key=value }`, as opposed to the `{id}` of `/users/{id}`.
fn is_attribute_list(list: &str) -> bool {
    attribute_words(list).is_some_and(|words| {
        words.starts_with(['#', '.']) && !words.starts_with("..")
            || words
                .split(' ')
                .next()
                .is_some_and(|word| word.contains('='))
    })
}

/// The id that an attribute list sets.
pub(super) fn attribute_id(list: &str) -> Option<&str> {
    let words = attribute_words(list)?.split_whitespace();
    let mut ids = words.filter_map(|word| {
        word.strip_prefix('#')
            .or_else(|| Some(word.strip_prefix("id=")?.trim_matches(['"', '\''])))
    });
    ids.next().filter(|id| !id.is_empty())
}
