//! Lines and columns, derived from byte offsets.

use super::{Span, bom_length};

/// The offset of the line break at or after `at`, or the end of the text.
pub fn line_end(text: &[u8], at: usize) -> usize {
    memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |length| at + length)
}

pub fn line_start(text: &[u8], at: usize) -> usize {
    memchr::memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1)
}

/// Each line from `from` on, with its offset and without its line break.
pub fn lines_from(text: &str, from: usize) -> impl Iterator<Item = (usize, &str)> {
    let mut next = from;
    std::iter::from_fn(move || {
        let start = next;
        if start >= text.len() {
            return None;
        }
        let end = line_end(text.as_bytes(), start);
        next = end + 1;
        Some((start, text[start..end].trim_end_matches('\r')))
    })
}

/// Walks forward through a text, so that many positions on one long line cost one pass.
pub struct Cursor<'a> {
    text: &'a str,
    offset: usize,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    pub line_span: Span,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        let offset = bom_length(text);
        Self {
            text,
            offset,
            line: 1,
            column: 1,
            line_span: offset..line_end(text.as_bytes(), offset),
        }
    }

    /// Moves forward to `target`, or to the nearest place before it that exists, and returns that.
    pub fn advance(&mut self, target: usize) -> usize {
        let target = self.text.floor_char_boundary(target).max(self.offset);
        while target > self.line_span.end {
            self.offset = self.line_span.end + 1;
            self.line_span = self.offset..line_end(self.text.as_bytes(), self.offset);
            self.line += 1;
            self.column = 1;
        }
        self.column += self.text[self.offset..target].chars().count();
        self.offset = target;
        target
    }
}

pub fn line_number(text: &str, at: usize) -> usize {
    let mut cursor = Cursor::new(text);
    cursor.advance(at);
    cursor.line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_skip_the_bom() {
        let text = "\u{feff}字🚀x\r\n次y";
        let mut cursor = Cursor::new(text);
        cursor.advance(text.find('x').unwrap());
        assert_eq!((cursor.line, cursor.column), (1, 3));
        cursor.advance(text.find('y').unwrap());
        assert_eq!((cursor.line, cursor.column), (2, 2));
    }
}
