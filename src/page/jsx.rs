//! Where a JSX tag, expression or module statement ends.

use memchr::memmem;

use super::Import;
use crate::text::lines::line_end;
use crate::text::{Span, span_of};

/// How far a tag or an expression may run.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Up to a blank line.
    Paragraph,
    Page,
}

impl Reach {
    pub fn ends_at(self, text: &[u8], newline: usize) -> bool {
        self == Self::Paragraph && next_line_is_blank(text, newline)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Quotes {
    OpenStrings,
    AreText,
}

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

    /// Where `needle` next starts. Not finding it costs fuel.
    pub fn find(&mut self, text: &[u8], from: usize, needle: &[u8]) -> Option<usize> {
        let Some(length) = memmem::find(&text[from..], needle) else {
            self.waste(text.len() - from);
            return None;
        };
        Some(from + length)
    }

    /// The end of the expression that opens at `start`.
    pub fn expression_end(&mut self, text: &[u8], start: usize, reach: Reach) -> Option<usize> {
        // Text in nested JSX can pass for a string, so plain counting gets a second try.
        self.braces_end(text, start, reach, Quotes::OpenStrings)
            .or_else(|| self.braces_end(text, start, reach, Quotes::AreText))
    }

    fn braces_end(
        &mut self,
        text: &[u8],
        start: usize,
        reach: Reach,
        quotes: Quotes,
    ) -> Option<usize> {
        let mut depth = 0usize;
        let mut at = start;
        while at < text.len() && !self.is_spent() {
            match text[at] {
                b'{' => depth += 1,
                b'}' if depth <= 1 => return Some(at + 1),
                b'}' => depth -= 1,
                b'\n' if reach.ends_at(text, at) => break,
                b'"' | b'\'' | b'`' | b'/' if quotes == Quotes::OpenStrings => {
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
            [b'/', b'*', ..] if !before.is_ascii_alphanumeric() => {
                return Some(self.find(text, start + 2, b"*/")? + 1);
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
        let mut depth = 0usize;
        let mut at = start;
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
        if depth == 0 {
            return text.len();
        }
        // Code that cannot be delimited must not be taken for prose.
        self.fuel = 0;
        first_blank.unwrap_or(text.len())
    }
}

fn next_line_is_blank(text: &[u8], newline: usize) -> bool {
    text[newline + 1..]
        .iter()
        .find(|byte| !matches!(byte, b' ' | b'\t' | b'\r'))
        .is_none_or(|byte| *byte == b'\n')
}

/// Each `import … from "module"` in `code`.
pub fn imports(source: &str, code: Span) -> impl Iterator<Item = Import<'_>> {
    const LONGEST: usize = 2000;
    let code = &source[code];
    memmem::find_iter(code.as_bytes(), b"import")
        .filter(|&at| at == 0 || code[..at].ends_with(['\n', ';']))
        .filter_map(|at| {
            import(
                source,
                &code[at + "import".len()..code.floor_char_boundary(at + LONGEST)],
            )
        })
}

fn import<'a>(source: &str, after_keyword: &'a str) -> Option<Import<'a>> {
    let (names, quoted) = after_keyword.split_at(after_keyword.find(['"', '\''])?);
    if !names.trim().is_empty() && !names.trim().ends_with("from") {
        return None;
    }
    let (quote, rest) = quoted.split_at(1);
    let (module, _) = rest.split_once(quote)?;
    Some(Import {
        module,
        span: span_of(source, module)?,
    })
}
