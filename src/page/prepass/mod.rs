//! A view of MDX or Python-Markdown that a CommonMark parser reads correctly.
//!
//! The view is as long as the source, so offsets need no map. Tags and expressions are overwritten.
//! A line loses indentation by moving the line break before it to the right.

mod mdx;
mod python_markdown;

use super::Syntax;
use super::html::Tag;
use super::jsx::Scanner;
use crate::text::Span;
use crate::text::lines::line_end;

/// Punctuation, like the `<` and `{` that it hides, so that emphasis beside it parses the same.
const FILLER: u8 = b'%';

pub struct Mask<'a> {
    pub span: Span,
    pub hides: Hidden<'a>,
}

pub enum Hidden<'a> {
    Tag(Tag<'a>),
    Comment,
    Expression,
    Module,
    /// The line that opens an admonition or a tab.
    Admonition,
}

pub struct View<'a> {
    /// Still UTF-8: only whole characters are overwritten, and with ASCII.
    pub bytes: Vec<u8>,
    pub masks: Vec<Mask<'a>>,
    /// Each `mdx-code-block` fence, whose content Docusaurus reads as MDX.
    pub unwrapped: Vec<Span>,
    pub garbled: bool,
}

/// A list item or admonition, by the column of its content.
#[derive(Clone, Copy, Default)]
struct Container {
    in_source: usize,
    in_view: usize,
}

#[derive(Clone, Copy)]
struct Fence {
    mark: u8,
    length: usize,
    indent: usize,
    quoted: bool,
    /// The columns that its lines lose.
    cut: usize,
}

struct Prepass<'a> {
    source: &'a str,
    body: usize,
    syntax: Syntax,
    view: Vec<u8>,
    masks: Vec<Mask<'a>>,
    scanner: Scanner,
    containers: Vec<Container>,
    fence: Option<Fence>,
    unwrapped: Vec<Span>,
    open_tags: usize,
    /// Lines that end before this place hold no tag, expression or math.
    next_jsx: usize,
    /// No paragraph is open.
    at_block_start: bool,
}

pub fn view(source: &str, body: usize, syntax: Syntax) -> View<'_> {
    let mut pass = Prepass {
        source,
        body,
        syntax,
        view: source.as_bytes().to_vec(),
        masks: Vec::new(),
        scanner: Scanner::for_text_of(source.len()),
        containers: Vec::new(),
        fence: None,
        unwrapped: Vec::new(),
        open_tags: 0,
        next_jsx: 0,
        at_block_start: true,
    };
    let mut start = body;
    while start < source.len() {
        start = pass.line(start) + 1;
    }
    View {
        bytes: pass.view,
        masks: pass.masks,
        unwrapped: pass.unwrapped,
        garbled: pass.scanner.is_spent(),
    }
}

impl<'a> Prepass<'a> {
    /// Handles the line at `start`, and any that its masks run into. Returns where the last one ends.
    fn line(&mut self, start: usize) -> usize {
        let bytes = self.source.as_bytes();
        let (text_start, indent) = indentation(bytes, start);
        let end = if bytes.get(text_start) == Some(&b'\n') {
            text_start
        } else {
            line_end(bytes, text_start)
        };
        let text = bytes[text_start..end].trim_ascii_end();
        if text.is_empty() {
            self.at_block_start = true;
            self.fence = self.fence.filter(|fence| !fence.quoted);
            return end;
        }
        if self.continues_fence(start, indent, text) {
            return end;
        }
        if let Some(end) = self
            .syntax
            .has_jsx()
            .then(|| self.hide_whole_lines(start, text_start..end))
            .flatten()
        {
            return end;
        }
        while self
            .containers
            .last()
            .is_some_and(|container| indent < container.in_source)
        {
            self.containers.pop();
        }
        let container = self.container();
        let has_indented_code = self.syntax != Syntax::Mdx && self.open_tags == 0;
        if has_indented_code
            && self.at_block_start
            && indent >= container.in_source + 4
            && fence_opener(text).is_none()
        {
            self.dedent(start, container.in_source - container.in_view);
            return end;
        }
        let cut = indent - container.in_view;
        let mut at = text_start;
        while let Some(width) = list_marker(&bytes[at..end]) {
            at += width;
            let in_source = indent + at - text_start;
            self.containers.push(Container {
                in_source,
                in_view: in_source - cut,
            });
        }
        let content = at + quote_markers(&bytes[at..end]);
        let marked = if content > at {
            content + list_marker(&bytes[content..end]).unwrap_or(0)
        } else {
            at
        };
        self.at_block_start = text[0] == b'#';
        self.dedent(start, cut);
        if let Some((mark, length)) = fence_opener(&bytes[marked..end]) {
            self.fence = Some(Fence {
                mark,
                length,
                indent: indent + at - text_start,
                quoted: content > at,
                cut,
            });
            end
        } else if self.syntax.has_jsx() {
            self.hide_jsx(content..end, at == text_start)
        } else {
            self.python_markdown_line(at..end, indent + at - text_start, cut);
            end
        }
    }

    fn container(&self) -> Container {
        self.containers.last().copied().unwrap_or_default()
    }

    fn continues_fence(&mut self, start: usize, indent: usize, text: &[u8]) -> bool {
        let Some(fence) = self.fence.take() else {
            return false;
        };
        let container = self.container();
        let text = if fence.quoted && text[0] == b'>' {
            &text[quote_markers(text)..]
        } else if fence.quoted {
            return false;
        } else {
            text
        };
        let is_closer = text.len() >= fence.length && text.iter().all(|byte| *byte == fence.mark);
        if indent < container.in_source {
            return false;
        }
        if is_closer && (self.syntax.has_jsx() || indent < fence.indent + 4) {
            self.dedent(start, indent - container.in_view);
            self.at_block_start = true;
        } else {
            self.dedent(start, fence.cut.min(indent - container.in_view));
            self.fence = Some(fence);
        }
        true
    }

    /// Takes `columns` of indentation off the line at `start`.
    fn dedent(&mut self, start: usize, columns: usize) {
        if columns == 0 {
            return;
        }
        let (text_start, indent) = indentation(self.source.as_bytes(), start);
        // Tabs stand for what is kept only where spaces cannot.
        let kept = indent - columns;
        let room = text_start - start;
        let (tabs, spaces) = if kept <= room {
            (0, kept)
        } else {
            (kept / 4, kept % 4)
        };
        let Some(moved) = room.checked_sub(tabs + spaces).filter(|moved| *moved > 0) else {
            return;
        };
        let first = if start == self.body {
            start
        } else {
            start - 1 - usize::from(self.source[..start].ends_with("\r\n"))
        };
        self.view[first..text_start].fill(b' ');
        self.view[start + moved - 1] = b'\n';
        self.view[start + moved..start + moved + tabs].fill(b'\t');
    }

    fn hide(&mut self, span: Span, hides: Hidden<'a>, filler: u8) {
        self.view[span.clone()].fill(filler);
        self.masks.push(Mask { span, hides });
    }
}

/// Where the text of the line at `start` begins, and in which column.
fn indentation(bytes: &[u8], start: usize) -> (usize, usize) {
    let blanks = bytes[start..]
        .iter()
        .take_while(|byte| matches!(byte, b' ' | b'\t'));
    blanks.fold((start, 0), |(at, column), byte| {
        (
            at + 1,
            if *byte == b'\t' {
                column / 4 * 4 + 4
            } else {
                column + 1
            },
        )
    })
}

/// The width of a list marker and the spaces after it.
pub(super) fn list_marker(text: &[u8]) -> Option<usize> {
    if text
        .first()
        .is_none_or(|first| !(b'*'..=b'9').contains(first))
    {
        return None;
    }
    let digits = text
        .iter()
        .take(10)
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    let width = match (digits, text.get(digits)?) {
        (0, b'-' | b'*' | b'+') | (1..=9, b'.' | b')') => digits + 1,
        _ => return None,
    };
    match text[width..]
        .iter()
        .take(5)
        .take_while(|byte| matches!(byte, b' ' | b'\t'))
        .count()
    {
        0 => None,
        5 => Some(width + 1),
        spaces => Some(width + spaces),
    }
}

fn quote_markers(text: &[u8]) -> usize {
    if text.starts_with(b">") {
        text.iter()
            .take_while(|byte| matches!(byte, b'>' | b' '))
            .count()
    } else {
        0
    }
}

pub(super) fn fence_opener(text: &[u8]) -> Option<(u8, usize)> {
    let mark = *text.first().filter(|mark| matches!(mark, b'`' | b'~'))?;
    let length = text.iter().take_while(|byte| **byte == mark).count();
    (length >= 3 && (mark == b'~' || !text[length..].contains(&b'`'))).then_some((mark, length))
}
