//! Gathers pieces into blocks, so that they are ordered, disjoint and whole characters.

use std::iter::Peekable;

use crate::page::{Block, BlockKind, Piece, PieceKind};
use crate::text::Span;

/// What may open or close between two blocks.
#[derive(Clone, Copy)]
pub enum Boundary {
    Paragraph = 1,
    /// A heading, a cell or a term.
    Block,
    Code,
    Html,
    List,
    Item,
    Footnote,
    Quote,
    Rule,
    TaskMarker,
    Other,
    End,
}

pub struct BlockBuilder<'a> {
    source: &'a str,
    pub blocks: Vec<Block>,
    pub pieces: Vec<Piece>,
    /// What the pre-pass overwrote and no text has reached yet.
    masked: Peekable<std::vec::IntoIter<Piece>>,
    /// Of the block that is open.
    kind: BlockKind,
    nesting: u64,
    /// How many images or labels are open. Each is one piece, so what it holds makes none.
    open_wholes: usize,
}

impl<'a> BlockBuilder<'a> {
    pub fn new(source: &'a str, masked: Vec<Piece>) -> Self {
        Self {
            source,
            blocks: Vec::with_capacity(source.len() / 80),
            pieces: Vec::with_capacity(source.len() / 32),
            masked: masked.into_iter().peekable(),
            kind: BlockKind::Paragraph,
            nesting: 0,
            open_wholes: 0,
        }
    }

    pub fn open_block(&mut self, kind: BlockKind) {
        self.boundary(Boundary::Block);
        self.kind = kind;
    }

    pub fn boundary(&mut self, boundary: Boundary) {
        self.end_block();
        self.note_nesting(boundary);
    }

    pub fn note_nesting(&mut self, boundary: Boundary) {
        self.nesting = self.nesting.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ boundary as u64;
    }

    pub fn end_block(&mut self) {
        let kind = std::mem::replace(&mut self.kind, BlockKind::Paragraph);
        let pieces = self.first_open_piece()..self.pieces.len();
        if pieces.is_empty() {
            return;
        }
        self.blocks.push(Block {
            kind,
            span: self.pieces[pieces.start].span.start..self.pieces[pieces.end - 1].span.end,
            pieces,
            nesting: std::mem::take(&mut self.nesting),
        });
    }

    fn first_open_piece(&self) -> usize {
        self.blocks.last().map_or(0, |block| block.pieces.end)
    }

    /// Adds an image or a label. Nothing more is added until `close_whole`.
    pub fn open_whole(&mut self, kind: PieceKind, span: Span) {
        self.piece(kind, span);
        self.open_wholes += 1;
    }

    pub fn close_whole(&mut self) {
        self.open_wholes -= 1;
    }

    pub fn is_in_whole(&self) -> bool {
        self.open_wholes > 0
    }

    /// Adds a piece that runs from the last one to `end`.
    pub fn piece_up_to(&mut self, kind: PieceKind, end: usize) {
        let last_end = self.pieces.last().map_or(end, |last| last.span.end);
        self.piece(kind, last_end.min(end)..end);
    }

    pub fn piece(&mut self, kind: PieceKind, span: Span) {
        if self.is_in_whole() {
            return;
        }
        let last_end = self.pieces.last().map_or(0, |last| last.span.end);
        let start = self.source.ceil_char_boundary(span.start.max(last_end));
        let end = self.source.ceil_char_boundary(span.end).max(start);
        if kind == PieceKind::Text {
            if start == end {
                return;
            }
            let first_open = self.first_open_piece();
            if let Some(last) = self.pieces[first_open..].last_mut()
                && last.kind == PieceKind::Text
                && last_end == start
            {
                last.span.end = end;
                return;
            }
        }
        self.pieces.push(Piece {
            kind,
            span: start..end,
        });
    }

    /// Text as the parser saw it, which may open with an escaped character and hold masks.
    pub fn text(&mut self, Span { mut start, end }: Span) {
        if start < end && self.is_escaped(start) {
            let shown = char::from(self.source.as_bytes()[start]);
            self.piece(PieceKind::Literal(shown), start - 1..start + 1);
            start += 1;
        }
        while let Some(mask) = self.masked.next_if(|mask| mask.span.start < end) {
            if mask.span.end > start {
                self.piece(PieceKind::Text, start..mask.span.start);
                start = mask.span.end;
                self.piece(mask.kind, mask.span);
            }
        }
        self.piece(PieceKind::Text, start..end);
    }

    /// The parser leaves the backslash of an escape out of every event.
    fn is_escaped(&self, at: usize) -> bool {
        let bytes = self.source.as_bytes();
        bytes[..at].ends_with(b"\\")
            && bytes[at].is_ascii_punctuation()
            && self.pieces.last().is_none_or(|last| last.span.end < at)
    }
}
