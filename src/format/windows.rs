//! Cuts a huge block into windows, since cells take some fifty times the memory of their text.

use crate::text::Span;
use crate::text::lines::line_start;

const LONGEST: usize = 64_000;
/// How much is read on each side of a window.
const MARGIN: usize = 4_000;

pub struct Window {
    pub read: Span,
    /// The windows of a block share it out between them.
    pub edited: Span,
}

/// Any block that a person wrote is one window.
pub fn of(source: &str, block: Span) -> impl Iterator<Item = Window> {
    // A cut is made at the start of a line, if one is near.
    let cut = move |at: usize| {
        if at <= block.start || at >= block.end {
            return at.clamp(block.start, block.end);
        }
        let near = at.saturating_sub(MARGIN / 2).max(block.start);
        match line_start(&source.as_bytes()[near..], at - near) {
            0 => source.floor_char_boundary(at),
            offset => near + offset,
        }
    };
    block.step_by(LONGEST).map(move |start| Window {
        read: cut(start.saturating_sub(MARGIN))..cut(start + LONGEST + MARGIN),
        edited: cut(start)..cut(start + LONGEST),
    })
}
