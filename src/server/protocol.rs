//! The protocol's ways of naming files and places, and of sending a message.

use std::cell::Cell;
use std::io;
use std::path::{Path, PathBuf};

use lsp_server::{Message, Notification};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

use crate::text::{Edit, Span, bom_length, printable};
use crate::workspace;

/// A closed pipe is noticed where messages are read.
pub fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

pub fn notify(method: &str, params: Value) {
    send(Notification::new(method.to_owned(), params));
}

/// VS Code turns `[text](command:…)` in a notification into a link, so users' text must not form one.
pub fn without_links(message: &str) -> String {
    printable(message).replace("](", "] (")
}

pub fn show_warning(message: &str) {
    let message = without_links(message);
    notify(
        "window/showMessage",
        json!({"type": 2, "message": format!("kbcheck: {message}")}),
    );
}

/// With the folders above it canonical. `None` unless it is a file on this machine.
pub fn path_of(uri: &Value) -> Option<PathBuf> {
    let written = uri.as_str()?.strip_prefix("file://")?;
    let path = percent_decode_str(written).decode_utf8().ok()?;
    let path = path.strip_prefix("localhost").unwrap_or(&path);
    let inside = path.strip_prefix('/')?;
    let path = Path::new(if cfg!(windows) { inside } else { path });
    Some(workspace::absolute(path.parent()?).join(path.file_name()?))
}

pub fn uri_of(file: &Path) -> String {
    const ENCODED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b':')
        .remove(b'-')
        .remove(b'.')
        .remove(b'_')
        .remove(b'~');
    let path = file
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/");
    format!(
        "file:///{}",
        utf8_percent_encode(path.trim_start_matches('/'), ENCODED)
    )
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

    fn position(&self, offset: usize) -> Value {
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
        json!({"line": line, "character": units})
    }

    pub fn range(&self, span: &Span) -> Value {
        json!({"start": self.position(span.start), "end": self.position(span.end)})
    }

    pub fn edit(&self, edit: &Edit) -> Value {
        let text = match edit.span.start {
            0 => &edit.text[bom_length(&edit.text)..],
            _ => &edit.text,
        };
        json!({"range": self.range(&edit.span), "newText": text})
    }

    /// A position past the end of its line, or of the text, stands for that end.
    pub fn offset(&self, position: &Value) -> usize {
        let number = |key: &str| position[key].as_u64().unwrap_or_default() as usize;
        let Some(&start) = self.line_starts.get(number("line")) else {
            return self.text.len();
        };
        let mut units = 0;
        let mut letters = self.text[start..].char_indices();
        let end = letters.find(|(_, c)| {
            units += c.len_utf16();
            units > number("character") || matches!(c, '\r' | '\n')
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
            let position = json!({"line": line, "character": character});
            let offset = text.find(letter).unwrap();
            assert_eq!(positions.position(offset), position);
            assert_eq!(positions.offset(&position), offset);
        }
        assert_eq!(positions.offset(&json!({"line": 0, "character": 9})), 4);
        assert_eq!(positions.offset(&json!({"line": 9})), text.len());
    }
}
