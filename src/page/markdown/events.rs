//! What each of the parser's events adds to the page.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag as Start, TagEnd as End};

use super::blocks::{BlockBuilder, Boundary};
use super::links::LinkCollector;
use super::{embedded, fences};
use crate::page::brackets::{Definition, NumberedItem};
use crate::page::jsx::Scanner;
use crate::page::{BlockKind, Inline, LinkKind, Page, Piece, PieceKind};
use crate::text::Span;
use crate::text::lines::line_end;

pub struct Collector<'p, 'a> {
    view: &'p str,
    page: &'p mut Page<'a>,
    blocks: BlockBuilder<'a>,
    links: LinkCollector<'p, 'a>,
    scanner: Scanner,
    /// The next number of each open list. `None` for one with bullets.
    open_lists: Vec<Option<u64>>,
    numbered_items: Vec<NumberedItem>,
    open_code: Option<CodeBlock>,
    /// How far the events so far have accounted for the source.
    read_to: usize,
    /// How many quotes and list items are open.
    pub depth: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum CodeBlock {
    Fenced,
    Indented,
}

impl<'p, 'a> Collector<'p, 'a> {
    pub fn new(page: &'p mut Page<'a>, view: &'p str, masked: Vec<Piece>) -> Self {
        Self {
            blocks: BlockBuilder::new(page.source, masked),
            view,
            links: LinkCollector::new(page.source, view),
            scanner: Scanner::for_text_of(page.source.len()),
            open_lists: Vec::new(),
            numbered_items: Vec::new(),
            open_code: None,
            read_to: 0,
            depth: 0,
            page,
        }
    }

    /// Hands the page what was collected, and returns the items of its outermost ordered lists.
    pub fn finish(mut self) -> Vec<NumberedItem> {
        self.blocks.end_block();
        let page = self.page;
        page.blocks = self.blocks.blocks;
        page.pieces = self.blocks.pieces;
        page.links.append(&mut self.links.found);
        page.garbled |= self.scanner.is_spent();
        page.tags.sort_by_key(|tag| tag.span.start);
        page.comments.sort_by_key(|comment| comment.span.start);
        self.numbered_items
    }

    pub fn definition(&mut self, definition: &Definition, target: &str) {
        self.links.define(definition, target);
    }

    pub fn verbatim_text(&mut self, span: Span) {
        self.read_to = span.end;
        if self.open_code.is_none() {
            self.blocks.text(span);
        }
    }

    pub fn event(&mut self, event: Event, span: Span) {
        let read_to = match event {
            Event::Start(_) => span.start,
            _ => span.end,
        };
        match event {
            Event::Start(start) => self.start(start, span),
            Event::End(end) => self.end(end, span),
            Event::Text(_) if self.open_code.is_some() => {}
            Event::Text(shown) => {
                let shown = shown.chars().next().unwrap_or(' ');
                self.blocks.piece(PieceKind::Literal(shown), span);
            }
            Event::Code(_) => self.blocks.piece(PieceKind::Code, span),
            Event::FootnoteReference(_) => self.blocks.piece(PieceKind::Opaque, span),
            Event::SoftBreak | Event::HardBreak => self.blocks.piece(PieceKind::Break, span),
            Event::InlineHtml(_) => {
                embedded::record_html(self.page, span.clone(), &mut self.scanner);
                self.blocks.piece(PieceKind::Tag, span);
            }
            Event::Rule => self.blocks.boundary(Boundary::Rule),
            Event::TaskListMarker(_) => self.blocks.note_nesting(Boundary::TaskMarker),
            Event::Html(_) | Event::InlineMath(_) | Event::DisplayMath(_) => {}
        }
        self.read_to = read_to;
    }

    fn start(&mut self, start: Start, span: Span) {
        match start {
            Start::Emphasis => self.open_inline(Inline::Emphasis, span.start),
            Start::Strong => self.open_inline(Inline::Strong, span.start),
            Start::Strikethrough => self.open_inline(Inline::Strike, span.start),
            Start::Link {
                link_type,
                dest_url,
                id,
                ..
            } => {
                self.links
                    .open(LinkKind::Markdown, link_type, dest_url, &id, span.clone());
                let has_own_text = matches!(link_type, LinkType::Inline | LinkType::Reference);
                if has_own_text && !self.blocks.is_in_whole() {
                    self.open_inline(Inline::Link, span.start);
                } else {
                    self.blocks.open_whole(PieceKind::Label, span);
                }
            }
            Start::Image {
                link_type,
                dest_url,
                id,
                ..
            } => {
                self.links
                    .open(LinkKind::Image, link_type, dest_url, &id, span.clone());
                self.blocks.open_whole(PieceKind::Image, span);
            }
            Start::Paragraph => self.blocks.boundary(Boundary::Paragraph),
            Start::Heading { level, .. } => self.blocks.open_block(BlockKind::Heading(level as u8)),
            Start::Table(columns) => {
                self.page.tables.push(crate::page::tables::Table {
                    start: span.start,
                    width: columns.len(),
                    rows: Vec::new(),
                });
                self.blocks.boundary(Boundary::Other);
            }
            Start::TableRow => {
                if let Some(table) = self.page.tables.last_mut() {
                    table.rows.push(span);
                }
                self.blocks.boundary(Boundary::Other);
            }
            Start::TableCell => self.blocks.open_block(BlockKind::Cell),
            Start::DefinitionListTitle => self.blocks.open_block(BlockKind::Term),
            Start::CodeBlock(kind) => {
                self.blocks.boundary(Boundary::Code);
                self.open_code = Some(match kind {
                    CodeBlockKind::Fenced(_) => CodeBlock::Fenced,
                    CodeBlockKind::Indented => CodeBlock::Indented,
                });
            }
            Start::HtmlBlock => {
                self.blocks.boundary(Boundary::Html);
                if self.page.dialect.mdx.is_some() {
                    self.page.mdx_layout.html_blocks.push(span.clone());
                }
                embedded::record_html(self.page, span, &mut self.scanner);
            }
            Start::List(first_number) => {
                self.blocks.boundary(Boundary::List);
                self.open_lists.push(first_number);
            }
            Start::Item => {
                self.blocks.boundary(Boundary::Item);
                self.depth += 1;
                if let [Some(next)] = self.open_lists.as_mut_slice() {
                    let number = *next;
                    *next += 1;
                    self.numbered_items.push(NumberedItem { number, span });
                }
            }
            Start::FootnoteDefinition(label) => {
                self.blocks.boundary(Boundary::Footnote);
                // The parser adds the lines below that are blank in the view, where the source may have a tag or a marker.
                let last = span.start + self.view[span.clone()].trim_end().len();
                self.page.definitions.push(Definition {
                    label: format!("^{label}"),
                    span: span.start..line_end(self.page.source.as_bytes(), last),
                });
                self.page.footnotes.push(label.into_string());
            }
            Start::BlockQuote(_) => {
                self.blocks.boundary(Boundary::Quote);
                self.depth += 1;
            }
            _ => self.blocks.boundary(Boundary::Other),
        }
    }

    fn end(&mut self, end: End, span: Span) {
        match end {
            End::Emphasis => self.close_inline(Inline::Emphasis, span.end),
            End::Strong => self.close_inline(Inline::Strong, span.end),
            End::Strikethrough => self.close_inline(Inline::Strike, span.end),
            End::Link | End::Image => {
                self.links.close(self.read_to..span.end);
                if self.blocks.is_in_whole() {
                    self.blocks.close_whole();
                } else {
                    self.close_inline(Inline::Link, span.end);
                }
            }
            End::CodeBlock => {
                if self.open_code.take() == Some(CodeBlock::Fenced) {
                    fences::record(self.page, &span, self.read_to);
                }
                self.page.code_blocks.push(span);
                self.blocks.boundary(Boundary::End);
            }
            End::Item | End::BlockQuote(_) => {
                self.depth -= 1;
                self.blocks.boundary(Boundary::End);
            }
            End::List(_) => {
                self.open_lists.pop();
                self.blocks.boundary(Boundary::End);
            }
            _ => self.blocks.boundary(Boundary::End),
        }
    }

    fn open_inline(&mut self, inline: Inline, at: usize) {
        let width = match inline {
            Inline::Strong => 2,
            Inline::Strike if self.page.source[at..].starts_with("~~") => 2,
            _ => 1,
        };
        self.blocks.piece(PieceKind::Open(inline), at..at + width);
    }

    fn close_inline(&mut self, inline: Inline, end: usize) {
        self.blocks.piece_up_to(PieceKind::Close(inline), end);
    }
}
