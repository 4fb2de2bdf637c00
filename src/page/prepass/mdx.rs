//! Hides the JavaScript of MDX: tags, expressions, imports and exports.

use memchr::memmem;

use super::{FILLER, Hidden, Prepass, indentation, list_marker};
use crate::page::html::Tag;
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

impl<'a> Prepass<'a> {
    /// Hides an import, an export or a fence that the site unwraps, and returns where it ends.
    pub(super) fn hide_whole_lines(&mut self, start: usize, text: Span) -> Option<usize> {
        let bytes = self.source.as_bytes();
        if bytes[text.start] == b'`' && self.unwraps_fence(text.clone()) {
            return Some(text.end);
        } else if !self.at_block_start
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
        let (text, source) = (self.source[line.clone()].trim_end(), self.source);
        let opens = text
            .strip_suffix("mdx-code-block")
            .filter(|marks| marks.len() >= 3 && marks.bytes().all(|mark| mark == b'`'));
        if let Some(marks) = opens.filter(|_| {
            !self.scanner.is_spent()
                && self
                    .unwrapped
                    .last()
                    .is_none_or(|last| last.end < line.start)
        }) {
            let Some((at, _)) =
                lines_from(source, line.end).find(|(_, closer)| closer.trim() == marks)
            else {
                self.scanner.waste(source.len() - line.end);
                return false;
            };
            self.unwrapped
                .push(line.start..line_end(source.as_bytes(), at));
        } else if self
            .unwrapped
            .last()
            .is_none_or(|last| last.end != line.end)
        {
            return false;
        }
        self.view[line].fill(b' ');
        self.at_block_start = true;
        true
    }

    /// Hides the tags and expressions in the rest of a line. A line of nothing else becomes blank.
    pub(super) fn hide_jsx(&mut self, Span { start, end }: Span, may_be_blank: bool) -> usize {
        let bytes = self.source.as_bytes();
        if self.next_jsx < start {
            self.next_jsx = memchr::memchr3(b'<', b'{', b'$', &bytes[start..])
                .map_or(usize::MAX, |length| start + length);
        }
        let last_jsx =
            (self.next_jsx < end).then(|| memchr::memrchr3(b'<', b'{', b'$', &bytes[start..end]));
        let plain_from = start + last_jsx.flatten().unwrap_or(0);
        let (mut at, mut has_text) = (start, false);
        while let Some(&byte) = bytes.get(at).filter(|byte| **byte != b'\n') {
            let hidden = match byte {
                b'<' | b'{' if !self.scanner.is_spent() => self.jsx_at(at, has_text),
                _ => None,
            };
            if let Some((end, hides)) = hidden {
                self.hide(at..end, hides, FILLER);
                at = end;
                continue;
            }
            has_text |= !byte.is_ascii_whitespace();
            at = match byte {
                b'\\' if bytes.get(at + 1).is_some_and(u8::is_ascii_punctuation) => at + 2,
                b'`' => self.code_span_end(at),
                b']' if bytes.get(at + 1) == Some(&b'(') => self.closer_on_line(at, b')'),
                b'$' if bytes.get(at + 1) == Some(&b'$') => self.display_math_end(at),
                _ if has_text && (plain_from..end).contains(&at) => {
                    memchr::memchr3(b'\\', b'`', b']', &bytes[at + 1..end])
                        .map_or(end, |length| at + 1 + length)
                }
                _ if has_text => {
                    at + 1
                        + bytes[at + 1..]
                            .iter()
                            .take_while(|byte| !ENDS_PLAIN_TEXT[usize::from(**byte)])
                            .count()
                }
                _ => at + 1,
            };
        }
        if !has_text && may_be_blank {
            self.view[start..at].fill(b' ');
            self.at_block_start = true;
        }
        at
    }

    fn jsx_at(&mut self, at: usize, inline: bool) -> Option<(usize, Hidden<'a>)> {
        let bytes = self.source.as_bytes();
        if bytes[at] == b'{' {
            let end = self.scanner.expression_end(
                bytes,
                at,
                inline && !bytes[at..].starts_with(b"{/*") && !bytes[at..].starts_with(b"{`"),
            )?;
            let inside = self.source[at + 1..end - 1].trim();
            let is_comment =
                inside.len() >= 4 && inside.starts_with("/*") && inside.ends_with("*/");
            return Some((
                end,
                if is_comment {
                    Hidden::Comment
                } else {
                    Hidden::Expression
                },
            ));
        }
        if bytes[at..].starts_with(b"<!--") {
            let length = memmem::find(&bytes[at + 4..], b"-->");
            self.scanner.waste(if length.is_none() {
                bytes.len() - at
            } else {
                0
            });
            return Some((at + 7 + length?, Hidden::Comment));
        }
        let tag = Tag::read(self.source, at, inline, &mut self.scanner)?;
        if tag.closing {
            self.open_tags = self.open_tags.saturating_sub(1);
        } else if !tag.self_closing && !["br", "hr", "img"].contains(&tag.name) {
            self.open_tags += 1;
        }
        Some((tag.span.end, Hidden::Tag(tag)))
    }

    /// The end of the code span that opens at `start`, or of its backticks if none closes it.
    fn code_span_end(&mut self, start: usize) -> usize {
        let bytes = self.source.as_bytes();
        let run = |at: usize| bytes[at..].iter().take_while(|byte| **byte == b'`').count();
        let length = run(start);
        let mut at = start + length;
        while let Some(step) =
            memchr::memchr2(b'`', b'\n', &bytes[at..]).filter(|_| !self.scanner.is_spent())
        {
            at += step;
            if run(at) == length {
                return at + length;
            }
            if bytes[at] == b'\n' && !continues_paragraph(&bytes[indentation(bytes, at + 1).0..]) {
                break;
            }
            at += run(at).max(1);
        }
        self.scanner.waste(at - start);
        start + length
    }

    fn closer_on_line(&mut self, start: usize, closer: u8) -> usize {
        let rest = &self.source.as_bytes()[start..if self.scanner.is_spent() {
            start
        } else {
            self.source.len()
        }];
        let length = memchr::memchr2(closer, b'\n', rest).unwrap_or(rest.len());
        if rest.get(length) == Some(&closer) {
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
