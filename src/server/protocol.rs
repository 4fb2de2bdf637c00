//! The protocol's way of naming places, and of sending a message.

use std::cell::Cell;
use std::io;

use gen_lsp_types as lsp;
use lsp_server::{Message, Notification};

use crate::text::{Edit, Span, bom_length, printable};

/// A closed pipe is noticed where messages are read.
pub fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

pub fn notify<N: lsp::Notification>(params: N::Params) {
    send(Notification::new(N::METHOD.to_string(), params));
}

/// We wait for no answer, so the method serves as the id.
pub fn ask<R: lsp::Request>(params: R::Params) {
    send(lsp_server::Request::new(
        R::METHOD.to_string().into(),
        R::METHOD.to_string(),
        params,
    ));
}

/// VS Code turns `[text](command:…)` in a notification into a link, so users' text must not form one.
pub fn without_links(message: &str) -> String {
    printable(message).replace("](", "] (")
}

pub fn show_warning(message: &str) {
    let message = format!("kbcheck: {}", without_links(message));
    notify::<lsp::ShowMessageNotification>(lsp::ShowMessageParams {
        kind: lsp::MessageType::Warning,
        message,
    });
}

/// Turns byte offsets into lines and UTF-16 columns, and back. Editors do not count a BOM.
pub struct Positions<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
    /// The place that was last asked for. Counting on from it keeps many edits to one line linear.
    last: Cell<Column>,
}

#[derive(Clone, Copy, Default)]
struct Column {
    line: usize,
    offset: usize,
    units: usize,
}

impl<'a> Positions<'a> {
    pub fn of(text: &'a str) -> Self {
        let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes());
        let starts = ends
            .filter(|&at| !text[at..].starts_with("\r\n"))
            .map(|at| at + 1);
        let line_starts = std::iter::once(bom_length(text)).chain(starts).collect();
        let last = Cell::new(Column {
            offset: bom_length(text),
            ..Column::default()
        });
        Self {
            text,
            line_starts,
            last,
        }
    }

    fn position(&self, offset: usize) -> lsp::Position {
        let offset = self
            .text
            .floor_char_boundary(offset)
            .max(self.line_starts[0]);
        let line = self.line_starts.partition_point(|start| *start <= offset) - 1;
        let units_in = |span: Span| self.text[span].encode_utf16().count();
        let last = self.last.get();
        let units = if last.line != line {
            units_in(self.line_starts[line]..offset)
        } else if last.offset <= offset {
            last.units + units_in(last.offset..offset)
        } else {
            last.units - units_in(offset..last.offset)
        };
        self.last.set(Column {
            line,
            offset,
            units,
        });
        lsp::Position::new(line as u32, units as u32)
    }

    pub fn range(&self, span: &Span) -> lsp::Range {
        lsp::Range::new(self.position(span.start), self.position(span.end))
    }

    pub fn edit(&self, edit: &Edit) -> lsp::TextEdit {
        let text = match edit.span.start {
            0 => &edit.text[bom_length(&edit.text)..],
            _ => &edit.text,
        };
        lsp::TextEdit::new(self.range(&edit.span), text.to_owned())
    }

    /// A position past the end of its line, or of the text, stands for that end.
    pub fn offset(&self, position: lsp::Position) -> usize {
        let Some(&start) = self.line_starts.get(position.line as usize) else {
            return self.text.len();
        };
        let mut units = 0;
        let mut letters = self.text[start..].char_indices();
        let end = letters.find(|(_, c)| {
            units += c.len_utf16();
            units > position.character as usize || matches!(c, '\r' | '\n')
        });
        end.map_or(self.text.len(), |(at, _)| start + at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf_16_and_leave_out_a_bom() {
        let text = "\u{feff}a\r\n😀中x\n";
        let positions = Positions::of(text);
        for (letter, line, character) in [('a', 0, 0), ('中', 1, 2), ('x', 1, 3)] {
            let position = lsp::Position::new(line, character);
            let offset = text.find(letter).unwrap();
            assert_eq!(positions.position(offset), position);
            assert_eq!(positions.offset(position), offset);
        }
        assert_eq!(positions.offset(lsp::Position::new(0, 9)), 4);
        assert_eq!(positions.offset(lsp::Position::new(9, 0)), text.len());
    }
}
