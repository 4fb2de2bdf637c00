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
    pub role: Role,
    pub span: Span,
    /// The space on that side is part of what makes it work.
    pub needs_space_before: bool,
    pub needs_space_after: bool,
    is_changed: bool,
}

impl Cell {
    fn new(c: char, role: Role, span: Span) -> Self {
        Self {
            c,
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

/// Makes one cell of each character of a piece of text.
fn spread_text(page: &Page, piece: &Piece, frozen: &[Span], cells: &mut Vec<Cell>) {
    let text = &page.source[piece.span.clone()];
    let is_label = piece.kind == PieceKind::Label;
    let is_autolink = is_label && text.starts_with('<');
    let first_protected = page
        .protected
        .partition_point(|span| span.end <= piece.span.start);
    let mut protected = page.protected[first_protected..].iter().peekable();
    for (offset, c) in text.char_indices() {
        let at = piece.span.start + offset;
        let span = at..at + c.len_utf8();
        while protected.next_if(|span| span.end <= at).is_some() {}
        if is_autolink || protected.peek().is_some_and(|span| span.start <= at) {
            cells.push(Cell::new(NO_CHAR, Role::Neutral, span));
        } else if is_label || covers(frozen, at) {
            cells.push(Cell::new(c, Role::Fixed, span));
        } else {
            cells.push(Cell::new(c, Role::Text, span));
        }
    }
}

impl Cells {
    pub fn of(page: &Page, block: &Block, frozen: &[Span]) -> Self {
        let mut cells: Vec<Cell> = Vec::with_capacity(block.span.len() / 2);
        for piece in page.pieces_of(block) {
            let (c, role) = match piece.kind {
                PieceKind::Text | PieceKind::Label => {
                    spread_text(page, piece, frozen, &mut cells);
                    continue;
                }
                PieceKind::Literal(c) => (c, Role::Fixed),
                PieceKind::Code | PieceKind::Image | PieceKind::Opaque => (NO_CHAR, Role::Neutral),
                PieceKind::Tag => (NO_CHAR, Role::Tag),
                PieceKind::Open(inline) => (NO_CHAR, Role::Open(inline)),
                PieceKind::Close(inline) => (NO_CHAR, Role::Close(inline)),
                PieceKind::Break => (NO_CHAR, Role::Break),
            };
            cells.push(Cell::new(c, role, piece.span.clone()));
        }
        Self {
            cells,
            additions: Vec::new(),
            has_low_quotes: page.source[block.span.clone()].contains(['„', '‚']),
        }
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
