//! Hides the JavaScript of MDX: tags, expressions, imports and exports.

use memchr::memmem;

use super::{FILLER, Hidden, Mask, Prepass};
use crate::page::html::Tag;
use crate::page::jsx::Reach;
use crate::page::markers::{indentation, list_marker};
use crate::text::Span;
use crate::text::lines::{line_end, line_start, lines_from};

const ENDS_PLAIN_TEXT: [bool; 256] = {
    let (mut table, special, mut index) = ([false; 256], b"\n<{\\`]$", 0);
    while index < special.len() {
        table[special[index] as usize] = true;
        index += 1;
    }
    table
};

/// A line whose tags and expressions are hidden.
pub struct HiddenLine {
    /// They may have carried it on over further lines.
    pub end: usize,
    /// It holds something besides them.
    pub has_text: bool,
}

impl<'a> Prepass<'a> {
    /// Hides an import, an export or a fence that the site unwraps, and returns where it ends.
    pub(super) fn hide_whole_lines(&mut self, start: usize, text: Span) -> Option<usize> {
        let bytes = self.source.as_bytes();
        if bytes[text.start] == b'`' && self.unwraps_fence(text.clone()) {
            return Some(text.end);
        }
        if !self.at_block_start
            || text.start > start
            || !is_module_statement(bytes[text.clone()].trim_ascii_end())
        {
            return None;
        }
        let wrapper = self.unwrapped.last().filter(|wrapper| wrapper.end > start);
        let limit = wrapper.map_or(bytes.len(), |wrapper| {
            line_start(bytes, wrapper.end)
                .saturating_sub(1)
                .max(text.end)
        });
        let end = self.scanner.module_end(&bytes[..limit], start);
        self.hide(start..end, Hidden::Module, b' ');
        Some(end)
    }

    /// Blanks the line if it opens or closes an `mdx-code-block`.
    fn unwraps_fence(&mut self, line: Span) -> bool {
        let source = self.source;
        let last_end = self.unwrapped.last().map(|fence| fence.end);
        if let Some(marks) = source[line.clone()]
            .trim_end()
            .strip_suffix("mdx-code-block")
            && marks.len() >= 3
            && marks.bytes().all(|mark| mark == b'`')
            && last_end.is_none_or(|end| end < line.start)
            && !self.scanner.is_spent()
        {
            let closer = lines_from(source, line.end).find(|(_, closer)| closer.trim() == marks);
            let Some((at, _)) = closer else {
                self.scanner.waste(source.len() - line.end);
                return false;
            };
            self.unwrapped
                .push(line.start..line_end(source.as_bytes(), at));
        } else if last_end != Some(line.end) {
            return false;
        }
        self.view[line].fill(b' ');
        self.at_block_start = true;
        true
    }

    /// Hides the tags and expressions in the rest of a line.
    pub(super) fn hide_jsx(&mut self, line: Span) -> HiddenLine {
        let bytes = self.source.as_bytes();
        let without_jsx = self.last_jsx(&line).unwrap_or(line.start)..line.end;
        let mut at = line.start;
        let mut has_text = false;
        while let Some(&byte) = bytes.get(at)
            && byte != b'\n'
        {
            let reach = if has_text {
                Reach::Paragraph
            } else {
                Reach::Page
            };
            if matches!(byte, b'<' | b'{')
                && !self.scanner.is_spent()
                && let Some(mask) = self.jsx_at(at, reach)
            {
                at = mask.span.end;
                self.hide(mask.span, mask.hides, FILLER);
                continue;
            }
            has_text |= !byte.is_ascii_whitespace();
            at = match bytes[at..] {
                [b'\\', escaped, ..] if escaped.is_ascii_punctuation() => at + 2,
                [b'`', ..] => self.code_span_end(at),
                [b']', b'(', ..] => self.destination_end(at),
                [b'$', b'$', ..] => self.display_math_end(at),
                _ if !has_text => at + 1,
                _ if without_jsx.contains(&at) => {
                    memchr::memchr3(b'\\', b'`', b']', &bytes[at + 1..line.end])
                        .map_or(line.end, |length| at + 1 + length)
                }
                _ => at + 1 + plain_length(&bytes[at + 1..]),
            };
        }
        HiddenLine { end: at, has_text }
    }

    /// The last place in the line where a tag, an expression or math could open.
    fn last_jsx(&mut self, line: &Span) -> Option<usize> {
        let bytes = self.source.as_bytes();
        if self.next_jsx < line.start {
            self.next_jsx = memchr::memchr3(b'<', b'{', b'$', &bytes[line.start..])
                .map_or(usize::MAX, |length| line.start + length);
        }
        if self.next_jsx >= line.end {
            return None;
        }
        memchr::memrchr3(b'<', b'{', b'$', &bytes[line.clone()]).map(|length| line.start + length)
    }

    fn jsx_at(&mut self, at: usize, reach: Reach) -> Option<Mask<'a>> {
        let bytes = self.source.as_bytes();
        if bytes[at] == b'{' {
            return self.expression_at(at, reach);
        }
        if bytes[at..].starts_with(b"<!--") {
            let closer = self.scanner.find(bytes, at + 4, b"-->")?;
            return Some(Mask {
                span: at..closer + 3,
                hides: Hidden::Comment,
            });
        }
        let tag = Tag::read(self.source, at, reach, &mut self.scanner)?;
        if tag.closing {
            self.open_tags = self.open_tags.saturating_sub(1);
        } else if !tag.self_closing && !["br", "hr", "img"].contains(&tag.name) {
            self.open_tags += 1;
        }
        Some(Mask {
            span: tag.span.clone(),
            hides: Hidden::Tag(tag),
        })
    }

    fn expression_at(&mut self, at: usize, reach: Reach) -> Option<Mask<'a>> {
        let bytes = self.source.as_bytes();
        let reach = match bytes[at + 1..] {
            [b'/', b'*', ..] | [b'`', ..] => Reach::Page,
            _ => reach,
        };
        let end = self.scanner.expression_end(bytes, at, reach)?;
        let inside = self.source[at + 1..end - 1].trim();
        let is_comment = inside.len() >= 4 && inside.starts_with("/*") && inside.ends_with("*/");
        Some(Mask {
            span: at..end,
            hides: if is_comment {
                Hidden::Comment
            } else {
                Hidden::Expression
            },
        })
    }

    /// The end of the code span that opens at `start`, or of its backticks if none closes it.
    fn code_span_end(&mut self, start: usize) -> usize {
        let bytes = self.source.as_bytes();
        let run = |at: usize| bytes[at..].iter().take_while(|byte| **byte == b'`').count();
        let length = run(start);
        let mut at = start + length;
        while !self.scanner.is_spent()
            && let Some(step) = memchr::memchr2(b'`', b'\n', &bytes[at..])
        {
            at += step;
            if run(at) == length {
                return at + length;
            }
            if bytes[at] == b'\n' && !continues_paragraph(&bytes[indentation(bytes, at + 1).end..])
            {
                break;
            }
            at += run(at).max(1);
        }
        self.scanner.waste(at - start);
        start + length
    }

    /// Where the `)` of the `](` at `start` is, since a destination holds no JSX.
    fn destination_end(&mut self, start: usize) -> usize {
        if self.scanner.is_spent() {
            return start + 1;
        }
        let rest = &self.source.as_bytes()[start..];
        let length = memchr::memchr2(b')', b'\n', rest).unwrap_or(rest.len());
        if rest.get(length) == Some(&b')') {
            return start + length;
        }
        self.scanner.waste(length);
        start + 1
    }

    /// Math holds braces and angle brackets that are no JSX.
    fn display_math_end(&mut self, start: usize) -> usize {
        let rest = &self.source.as_bytes()[start + 2..];
        let near = &rest[..rest.len().min(4000)];
        let length = memmem::find(near, b"$$").filter(|length| {
            memmem::find(&near[..*length], b"`").is_none()
                && memmem::find(&near[..*length], b"</").is_none()
        });
        start + 2 + length.map_or(0, |length| length + 2)
    }
}

fn plain_length(text: &[u8]) -> usize {
    text.iter()
        .take_while(|byte| !ENDS_PLAIN_TEXT[usize::from(**byte)])
        .count()
}

fn continues_paragraph(rest: &[u8]) -> bool {
    rest.first()
        .is_some_and(|first| !b"\r\n<#|>".contains(first))
        && list_marker(rest).is_none()
        && !rest.starts_with(b"```")
        && !rest.starts_with(b"~~~")
}

fn is_module_statement(text: &[u8]) -> bool {
    const EXPORTED: [&str; 9] = [
        "const ", "let ", "var ", "function", "default ", "async ", "class ", "{", "*",
    ];
    match text.split_at_checked(7) {
        Some((b"import ", rest)) => rest.iter().any(|byte| b"{\"'".contains(byte)),
        Some((b"export ", rest)) => EXPORTED
            .iter()
            .any(|word| rest.starts_with(word.as_bytes())),
        _ => false,
    }
}
