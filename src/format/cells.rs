//! A block as a row of characters and markers, which rules rewrite in place.

use std::ops::{Index, Range};

use crate::page::{Block, Inline, Page, PieceKind};
use crate::text::{Edit, Span, covers, script};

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
    /// `\0` unless the role is `Text` or `Fixed`.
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

    /// The character, if it may be edited.
    pub fn text(&self) -> Option<char> {
        (self.role == Role::Text).then_some(self.c)
    }
}

pub struct Cells {
    cells: Vec<Cell>,
    /// Text that follows a cell, by the cell's position.
    additions: Vec<(usize, String)>,
    /// In German and its neighbours, `“` closes a quote that `„` opened.
    pub has_low_quotes: bool,
}

impl Index<usize> for Cells {
    type Output = Cell;

    fn index(&self, index: usize) -> &Cell {
        &self.cells[index]
    }
}

impl Cells {
    pub fn of(page: &Page, block: &Block, frozen: &[Span]) -> Self {
        let mut cells: Vec<Cell> = Vec::with_capacity(block.span.len() / 2);
        let mut holes = page.protected[page
            .protected
            .partition_point(|hole| hole.end <= block.span.start)..]
            .iter()
            .peekable();
        for piece in page.pieces_of(block) {
            let span = piece.span.clone();
            let role = match piece.kind {
                PieceKind::Text | PieceKind::Label => {
                    for (offset, c) in page.source[span.clone()].char_indices() {
                        let at = span.start + offset;
                        while holes.next_if(|hole| hole.end <= at).is_some() {}
                        let (c, role) = match holes.peek() {
                            Some(hole) if hole.start <= at => ('\0', Role::Neutral),
                            _ if piece.kind == PieceKind::Label
                                && page.source[span.clone()].starts_with('<') =>
                            {
                                ('\0', Role::Neutral)
                            }
                            _ if piece.kind == PieceKind::Label || covers(frozen, at) => {
                                (c, Role::Fixed)
                            }
                            _ => (c, Role::Text),
                        };
                        cells.push(Cell::new(
                            c,
                            role,
                            at..page.source.ceil_char_boundary(at + 1),
                        ));
                    }
                    continue;
                }
                PieceKind::Literal(c) => {
                    cells.push(Cell::new(c, Role::Fixed, span));
                    continue;
                }
                PieceKind::Code | PieceKind::Image | PieceKind::Opaque => Role::Neutral,
                PieceKind::Tag => Role::Tag,
                PieceKind::Open(inline) => Role::Open(inline),
                PieceKind::Close(inline) => Role::Close(inline),
                PieceKind::Break => Role::Break,
            };
            cells.push(Cell::new('\0', role, span));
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

    /// The character at a position, or `\0`.
    pub fn char_at(&self, index: usize) -> char {
        self.cells.get(index).map_or('\0', |cell| cell.c)
    }

    pub fn starts_with(&self, index: usize, text: &str) -> bool {
        text.chars()
            .enumerate()
            .all(|(offset, c)| self.char_at(index + offset) == c)
    }

    /// The first position from `index` on whose cell fails the test.
    pub fn skip(&self, index: usize, test: impl Fn(&Cell) -> bool) -> usize {
        index
            + self
                .cells
                .get(index..)
                .unwrap_or_default()
                .iter()
                .take_while(|cell| test(cell))
                .count()
    }

    /// The start of the run that ends before `index` and passes the test.
    pub fn skip_back(&self, index: usize, test: impl Fn(&Cell) -> bool) -> usize {
        index
            - self.cells[..index]
                .iter()
                .rev()
                .take_while(|cell| test(cell))
                .count()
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

    pub fn protect(&mut self, range: Range<usize>) {
        for cell in self.cells[range]
            .iter_mut()
            .filter(|cell| matches!(cell.role, Role::Text | Role::Fixed))
        {
            (cell.c, cell.role) = ('\0', Role::Neutral);
        }
    }

    pub fn keep_spaces_around(&mut self, range: Range<usize>, before: bool, after: bool) {
        self.cells[range.start].needs_space_before |= before;
        self.cells[range.end - 1].needs_space_after |= after;
    }

    pub fn replace(&mut self, index: usize, c: char) {
        let cell = &mut self.cells[index];
        (cell.c, cell.is_changed) = (c, true);
    }

    pub fn append(&mut self, index: usize, text: &str) {
        self.cells[index].is_changed = true;
        self.additions.push((index, text.to_owned()));
    }

    pub fn delete(&mut self, range: Range<usize>) {
        for cell in &mut self.cells[range] {
            (cell.c, cell.role, cell.is_changed) = ('\0', Role::Deleted, true);
        }
    }

    pub fn is_unchanged(&self) -> bool {
        self.cells.iter().all(|cell| !cell.is_changed)
    }

    pub fn edits(mut self) -> Vec<Edit> {
        self.additions.sort_by_key(|(index, _)| *index);
        let mut additions = self.additions.into_iter().peekable();
        let changed = self
            .cells
            .into_iter()
            .enumerate()
            .filter(|(_, cell)| cell.is_changed);
        changed
            .map(|(index, cell)| {
                let mut text = if cell.role == Role::Deleted {
                    String::new()
                } else {
                    cell.c.to_string()
                };
                while let Some((_, addition)) = additions.next_if(|(at, _)| *at == index) {
                    text.push_str(&addition);
                }
                Edit {
                    span: cell.span,
                    text,
                }
            })
            .collect()
    }
}
