//! A view of MDX, Python-Markdown or kramdown that a CommonMark parser reads correctly.
//!
//! The view is as long as the source, so offsets need no map. Tags and expressions are overwritten.
//! A line loses indentation by moving the line break before it to the right.

mod html;
mod liquid;
mod mdx;
mod python_markdown;

use super::html::Tag;
use super::jsx::Scanner;
use super::markers::{Indentation, fence_opener, indentation, list_marker, quote_markers};
use super::mdx::{JsxLine, Layout};
use super::{Dialect, Syntax};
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

/// A page's text as the CommonMark parser gets it. Its offsets are those of the source.
pub struct View<'a> {
    /// Still UTF-8: only whole characters are overwritten, and with ASCII.
    pub bytes: Vec<u8>,
    pub masks: Vec<Mask<'a>>,
    /// Each `mdx-code-block` fence, whose content Docusaurus reads as MDX.
    pub unwrapped: Vec<Span>,
    pub garbled: bool,
    pub mdx_layout: Layout,
}

/// A list item or admonition, by the column of its content.
#[derive(Clone, Copy, Default)]
struct Container {
    /// The offset of a list item's content.
    item: Option<usize>,
    in_source: usize,
    in_view: usize,
}

#[derive(Clone, Copy)]
struct Fence<'a> {
    marks: &'a [u8],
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
    fence: Option<Fence<'a>>,
    unwrapped: Vec<Span>,
    open_tags: usize,
    mdx_layout: Layout,
    /// Lines that end before this place hold no tag, expression or math.
    next_jsx: usize,
    /// No paragraph is open.
    at_block_start: bool,
}

pub fn is_needed(dialect: Dialect) -> bool {
    dialect.syntax != Syntax::CommonMark || dialect.kramdown || dialect.liquid || dialect.shortcodes
}

pub fn view(source: &str, body: usize, dialect: Dialect) -> View<'_> {
    let mut pass = Prepass {
        source,
        body,
        syntax: dialect.syntax,
        view: source.as_bytes().to_vec(),
        masks: Vec::new(),
        scanner: Scanner::for_text_of(source.len()),
        containers: Vec::new(),
        fence: None,
        unwrapped: Vec::new(),
        open_tags: 0,
        mdx_layout: Layout::default(),
        next_jsx: 0,
        at_block_start: true,
    };
    if dialect.liquid {
        liquid::hide_insides(source, body, &mut pass.view);
    } else if dialect.shortcodes {
        liquid::hide_insides_in_definitions(source, body, &mut pass.view);
    }
    if dialect.syntax != Syntax::CommonMark || dialect.kramdown {
        let mut start = body;
        while start < source.len() {
            start = pass.line(start) + 1;
        }
    }
    View {
        bytes: pass.view,
        masks: pass.masks,
        mdx_layout: pass.mdx_layout,
        unwrapped: pass.unwrapped,
        garbled: pass.scanner.is_spent(),
    }
}

impl<'a> Prepass<'a> {
    /// Handles the line at `start`, and any that its masks run into. Returns where the last one ends.
    fn line(&mut self, start: usize) -> usize {
        let bytes = self.source.as_bytes();
        let Indentation {
            end: text_start,
            columns: indent,
        } = indentation(bytes, start);
        let end = match bytes.get(text_start) {
            Some(b'\n') => text_start,
            _ => line_end(bytes, text_start),
        };
        let text = bytes[text_start..end].trim_ascii_end();
        if text.is_empty() {
            self.at_block_start = true;
            self.fence.take_if(|fence| fence.quoted);
            return end;
        }
        if self.continues_fence(start, indent, text) {
            return end;
        }
        if self.syntax.has_jsx()
            && let Some(end) = self.hide_whole_lines(start, text_start..end)
        {
            return end;
        }
        self.mdx_layout.has_unsure_containers |= self.may_continue_paragraph(indent, text);
        while indent < self.container().in_source {
            self.containers.pop();
        }
        let container = self.container();
        if self.is_indented_code(indent, text) {
            self.mdx_layout.has_unseen_tags |= text.contains(&b'<');
            self.dedent(start, container.in_source - container.in_view);
            return end;
        }
        let cut = indent - container.in_view;
        self.dedent(start, cut);
        self.at_block_start = text[0] == b'#';
        self.content(text_start..end, indent, cut)
    }

    /// Whether the line seems to close or open a list item, but may only carry on a paragraph.
    fn may_continue_paragraph(&self, indent: usize, text: &[u8]) -> bool {
        if self.at_block_start {
            return false;
        }
        let is_item = list_marker(text).is_some();
        if indent < self.container().in_source {
            let is_tag_line = text.starts_with(b"<") && text.ends_with(b">");
            return !is_item && !is_tag_line && text[0] != b'#' && fence_opener(text).is_none();
        }
        // Only a list that starts at 1 interrupts a paragraph.
        is_item && text[0].is_ascii_digit() && !matches!(text, [b'1', b'.' | b')', ..])
    }

    fn is_indented_code(&self, indent: usize, text: &[u8]) -> bool {
        let is_allowed = self.syntax != Syntax::Mdx && self.open_tags == 0;
        is_allowed
            && self.at_block_start
            && indent >= self.container().in_source + 4
            && fence_opener(text).is_none()
    }

    /// Handles a line's text, which stands in the column `indent` and moves `cut` columns to the left.
    fn content(&mut self, text: Span, indent: usize, cut: usize) -> usize {
        let bytes = &self.source.as_bytes()[..text.end];
        let column_of = |at: usize| indent + at - text.start;
        let mut in_item = text.start;
        while let Some(width) = list_marker(&bytes[in_item..]) {
            in_item += width;
            self.containers.push(Container {
                item: Some(in_item),
                in_source: column_of(in_item),
                in_view: column_of(in_item) - cut,
            });
        }
        let in_quote = in_item + quote_markers(&bytes[in_item..]);
        let innermost = in_quote + list_marker(&bytes[in_quote..]).unwrap_or(0);
        if let Some(marks) = fence_opener(&bytes[innermost..]) {
            self.fence = Some(Fence {
                marks,
                indent: column_of(in_item),
                quoted: in_quote > in_item,
                cut,
            });
            return text.end;
        }
        if self.syntax == Syntax::CommonMark {
            self.html_line(in_item..text.end);
            return text.end;
        }
        if self.syntax == Syntax::PythonMarkdown {
            self.python_markdown_line(in_item..text.end, column_of(in_item), cut);
            return text.end;
        }
        if is_definition(&bytes[innermost..]) {
            return text.end;
        }
        let line = self.hide_jsx(innermost..text.end);
        if !line.has_text {
            self.mdx_layout.jsx_lines.push(JsxLine {
                span: innermost..line.end,
                item: self.container().item,
                quotes: memchr::memchr_iter(b'>', &bytes[in_item..in_quote]).count(),
            });
        }
        // Blanking the first line of a list item would empty the item.
        if !line.has_text && in_item == text.start && innermost == in_quote {
            self.view[in_quote..line.end].fill(b' ');
            self.at_block_start = true;
        }
        line.end
    }

    fn container(&self) -> Container {
        self.containers.last().copied().unwrap_or_default()
    }

    /// Handles the line if it belongs to the open fence, which ends otherwise.
    fn continues_fence(&mut self, start: usize, indent: usize, mut text: &[u8]) -> bool {
        let Some(fence) = self.fence.take() else {
            return false;
        };
        let container = self.container();
        if indent < container.in_source || fence.quoted && text[0] != b'>' {
            return false;
        }
        if fence.quoted {
            text = &text[quote_markers(text)..];
        }
        let is_closer =
            text.starts_with(fence.marks) && text.iter().all(|byte| *byte == fence.marks[0]);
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
        let Indentation {
            end: text_start,
            columns: indent,
        } = indentation(self.source.as_bytes(), start);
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

/// `[label]: destination`, whose angle brackets and braces are no JSX.
fn is_definition(line: &[u8]) -> bool {
    if !line.starts_with(b"[") || line.starts_with(b"[^") {
        return false;
    }
    let Some(label_end) = memchr::memchr(b']', line) else {
        return false;
    };
    let Some(rest) = line[label_end..].strip_prefix(b"]:") else {
        return false;
    };
    let rest = rest.trim_ascii();
    let is_one_word = !rest.contains(&b' ');
    is_one_word
        || rest.ends_with(b"\"")
        || rest.starts_with(b"<") && memchr::memchr(b'>', rest) == Some(rest.len() - 1)
}
