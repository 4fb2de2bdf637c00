//! Turns the CommonMark parser's events into blocks, pieces and links.

use std::borrow::Cow;
use std::cell::RefCell;

use memchr::memmem;
use pulldown_cmark::{
    BrokenLink, CodeBlockKind, CowStr, Event, LinkType, Options, Parser, Tag as Start,
    TagEnd as End,
};
use rustc_hash::FxHashMap;

use super::destination;
use super::html::Tag;
use super::jsx::{self, Scanner};
use super::prepass::{self, Hidden, Mask};
use super::{Block, BlockKind, Inline, Link, LinkKind, Page, Piece, PieceKind, Syntax};
use crate::text::Span;
use crate::text::lines::{line_end, lines_from};

/// What the later steps need from the parser, and nobody after them.
#[derive(Default)]
pub struct Leftovers {
    /// Each `[text][label]` with no definition.
    pub unresolved: Vec<Span>,
    /// Each definition's label and span.
    pub definitions: Vec<(String, Span)>,
    /// The number and span of each item of an outermost ordered list.
    pub numbered_items: Vec<(u64, Span)>,
    /// Fences that the site unwraps. They hold links and headings, and are not formatted.
    pub unwrapped: Vec<Span>,
}

struct Reader<'p, 'a> {
    page: &'p mut Page<'a>,
    leftovers: Leftovers,
    scanner: Scanner,
    /// The masks that no text has reached yet.
    masks: std::iter::Peekable<std::vec::IntoIter<(Span, PieceKind)>>,
    kind: BlockKind,
    nesting: u64,
    /// Inside this many images or labels, whose events make no pieces.
    muted: usize,
    /// The next number of each open list.
    lists: Vec<Option<u64>>,
    /// The labels that links use, and whether an image does.
    used: FxHashMap<String, bool>,
    /// In a code block: whether it is fenced, and where its text has ended so far.
    code: Option<(bool, usize)>,
    /// For each open link or image, its place in `Page::links` if it is written inline.
    open_links: Vec<Option<usize>>,
    /// Where the last event's text ended.
    read_to: usize,
}

pub fn read(page: &mut Page) -> Leftovers {
    let (source, body) = (page.source, page.frontmatter.end);
    let view;
    let mut unwrapped = Vec::new();
    let (text, masks) = if page.dialect.syntax == Syntax::CommonMark {
        (&source[body..], Vec::new())
    } else {
        view = prepass::view(source, body, page.dialect.syntax);
        (page.garbled, unwrapped) = (view.garbled, view.unwrapped);
        let text = simdutf8::basic::from_utf8(&view.bytes[body..]).expect("a view stays UTF-8");
        (
            text,
            view.masks
                .into_iter()
                .map(|mask| record_mask(page, mask))
                .collect(),
        )
    };
    let mut options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS;
    options.set(
        Options::ENABLE_DEFINITION_LIST,
        page.dialect.definition_lists,
    );
    let in_source = |span: Span| span.start + body..span.end + body;
    let unresolved = RefCell::new(Vec::new());
    let on_unresolved = |link: BrokenLink| {
        if link.link_type == LinkType::Reference {
            unresolved.borrow_mut().push(in_source(link.span));
        }
        None::<(CowStr, CowStr)>
    };
    let mut events = Parser::new_with_broken_link_callback(text, options, Some(on_unresolved))
        .into_offset_iter();
    page.pieces.reserve(text.len() / 32);
    page.blocks.reserve(text.len() / 80);
    let mut reader = Reader {
        page,
        leftovers: Leftovers::default(),
        scanner: Scanner::for_text_of(source.len()),
        masks: masks.into_iter().peekable(),
        kind: BlockKind::Paragraph,
        nesting: 0,
        muted: 0,
        lists: Vec::new(),
        used: FxHashMap::default(),
        code: None,
        open_links: Vec::new(),
        read_to: 0,
    };
    for (event, span) in events.by_ref() {
        let is_verbatim = matches!(&event, Event::Text(shown) if text.get(span.clone()).is_some_and(|written| std::ptr::eq(written, &**shown) || *written == **shown));
        reader.event(event, in_source(span), is_verbatim);
    }
    reader.end_block();
    for (label, definition) in events.reference_definitions().iter() {
        reader.definition(label, &definition.dest, in_source(definition.span.clone()));
    }
    if reader.page.dialect.syntax == Syntax::PythonMarkdown
        && !reader.page.unclosed_fences.is_empty()
    {
        let paired = fences_paired_by_line(source);
        reader
            .page
            .unclosed_fences
            .retain(|opener| paired.binary_search(&opener.end).is_err());
    }
    reader.page.garbled |= reader.scanner.is_spent();
    reader.page.tags.sort_by_key(|tag| tag.span.start);
    reader.page.comments.sort_by_key(|(span, _)| span.start);
    reader
        .leftovers
        .definitions
        .sort_by_key(|(_, span)| span.start);
    Leftovers {
        unresolved: unresolved.take(),
        unwrapped,
        ..reader.leftovers
    }
}

/// The ends of the lines that open or close a fence for Python-Markdown. It pairs fences before it reads
/// lists and footnotes, so only their indentation counts.
fn fences_paired_by_line(source: &str) -> Vec<usize> {
    let (mut paired, mut open) = (Vec::new(), None::<(usize, &str, &str)>);
    for (at, line) in lines_from(source, 0).filter(|(_, line)| !line.trim().is_empty()) {
        let (indent, text) = line.split_at(line.len() - line.trim_start().len());
        let marks = &text[..text.len() - text.trim_start_matches(['`', '~']).len()];
        let end = line_end(source.as_bytes(), at);
        open = match open.filter(|(_, outer, _)| indent.starts_with(outer)) {
            Some((opener, outer, fence)) if indent == outer && text.trim_end() == fence => {
                paired.extend([opener, end]);
                None
            }
            None if marks.len() >= 3 => Some((end, indent, marks)),
            still_open => still_open,
        };
    }
    paired
}

/// Keeps the facts that a mask hides, and returns the piece that it makes inside a paragraph.
fn record_mask<'a>(page: &mut Page<'a>, Mask { span, hides }: Mask<'a>) -> (Span, PieceKind) {
    let text = &page.source[span.clone()];
    let kind = if matches!(hides, Hidden::Expression) {
        PieceKind::Opaque
    } else {
        PieceKind::Tag
    };
    match hides {
        Hidden::Tag(tag) => page.tags.push(tag),
        Hidden::Comment => record_comment(page, span.clone()),
        Hidden::Admonition if text.starts_with('=') => page
            .tabs
            .extend(text.split('"').nth(1).map(|title| (span.start, title))),
        Hidden::Admonition => {}
        Hidden::Expression | Hidden::Module => {
            let ids = text
                .split(" id=")
                .skip(1)
                .filter_map(|rest| rest.strip_prefix(['"', '\''])?.split(['"', '\'']).next());
            page.ids.extend(ids.map(Cow::from));
            page.ids.extend(
                super::heading::attribute_id(text)
                    .filter(|_| page.dialect.attributes)
                    .map(Cow::from),
            );
            if matches!(hides, Hidden::Module) {
                record_imports(page, span.clone(), true);
            }
        }
    }
    (span, kind)
}

fn record_imports(page: &mut Page, code: Span, as_links: bool) {
    for (names, at, module) in jsx::imports(&page.source[code.clone()]) {
        page.imports.push((names, module));
        let span = code.start + at..code.start + at + module.len();
        page.links.extend(as_links.then(|| Link {
            kind: LinkKind::Import,
            destination: Some(span.clone()),
            span,
            target: module.into(),
            doubtful: false,
        }));
    }
}

fn record_comment(page: &mut Page, span: Span) {
    let text = &page.source[span.clone()];
    let inside = match text.strip_prefix("<!--") {
        Some(rest) => rest.strip_suffix("-->").unwrap_or(rest),
        None => text
            .trim_matches(['{', '}'])
            .trim()
            .trim_matches(['/', '*']),
    };
    page.comments.push((span, inside.trim()));
}

impl Reader<'_, '_> {
    fn event(&mut self, event: Event, span: Span, is_verbatim: bool) {
        if matches!(event, Event::End(End::Link | End::Image))
            && let Some(Some(index)) = self.open_links.pop()
        {
            let link = &mut self.page.links[index];
            link.destination =
                destination::of_inline_link(self.page.source, self.read_to..span.end, &link.target);
        }
        self.read_to = match event {
            Event::Start(_) => span.start,
            _ => span.end,
        };
        match event {
            Event::Text(_) if self.code.is_some() => {
                self.code = self.code.map(|(fenced, _)| (fenced, span.end))
            }
            Event::Text(_) if is_verbatim => self.text(span),
            Event::Text(shown) => self.piece(
                PieceKind::Literal(shown.chars().next().unwrap_or(' ')),
                span,
            ),
            Event::Code(_) => self.piece(PieceKind::Code, span),
            Event::FootnoteReference(_) => self.piece(PieceKind::Opaque, span),
            Event::SoftBreak | Event::HardBreak => self.piece(PieceKind::Break, span),
            Event::InlineHtml(_) => {
                self.html(span.clone());
                self.piece(PieceKind::Tag, span);
            }
            Event::Start(start) => self.start(start, span),
            Event::End(end) => self.end(end, span),
            Event::Rule => self.boundary("rule"),
            Event::TaskListMarker(_) => self.nest("task"),
            Event::Html(_) | Event::InlineMath(_) | Event::DisplayMath(_) => {}
        }
    }

    fn start(&mut self, start: Start, span: Span) {
        let delimiter = |width: usize| span.start..span.start + width;
        match start {
            Start::Emphasis => self.piece(PieceKind::Open(Inline::Emphasis), delimiter(1)),
            Start::Strong => self.piece(PieceKind::Open(Inline::Strong), delimiter(2)),
            Start::Strikethrough => {
                let width = 1 + usize::from(self.page.source[span.start..].starts_with("~~"));
                self.piece(PieceKind::Open(Inline::Strike), delimiter(width));
            }
            Start::Link {
                link_type,
                dest_url,
                id,
                ..
            } => {
                self.link(LinkKind::Markdown, link_type, dest_url, &id, span.clone());
                if self.muted == 0 && matches!(link_type, LinkType::Inline | LinkType::Reference) {
                    self.piece(PieceKind::Open(Inline::Link), delimiter(1));
                } else {
                    self.piece(PieceKind::Label, span);
                    self.muted += 1;
                }
            }
            Start::Image {
                link_type,
                dest_url,
                id,
                ..
            } => {
                self.link(LinkKind::Image, link_type, dest_url, &id, span.clone());
                self.piece(PieceKind::Image, span);
                self.muted += 1;
            }
            Start::Paragraph => self.boundary("paragraph"),
            Start::Heading { level, .. } => self.open_block(BlockKind::Heading(level as u8)),
            Start::TableCell => self.open_block(BlockKind::Cell),
            Start::DefinitionListTitle => self.open_block(BlockKind::Term),
            Start::CodeBlock(kind) => {
                self.boundary("code");
                self.code = Some((matches!(kind, CodeBlockKind::Fenced(_)), span.start));
            }
            Start::HtmlBlock => {
                self.boundary("html");
                self.html(span);
            }
            Start::List(first) => {
                self.boundary("list");
                self.lists.push(first);
            }
            Start::Item => {
                self.boundary("item");
                if let [Some(number)] = self.lists.as_mut_slice() {
                    self.leftovers
                        .numbered_items
                        .push((std::mem::replace(number, *number + 1), span));
                }
            }
            Start::FootnoteDefinition(label) => {
                self.boundary("footnote");
                self.page.footnotes.push(label.into_string());
            }
            Start::BlockQuote(_) => self.boundary("quote"),
            _ => self.boundary("other"),
        }
    }

    fn end(&mut self, end: End, span: Span) {
        let inline = match end {
            End::Image | End::Link if self.muted > 0 => return self.muted -= 1,
            End::Emphasis => Inline::Emphasis,
            End::Strong => Inline::Strong,
            End::Strikethrough => Inline::Strike,
            End::Link => Inline::Link,
            _ => {
                match end {
                    End::CodeBlock => self.code_block(span),
                    End::List(_) => drop(self.lists.pop()),
                    _ => {}
                }
                return self.boundary("end");
            }
        };
        let start = self
            .page
            .pieces
            .last()
            .map_or(span.end, |last| last.span.end.min(span.end));
        self.piece(PieceKind::Close(inline), start..span.end);
    }

    fn open_block(&mut self, kind: BlockKind) {
        self.boundary("block");
        self.kind = kind;
    }

    fn boundary(&mut self, name: &str) {
        self.end_block();
        self.nest(name);
    }

    fn nest(&mut self, name: &str) {
        self.nesting = self.nesting.wrapping_mul(0x9e37_79b9_7f4a_7c15)
            ^ name
                .bytes()
                .take(2)
                .fold(0, |code, byte| code << 8 | u64::from(byte));
    }

    fn end_block(&mut self) {
        let kind = std::mem::replace(&mut self.kind, BlockKind::Paragraph);
        let pieces =
            self.page.blocks.last().map_or(0, |block| block.pieces.end)..self.page.pieces.len();
        if !pieces.is_empty() {
            let span = self.page.pieces[pieces.start].span.start
                ..self.page.pieces[pieces.end - 1].span.end;
            self.page.blocks.push(Block {
                kind,
                span,
                pieces,
                nesting: std::mem::take(&mut self.nesting),
            });
        }
    }

    fn piece(&mut self, kind: PieceKind, span: Span) {
        if self.muted > 0 {
            return;
        }
        let source = self.page.source;
        let in_block =
            self.page.pieces.len() > self.page.blocks.last().map_or(0, |block| block.pieces.end);
        let last = self.page.pieces.last_mut();
        let start = source.ceil_char_boundary(
            span.start
                .max(last.as_ref().map_or(0, |last| last.span.end)),
        );
        let end = source.ceil_char_boundary(span.end).max(start);
        match last {
            Some(last)
                if in_block
                    && kind == PieceKind::Text
                    && last.kind == kind
                    && last.span.end == start =>
            {
                last.span.end = end
            }
            _ if start == end && kind == PieceKind::Text => {}
            _ => self.page.pieces.push(Piece {
                kind,
                span: start..end,
            }),
        }
    }

    /// Text as the parser saw it, which may open with an escaped character and hold masks.
    fn text(&mut self, Span { mut start, end }: Span) {
        let bytes = self.page.source.as_bytes();
        let after_gap = self
            .page
            .pieces
            .last()
            .is_none_or(|last| last.span.end < start);
        if after_gap
            && start > 0
            && start < end
            && bytes[start - 1] == b'\\'
            && bytes[start].is_ascii_punctuation()
        {
            self.piece(
                PieceKind::Literal(char::from(bytes[start])),
                start - 1..start + 1,
            );
            start += 1;
        }
        while let Some((mask, kind)) = self.masks.next_if(|(mask, _)| mask.start < end) {
            if mask.end > start {
                self.piece(PieceKind::Text, start..mask.start);
                start = mask.end;
                self.piece(kind, mask);
            }
        }
        self.piece(PieceKind::Text, start..end);
    }

    fn link(
        &mut self,
        kind: LinkKind,
        link_type: LinkType,
        target: CowStr,
        label: &str,
        span: Span,
    ) {
        self.open_links
            .push((link_type == LinkType::Inline).then_some(self.page.links.len()));
        match link_type {
            LinkType::Inline => {
                let written = &self.page.source[span.clone()];
                let tail = written
                    .len()
                    .checked_sub(target.len() + 1)
                    .and_then(|at| written.get(at..written.len() - 1));
                let target = tail
                    .filter(|tail| **tail == *target)
                    .map_or_else(|| target.into_string().into(), Cow::from);
                self.page.links.push(Link {
                    kind,
                    span,
                    destination: None,
                    target,
                    doubtful: false,
                });
            }
            LinkType::Autolink | LinkType::Email => {}
            _ => *self.used.entry(label.to_lowercase()).or_default() |= kind == LinkKind::Image,
        }
    }

    fn definition(&mut self, label: &str, target: &str, span: Span) {
        let used = self.used.get(&label.to_lowercase());
        let kind = if used == Some(&true) {
            LinkKind::Image
        } else {
            LinkKind::Markdown
        };
        // Without a use, a lone word is as likely a note to the author as a path.
        if used.is_some() || target.contains(['/', '.', '#']) {
            self.page.links.push(Link {
                kind,
                span: span.clone(),
                destination: destination::of_definition(self.page.source, span.clone(), target),
                target: target.to_owned().into(),
                doubtful: used.is_none(),
            });
        }
        self.leftovers.definitions.push((label.to_owned(), span));
    }

    fn code_block(&mut self, span: Span) {
        let Some((fenced, text_end)) = self.code.take() else {
            return;
        };
        let bytes = self.page.source.as_bytes();
        let opener = span.start..line_end(bytes, span.start);
        let after_text = bytes
            .get(text_end.max(opener.end)..span.end)
            .unwrap_or_default();
        let attributes = self.page.source[opener.clone()].trim_end();
        let attributes = attributes
            .find('{')
            .filter(|_| fenced && self.page.dialect.attributes)
            .map(|start| &attributes[start..]);
        self.page.ids.extend(
            attributes
                .and_then(super::heading::attribute_id)
                .map(Cow::from),
        );
        if fenced && !after_text.iter().any(|byte| matches!(byte, b'`' | b'~')) {
            self.page.unclosed_fences.push(opener);
        }
        self.page.code_blocks.push(span);
    }

    /// Finds the tags and comments in raw HTML.
    fn html(&mut self, span: Span) {
        let source = &self.page.source[..self.page.source.ceil_char_boundary(span.end)];
        let bytes = source.as_bytes();
        let find = |from: usize, needle: &str| {
            memmem::find(&bytes[from..], needle.as_bytes()).map(|length| from + length)
        };
        let mut at = span.start;
        while let Some(start) = memchr::memchr(b'<', &bytes[at..]).map(|length| at + length) {
            at = start + 1;
            if bytes[start..].starts_with(b"<!--") {
                // Browsers carry a comment on past the end of the HTML block that it opened in.
                let end = memmem::find(&self.page.source.as_bytes()[start + 2..], b"-->")
                    .map(|length| start + length + 5);
                record_comment(self.page, start..end.unwrap_or(source.len()));
                at = end.unwrap_or(source.len()).min(source.len());
            } else if let Some(tag) = Tag::read(source, start, false, &mut self.scanner) {
                at = tag.span.end;
                if !tag.closing
                    && !tag.self_closing
                    && ["script", "style", "textarea"]
                        .iter()
                        .any(|name| tag.is(name))
                {
                    let end = find(at, &format!("</{}", tag.name)).unwrap_or(source.len());
                    record_imports(self.page, at..end, false);
                    at = end;
                }
                self.page.tags.push(tag);
            }
        }
    }
}
