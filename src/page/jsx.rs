//! Where a JSX tag, expression or module statement ends.

use memchr::memmem;

use crate::text::lines::line_end;

/// Finds ends on a budget, since each opener that never closes costs a scan of the rest.
pub struct Scanner {
    fuel: usize,
}

impl Scanner {
    pub fn for_text_of(length: usize) -> Self {
        Self {
            fuel: 16 * length + 100_000,
        }
    }

    pub fn is_spent(&self) -> bool {
        self.fuel == 0
    }

    pub fn waste(&mut self, bytes: usize) {
        self.fuel = self.fuel.saturating_sub(bytes);
    }

    /// The end of the expression that opens at `start`. One inside a paragraph cannot pass a blank line.
    pub fn expression_end(&mut self, text: &[u8], start: usize, inline: bool) -> Option<usize> {
        // Text in nested JSX can pass for a string, so plain counting gets a second try.
        self.braces_end(text, start, inline, true)
            .or_else(|| self.braces_end(text, start, inline, false))
    }

    fn braces_end(
        &mut self,
        text: &[u8],
        start: usize,
        inline: bool,
        read_strings: bool,
    ) -> Option<usize> {
        let (mut depth, mut at) = (0usize, start);
        while at < text.len() && !self.is_spent() {
            match text[at] {
                b'{' => depth += 1,
                b'}' if depth <= 1 => return Some(at + 1),
                b'}' => depth -= 1,
                b'\n' if inline && next_line_is_blank(text, at) => break,
                b'"' | b'\'' | b'`' | b'/' if read_strings => {
                    at = self.string_or_comment_last(text, at).unwrap_or(at)
                }
                _ => {}
            }
            at += 1;
        }
        self.waste(at - start);
        None
    }

    /// The last byte of the string or comment that opens at `start`, if one does.
    fn string_or_comment_last(&mut self, text: &[u8], start: usize) -> Option<usize> {
        let before = text[start.saturating_sub(1)];
        let quote = match &text[start..] {
            [b'/', b'*', rest @ ..] if !before.is_ascii_alphanumeric() => {
                let length = memmem::find(rest, b"*/");
                self.waste(if length.is_none() { rest.len() } else { 0 });
                return Some(start + 3 + length?);
            }
            [b'/', b'/', ..] if before.is_ascii_whitespace() => {
                return Some(line_end(text, start) - 1);
            }
            [b'`', ..] => b'`',
            [quote @ (b'"' | b'\''), ..] if !before.is_ascii_alphanumeric() => *quote,
            _ => return None,
        };
        let mut at = start + 1;
        while at < text.len() && (text[at] != b'\n' || quote == b'`') {
            if text[at] == quote {
                return Some(at);
            }
            at += 1 + usize::from(text[at] == b'\\');
        }
        self.waste(at - start);
        None
    }

    /// The end of the `import` or `export` statements that start at `start`: the first blank line outside brackets.
    pub fn module_end(&mut self, text: &[u8], start: usize) -> usize {
        let (mut depth, mut at) = (0usize, start);
        let mut first_blank = None;
        while at < text.len() && !self.is_spent() {
            match text[at] {
                b'{' | b'(' | b'[' => depth += 1,
                b'}' | b')' | b']' => depth = depth.saturating_sub(1),
                b'\n' if next_line_is_blank(text, at) && depth == 0 => return at,
                b'\n' if next_line_is_blank(text, at) => first_blank = first_blank.or(Some(at)),
                b'"' | b'\'' | b'`' | b'/' => {
                    at = self.string_or_comment_last(text, at).unwrap_or(at)
                }
                _ => {}
            }
            at += 1;
        }
        if depth > 0 {
            // Code that cannot be delimited must not be taken for prose.
            self.fuel = 0;
        }
        first_blank.filter(|_| depth > 0).unwrap_or(text.len())
    }
}

pub fn next_line_is_blank(text: &[u8], newline: usize) -> bool {
    text[newline + 1..]
        .iter()
        .find(|byte| !matches!(byte, b' ' | b'\t' | b'\r'))
        .is_none_or(|byte| *byte == b'\n')
}

/// Each `import … from "module"` in `code`, as its names and the offset and text of its module.
pub fn imports(code: &str) -> Vec<(&str, usize, &str)> {
    let starts = memmem::find_iter(code.as_bytes(), b"import")
        .filter(|&at| at == 0 || code[..at].ends_with(['\n', ';']));
    let import_at = |at: usize| {
        let statement = &code[at + "import".len()..code.floor_char_boundary(at + 2000)];
        let quote = statement.find(['"', '\''])?;
        let names = statement[..quote].trim();
        let names = if names.is_empty() {
            names
        } else {
            names.strip_suffix("from")?
        };
        let module = &statement[quote + 1..];
        Some((
            names,
            at + "import".len() + quote + 1,
            &module[..module.find(&statement[quote..=quote])?],
        ))
    };
    starts.filter_map(import_at).collect()
}
