//! Headings, with the text that site generators make anchors from.

use super::html::{Tag, decoded, without_tags};
use super::{Block, BlockKind, Dialect, HeadingId, Page, PieceKind, attribute_list};
use crate::text::lines::{line_start, lines_from};
use crate::text::{NO_SPAN, Span, span_of};

/// A heading, with the parts of its text from which a site makes its id.
#[derive(Debug, Clone)]
pub struct Heading {
    pub level: u8,
    pub span: Span,
    /// The part of `span` that rewording replaces: no explicit id, comment or empty element.
    pub title: Span,
    pub runs: Vec<(Run, String)>,
    /// The entities in `runs`, which some generators slug as written.
    pub entities: Vec<Entity>,
    /// Set by `{#id}`, or in the site's own way.
    pub id: Option<String>,
    /// Written as `<h2>`.
    pub is_html: bool,
    /// Holds an expression or a template, so its final text is not known.
    pub is_computed: bool,
    /// Its emphasis or link text holds more than plain words.
    pub has_mixed_span: bool,
}

#[derive(Debug, Clone)]
pub struct Entity {
    written: String,
    /// The number of its run, and where its character is in that.
    run: usize,
    shown: Span,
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
            span: NO_SPAN,
            title: NO_SPAN,
            runs: vec![(Run::Prose, text.to_owned())],
            id: None,
            entities: Vec::new(),
            is_html: false,
            is_computed: false,
            has_mixed_span: false,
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

    /// The heading as it reads where each entity becomes the text that `respell` gives, if any.
    pub fn with_entities(&self, respell: fn(&str) -> Option<&str>) -> Self {
        let mut heading = self.clone();
        for entity in std::mem::take(&mut heading.entities).iter().rev() {
            if let Some(text) = respell(&entity.written)
                && let Some((_, run)) = heading.runs.get_mut(entity.run)
                && run.get(entity.shown.clone()).is_some()
            {
                run.replace_range(entity.shown.clone(), text);
            }
        }
        heading
    }

    fn add_piece(&mut self, kind: PieceKind, written: &str) {
        match kind {
            PieceKind::Text => {
                self.is_computed |= written.contains("{{") || written.contains("{%");
                self.push(Run::Prose, written);
            }
            PieceKind::Literal(_) if written.starts_with('&') => {
                let shown = decoded(written).into_owned();
                self.push(Run::Prose, &shown);
                let run = self.runs.len() - 1;
                let end = self.runs[run].1.len();
                self.entities.push(Entity {
                    run,
                    shown: end - shown.len()..end,
                    written: written.to_owned(),
                });
            }
            PieceKind::Literal(c) => self.push(Run::Prose, c.encode_utf8(&mut [0; 4])),
            PieceKind::Code => self.push(Run::Code, code_text(written)),
            PieceKind::Label => {
                let label = written.trim_matches(['[', ']', '<', '>']);
                self.push(Run::Prose, &label.replace(['`', '*'], ""));
            }
            PieceKind::Image => {
                let rest = written.trim_start_matches("![");
                self.push(Run::Alt, rest.split(']').next().unwrap_or(rest));
            }
            PieceKind::Opaque if written.starts_with("[^") => {
                self.push(Run::Marker, written.trim_matches(['[', '^', ']']));
            }
            PieceKind::Opaque => self.is_computed = true,
            PieceKind::Break | PieceKind::Tag | PieceKind::Open(_) | PieceKind::Close(_) => {}
        }
    }

    fn push(&mut self, run: Run, text: &str) {
        match self.runs.last_mut() {
            Some((Run::Prose, last)) if run == Run::Prose => last.push_str(text),
            _ => self.runs.push((run, text.to_owned())),
        }
    }
}

/// The page's headings in order, whether Markdown or HTML.
pub(super) fn all(page: &Page) -> Vec<Heading> {
    let mut headings = Vec::new();
    for block in &page.blocks {
        if let BlockKind::Heading(level) = block.kind {
            headings.push(of_block(page, block, level));
        }
    }
    for (index, tag) in page.tags.iter().enumerate() {
        headings.extend(of_element(page, tag, &page.tags[index + 1..]));
    }
    headings.sort_by_key(|heading| heading.span.start);
    headings
}

fn of_element(page: &Page, opener: &Tag, later_tags: &[Tag]) -> Option<Heading> {
    const MOST_TAGS_INSIDE: usize = 50;
    let &[b'h' | b'H', digit @ b'1'..=b'6'] = opener.name.as_bytes() else {
        return None;
    };
    if opener.closing {
        return None;
    }
    let closer = later_tags
        .iter()
        .take(MOST_TAGS_INSIDE)
        .find(|tag| tag.closing && tag.is(opener.name))?;
    let inside = opener.span.end..closer.span.start;
    let text = without_tags(page.source.get(inside.clone()).unwrap_or_default());
    Some(Heading {
        level: digit - b'0',
        span: opener.span.start..closer.span.end,
        title: title_in(page, inside),
        is_html: true,
        ..Heading::plain(decoded(&text).trim())
    })
}

/// Reads any block as a heading.
pub fn of_block(page: &Page, block: &Block, level: u8) -> Heading {
    let written = &page.source[block.span.clone()];
    let (text, id) = without_id(written, page.dialect);
    let end = block.span.start + text.len();
    let mut heading = Heading {
        level,
        span: block.span.clone(),
        title: title_in(page, block.span.start..end),
        runs: Vec::new(),
        id: id.or_else(|| id_beside(page, block)).map(str::to_owned),
        entities: Vec::new(),
        is_html: false,
        is_computed: false,
        has_mixed_span: has_mixed_span(page, block),
    };
    for piece in page.pieces_of(block) {
        if piece.span.start < end {
            heading.add_piece(
                piece.kind,
                &page.source[piece.span.start..piece.span.end.min(end)],
            );
        }
    }
    heading
}

fn has_mixed_span(page: &Page, block: &Block) -> bool {
    let mut is_in_span = false;
    for piece in page.pieces_of(block) {
        let has_marks =
            || page.source[piece.span.clone()].contains(|c: char| c.is_ascii_punctuation());
        match piece.kind {
            PieceKind::Open(_) if !is_in_span => is_in_span = true,
            PieceKind::Close(_) => is_in_span = false,
            PieceKind::Text if !is_in_span || !has_marks() => {}
            _ if is_in_span => return true,
            _ => {}
        }
    }
    false
}

/// A heading's text up to any id or attribute list at its end, and that id.
fn without_id(written: &str, dialect: Dialect) -> (&str, Option<&str>) {
    let own_form = match dialect.heading_id {
        HeadingId::None => None,
        HeadingId::Brackets => written
            .strip_suffix(']')
            .and_then(|rest| rest.rsplit_once("[#")),
        HeadingId::Colon => written
            .rsplit_once(" :id=")
            .filter(|(_, id)| !id.contains(' ')),
    };
    if let Some((text, id)) = own_form {
        return (text.trim_end_matches([' ', '\\']), Some(id));
    }
    if dialect.attributes
        && let Some(brace) = written.rfind('{')
        && attribute_list::is_one(&written[brace..])
    {
        let id = attribute_list::id(&written[brace..]);
        // To kramdown, an id starts with a letter.
        let is_text =
            dialect.kramdown && id.is_some_and(|id| id.starts_with(|c: char| c.is_ascii_digit()));
        if !is_text {
            return (written[..brace].trim_end_matches([' ', '\\']), id);
        }
    }
    (written, None)
}

/// kramdown's `{: #id }`, on the line after or before a heading.
fn id_beside<'a>(page: &Page<'a>, block: &Block) -> Option<&'a str> {
    if !page.dialect.kramdown || !matches!(block.kind, BlockKind::Heading(_)) {
        return None;
    }
    let is_underline = |line: &str| !line.is_empty() && line.trim_matches(['=', '-']).is_empty();
    let after = lines_from(page.source, block.span.end)
        .skip(1)
        .take(2)
        .map(|(_, line)| line.trim())
        .find(|line| !is_underline(line));
    let own_line = line_start(page.source.as_bytes(), block.span.start);
    let above = page
        .source
        .get(page.frontmatter.end..own_line)
        .unwrap_or_default();
    let mut lines_above = above.lines().rev().map(str::trim);
    // A list directly below other text belongs to that text.
    let before = match (lines_above.next(), lines_above.next()) {
        (line, None | Some("")) => line,
        _ => None,
    };
    after
        .into_iter()
        .chain(before)
        .filter(|line| line.starts_with("{:"))
        .find_map(attribute_list::id)
}

/// `written`, less the spaces, comments and empty elements at its ends.
fn title_in(page: &Page, written: Span) -> Span {
    let text = page.source.get(written.clone()).unwrap_or_default();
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
        .partition_point(|comment| comment.span.start < within.start);
    let comments = page.comments[first..]
        .iter()
        .map(|comment| comment.span.clone());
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
