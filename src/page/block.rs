//! A page's text, as blocks made of pieces.

use std::ops::Range;

use crate::text::Span;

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

/// A block of fenced code.
#[derive(Debug, Clone)]
pub struct Fence<'a> {
    /// The backticks or tildes that open it.
    pub marks: Span,
    /// The first word after them.
    pub language: &'a str,
    /// The lines between the fences, with any indentation and quote marks.
    pub body: Span,
}
