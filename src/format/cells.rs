//! A block as a row of characters and markers, which rules rewrite in place.

use std::ops::{Index, Range};

use crate::page::{Block, Inline, Page, Piece, PieceKind};
use crate::text::{Edit, Span, covers, script};

/// What a cell holds in place of a character, if it is no prose.
pub const NO_CHAR: char = '\0';

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// Prose that may be edited.
    Text,
    /// Read as prose, but never edited.
    Fixed,
    /// Code, a URL or the like: a neighbour that is neither CJK nor Latin.
    Neutral,
    /// The delimiters of emphasis and links, and tags, are invisible to neighbours.
    Open(Inline),
    Close(Inline),
    Tag,
    Break,
    Deleted,
}

#[derive(Debug, Clone)]
pub struct Cell {
    /// `NO_CHAR` unless the role is `Text` or `Fixed`.
    pub c: char,
    /// The character as it was written, or the first of the source of what is no prose.
    pub written: char,
    pub role: Role,
    pub span: Span,
    /// The space on that side is part of what makes it work.
    pub needs_space_before: bool,
    pub needs_space_after: bool,
    is_changed: bool,
}

impl Cell {
    fn new(written: char, role: Role, span: Span) -> Self {
        let is_prose = matches!(role, Role::Text | Role::Fixed);
        Self {
            c: if is_prose { written } else { NO_CHAR },
            written,
            role,
            span,
            needs_space_before: false,
            needs_space_after: false,
            is_changed: false,
        }
    }

    pub fn is_visible(&self) -> bool {
        match self.role {
            Role::Text | Role::Fixed => self.c.is_ascii() || !script::is_mark(self.c),
            role => matches!(role, Role::Neutral | Role::Break),
        }
    }

    pub fn is_space(&self) -> bool {
        matches!(self.c, ' ' | '\t')
    }

    pub fn is_gap(&self) -> bool {
        self.c.is_whitespace() || self.role == Role::Break
    }

    pub fn is_cjk(&self) -> bool {
        script::is_cjk(self.c)
    }

    /// Whether it could be part of a name in code.
    pub fn is_word(&self) -> bool {
        self.c.is_ascii_alphanumeric() || self.c == '_'
    }

    /// Whether code, a link or bold text starts here.
    pub fn starts_item(&self) -> bool {
        self.is_code() || matches!(self.role, Role::Open(Inline::Link | Inline::Strong))
    }

    pub fn ends_item(&self) -> bool {
        self.is_code() || matches!(self.role, Role::Close(Inline::Link | Inline::Strong))
    }

    fn is_code(&self) -> bool {
        self.role == Role::Neutral && self.written == '`'
    }

    /// The character, if it may be edited.
    pub fn text(&self) -> Option<char> {
        (self.role == Role::Text).then_some(self.c)
    }
}

/// Text that a rule has put after a cell.
struct Addition {
    after: usize,
    text: String,
}

pub struct Cells {
    cells: Vec<Cell>,
    additions: Vec<Addition>,
    /// In German and its neighbours, `“` closes a quote that `„` opened.
    pub has_low_quotes: bool,
}

impl Index<usize> for Cells {
    type Output = Cell;

    fn index(&self, index: usize) -> &Cell {
        &self.cells[index]
    }
}

fn pieces_in<'a>(pieces: &'a [Piece], window: &Span) -> &'a [Piece] {
    let first = pieces.partition_point(|piece| piece.span.end < window.start);
    let end = pieces.partition_point(|piece| piece.span.start <= window.end);
    &pieces[first..end.max(first)]
}

/// Makes one cell of each character of the part of a piece of text that lies in `window`.
fn spread_text(page: &Page, piece: &Piece, window: &Span, frozen: &[Span], cells: &mut Vec<Cell>) {
    let is_label = piece.kind == PieceKind::Label;
    let is_autolink = is_label && page.source[piece.span.clone()].starts_with('<');
    let start = piece.span.start.max(window.start);
    let text = &page.source[start..piece.span.end.min(window.end)];
    let first_protected = page.protected.partition_point(|span| span.end <= start);
    let mut protected = page.protected[first_protected..].iter().peekable();
    for (offset, c) in text.char_indices() {
        let at = start + offset;
        while protected.next_if(|span| span.end <= at).is_some() {}
        let role = if is_autolink || protected.peek().is_some_and(|span| span.start <= at) {
            Role::Neutral
        } else if is_label || covers(frozen, at) {
            Role::Fixed
        } else {
            Role::Text
        };
        cells.push(Cell::new(c, role, at..at + c.len_utf8()));
    }
}

impl Cells {
    /// The cells of as much of a block as lies in `window`.
    pub fn of(page: &Page, block: &Block, window: Span, frozen: &[Span]) -> Self {
        let mut cells: Vec<Cell> = Vec::with_capacity(window.len() / 2);
        for piece in pieces_in(page.pieces_of(block), &window) {
            let rest = page.source.get(piece.span.start..).unwrap_or_default();
            let written = rest.chars().next().unwrap_or(NO_CHAR);
            let (written, role) = match piece.kind {
                PieceKind::Text | PieceKind::Label => {
                    spread_text(page, piece, &window, frozen, &mut cells);
                    continue;
                }
                PieceKind::Literal(c) => (c, Role::Fixed),
                PieceKind::Code | PieceKind::Image | PieceKind::Opaque => (written, Role::Neutral),
                PieceKind::Tag => (written, Role::Tag),
                PieceKind::Open(inline) => (written, Role::Open(inline)),
                PieceKind::Close(inline) => (written, Role::Close(inline)),
                PieceKind::Break => (written, Role::Break),
            };
            cells.push(Cell::new(written, role, piece.span.clone()));
        }
        Self {
            cells,
            additions: Vec::new(),
            has_low_quotes: page.source[window].contains(['„', '‚']),
        }
    }

    /// The source of a run of cells, which is empty if the run is.
    pub fn span_of(&self, range: Range<usize>) -> Span {
        let start = self.cells[range.start].span.start;
        let end = self.cells[range].last().map_or(start, |cell| cell.span.end);
        start..end.max(start)
    }

    pub fn all(&self) -> &[Cell] {
        &self.cells
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// The character at a position, or `NO_CHAR` past the end.
    pub fn char_at(&self, index: usize) -> char {
        self.cells.get(index).map_or(NO_CHAR, |cell| cell.c)
    }

    /// The character just before a position, or `NO_CHAR` at the start.
    pub fn char_before(&self, index: usize) -> char {
        self.cells[..index].last().map_or(NO_CHAR, |cell| cell.c)
    }

    pub fn starts_with(&self, index: usize, text: &str) -> bool {
        text.chars()
            .enumerate()
            .all(|(offset, c)| self.char_at(index + offset) == c)
    }

    /// Whether the cells that end just before `end` spell the text.
    pub fn ends_with(&self, end: usize, text: &str) -> bool {
        let start = end.checked_sub(text.chars().count());
        start.is_some_and(|start| self.starts_with(start, text))
    }

    pub fn spells(&self, range: Range<usize>, text: &str) -> bool {
        self.cells[range].iter().map(|cell| cell.c).eq(text.chars())
    }

    /// Whether anything but spaces follows on the line.
    pub fn has_text_after(&self, index: usize) -> bool {
        self.after(index).any(|cell| !cell.is_space())
    }

    /// The first position from `index` on whose cell fails the test.
    pub fn skip(&self, index: usize, test: impl Fn(&Cell) -> bool) -> usize {
        let rest = self.cells.get(index..).unwrap_or_default();
        index + rest.iter().take_while(|cell| test(cell)).count()
    }

    /// The start of the run that ends before `index` and passes the test.
    pub fn skip_back(&self, index: usize, test: impl Fn(&Cell) -> bool) -> usize {
        let nearest_first = self.cells[..index].iter().rev();
        index - nearest_first.take_while(|cell| test(cell)).count()
    }

    /// The visible cells before a position on its line, nearest first.
    pub fn before(&self, index: usize) -> impl Iterator<Item = &Cell> + Clone {
        self.cells[..index]
            .iter()
            .rev()
            .filter(|cell| cell.is_visible())
            .take_while(|cell| cell.role != Role::Break)
    }

    /// The visible cells after a position on its line.
    pub fn after(&self, index: usize) -> impl Iterator<Item = &Cell> + Clone {
        self.cells[index + 1..]
            .iter()
            .filter(|cell| cell.is_visible())
            .take_while(|cell| cell.role != Role::Break)
    }

    /// From now on the cells are neither read nor edited.
    pub fn protect(&mut self, range: Range<usize>) {
        for cell in &mut self.cells[range] {
            if matches!(cell.role, Role::Text | Role::Fixed) {
                cell.c = NO_CHAR;
                cell.role = Role::Neutral;
            }
        }
    }

    /// From now on the cell is read, but not edited.
    pub fn fix(&mut self, index: usize) {
        let cell = &mut self.cells[index];
        if cell.role == Role::Text {
            cell.role = Role::Fixed;
        }
    }

    pub fn keep_space_before(&mut self, index: usize) {
        self.cells[index].needs_space_before = true;
    }

    pub fn keep_space_after(&mut self, index: usize) {
        self.cells[index].needs_space_after = true;
    }

    pub fn replace(&mut self, index: usize, c: char) {
        let cell = &mut self.cells[index];
        cell.c = c;
        cell.is_changed = true;
    }

    /// Later rules read the text's first character in the cell, and do not see the rest.
    pub fn replace_with_text(&mut self, index: usize, text: &str) {
        let mut rest = text.chars();
        if let Some(first) = rest.next() {
            self.replace(index, first);
            self.append(index, rest.as_str());
        }
    }

    pub fn append(&mut self, index: usize, text: &str) {
        self.cells[index].is_changed = true;
        self.additions.push(Addition {
            after: index,
            text: text.to_owned(),
        });
    }

    pub fn delete(&mut self, range: Range<usize>) {
        for index in range {
            self.replace(index, NO_CHAR);
            self.cells[index].role = Role::Deleted;
        }
    }

    pub fn is_unchanged(&self) -> bool {
        self.cells.iter().all(|cell| !cell.is_changed)
    }

    pub fn into_edits(mut self) -> Vec<Edit> {
        self.additions.sort_by_key(|addition| addition.after);
        let mut additions = self.additions.into_iter().peekable();
        let mut edits = Vec::new();
        for (index, cell) in self.cells.into_iter().enumerate() {
            if !cell.is_changed {
                continue;
            }
            let mut text = String::new();
            if cell.role != Role::Deleted {
                text.push(cell.c);
            }
            while let Some(addition) = additions.next_if(|addition| addition.after == index) {
                text.push_str(&addition.text);
            }
            edits.push(Edit {
                span: cell.span,
                text,
            });
        }
        edits
    }
}
