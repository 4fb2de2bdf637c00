//! A view of MDX or Python-Markdown that a CommonMark parser reads correctly.
//!
//! The view is as long as the source, so offsets need no map. Tags and expressions are overwritten.
//! A line loses indentation by moving the line break before it to the right.

use memchr::memmem;

use super::Syntax;
use super::html::Tag;
use super::jsx::Scanner;
use crate::text::Span;
use crate::text::lines::{line_end, line_start, lines_from};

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
    View { bytes: pass.view, masks: pass.masks, unwrapped: pass.unwrapped, garbled: pass.scanner.is_spent() }
}

impl<'a> Prepass<'a> {
    /// Handles the line at `start`, and any that its masks run into. Returns where the last one ends.
    fn line(&mut self, start: usize) -> usize {
        let bytes = self.source.as_bytes();
        let (text_start, indent) = indentation(bytes, start);
        let end = if bytes.get(text_start) == Some(&b'\n') { text_start } else { line_end(bytes, text_start) };
        let text = bytes[text_start..end].trim_ascii_end();
        if text.is_empty() {
            self.at_block_start = true;
            self.fence = self.fence.filter(|fence| !fence.quoted);
            return end;
        }
        if self.continues_fence(start, indent, text) {
            return end;
        }
        if self.syntax.has_jsx() && self.unwraps_fence(text_start..end) {
            return end;
        }
        if self.syntax.has_jsx() && self.at_block_start && indent == 0 && is_module_statement(text) {
            let wrapper = self.unwrapped.last().filter(|wrapper| wrapper.end > start);
            let limit =
                wrapper.map_or(bytes.len(), |wrapper| line_start(bytes, wrapper.end).saturating_sub(1).max(end));
            let end = self.scanner.module_end(&bytes[..limit], start);
            self.hide(start..end, Hidden::Module, b' ');
            return end;
        }
        while self.containers.last().is_some_and(|container| indent < container.in_source) {
            self.containers.pop();
        }
        let container = self.container();
        let has_indented_code = self.syntax != Syntax::Mdx && self.open_tags == 0;
        if has_indented_code && self.at_block_start && indent >= container.in_source + 4 && fence_opener(text).is_none()
        {
            self.dedent(start, container.in_source - container.in_view);
            return end;
        }
        let cut = indent - container.in_view;
        let mut at = text_start;
        while let Some(width) = list_marker(&bytes[at..end]) {
            at += width;
            let in_source = indent + at - text_start;
            self.containers.push(Container { in_source, in_view: in_source - cut });
        }
        let content = at + quote_markers(&bytes[at..end]);
        let marked = if content > at { content + list_marker(&bytes[content..end]).unwrap_or(0) } else { at };
        self.at_block_start = text[0] == b'#';
        self.dedent(start, cut);
        if let Some((mark, length)) = fence_opener(&bytes[marked..end]) {
            self.fence = Some(Fence { mark, length, indent: indent + at - text_start, quoted: content > at, cut });
            end
        } else if self.syntax.has_jsx() {
            self.hide_jsx(content..end, at == text_start)
        } else {
            self.python_markdown_line(at..end, indent + at - text_start, cut);
            end
        }
    }

    /// Blanks the line if it opens or closes an `mdx-code-block`.
    fn unwraps_fence(&mut self, line: Span) -> bool {
        let (text, source) = (self.source[line.clone()].trim_end(), self.source);
        let opens = text
            .strip_suffix("mdx-code-block")
            .filter(|marks| marks.len() >= 3 && marks.bytes().all(|mark| mark == b'`'));
        if let Some(marks) =
            opens.filter(|_| !self.scanner.is_spent() && self.unwrapped.last().is_none_or(|last| last.end < line.start))
        {
            let Some((at, _)) = lines_from(source, line.end).find(|(_, closer)| closer.trim() == marks) else {
                self.scanner.waste(source.len() - line.end);
                return false;
            };
            self.unwrapped.push(line.start..line_end(source.as_bytes(), at));
        } else if self.unwrapped.last().is_none_or(|last| last.end != line.end) {
            return false;
        }
        self.view[line].fill(b' ');
        self.at_block_start = true;
        true
    }

    fn container(&self) -> Container {
        self.containers.last().copied().unwrap_or_default()
    }

    fn continues_fence(&mut self, start: usize, indent: usize, text: &[u8]) -> bool {
        let Some(fence) = self.fence.take() else { return false };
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
        let (tabs, spaces) = if kept <= room { (0, kept) } else { (kept / 4, kept % 4) };
        let Some(moved) = room.checked_sub(tabs + spaces).filter(|moved| *moved > 0) else { return };
        let first =
            if start == self.body { start } else { start - 1 - usize::from(self.source[..start].ends_with("\r\n")) };
        self.view[first..text_start].fill(b' ');
        self.view[start + moved - 1] = b'\n';
        self.view[start + moved..start + moved + tabs].fill(b'\t');
    }

    fn hide(&mut self, span: Span, hides: Hidden<'a>, filler: u8) {
        self.view[span.clone()].fill(filler);
        self.masks.push(Mask { span, hides });
    }

    /// Hides the tags and expressions in the rest of a line. A line of nothing else becomes blank.
    fn hide_jsx(&mut self, Span { start, end }: Span, may_be_blank: bool) -> usize {
        let bytes = self.source.as_bytes();
        if self.next_jsx < start {
            self.next_jsx =
                memchr::memchr3(b'<', b'{', b'$', &bytes[start..]).map_or(usize::MAX, |length| start + length);
        }
        let last_jsx = (self.next_jsx < end).then(|| memchr::memrchr3(b'<', b'{', b'$', &bytes[start..end]));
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
                    memchr::memchr3(b'\\', b'`', b']', &bytes[at + 1..end]).map_or(end, |length| at + 1 + length)
                }
                _ if has_text => {
                    at + 1 + bytes[at + 1..].iter().take_while(|byte| !ENDS_PLAIN_TEXT[usize::from(**byte)]).count()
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
            let is_comment = inside.len() >= 4 && inside.starts_with("/*") && inside.ends_with("*/");
            return Some((end, if is_comment { Hidden::Comment } else { Hidden::Expression }));
        }
        if bytes[at..].starts_with(b"<!--") {
            let length = memmem::find(&bytes[at + 4..], b"-->");
            self.scanner.waste(if length.is_none() { bytes.len() - at } else { 0 });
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
        while let Some(step) = memchr::memchr2(b'`', b'\n', &bytes[at..]).filter(|_| !self.scanner.is_spent()) {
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
        let rest = &self.source.as_bytes()[start..if self.scanner.is_spent() { start } else { self.source.len() }];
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
            memmem::find(&near[..*length], b"`").is_none() && memmem::find(&near[..*length], b"</").is_none()
        });
        start + 2 + length.map_or(0, |length| length + 2)
    }

    fn python_markdown_line(&mut self, span: Span, column: usize, cut: usize) {
        const OPENERS: [&str; 7] = ["!!! ", "??? ", "???+ ", "=== \"", "===+ ", "===! ", "===!+ "];
        let text = self.source[span.clone()].trim_end();
        let is_tight = |marks| {
            text.strip_prefix(marks).is_some_and(|kind: &str| kind.starts_with(|c: char| c.is_ascii_alphabetic()))
        };
        let opens_admonition =
            OPENERS.iter().any(|opener| text.starts_with(opener)) || is_tight("!!!") || is_tight("???");
        if opens_admonition || text.starts_with(":   ") {
            let in_view = self.containers.last().map_or(0, |container| container.in_view).min(column - cut);
            self.containers.push(Container { in_source: column + 4, in_view });
            if opens_admonition {
                self.hide(span.start..span.start + text.len(), Hidden::Admonition, b' ');
                self.at_block_start = true;
            } else {
                self.view[span.start..span.start + 4].copy_from_slice(b"   \n");
            }
        } else if text.starts_with('<') && self.runs_into_heading(span.end) {
            self.hide_tags(span);
        } else if text.starts_with('<') {
            self.hide_markdown_wrapper(span.start, text.len());
        } else if let Some(title) = text.strip_prefix('#').map(|rest| rest.trim_start_matches('#'))
            && text.len() - title.len() >= 2
            && title.starts_with(|c: char| !c.is_whitespace())
        {
            // `##Title` is a heading here. Losing a level costs less than losing the anchor.
            self.view[span.start + text.len() - title.len() - 1] = b' ';
        }
    }

    /// CommonMark would carry an HTML block on over that heading, and Python-Markdown does not.
    fn runs_into_heading(&self, line_end: usize) -> bool {
        let following = lines_from(self.source, line_end).skip(1).take(10).map(|(_, line)| line.trim_start());
        following.take_while(|line| !line.is_empty()).any(|line| line.starts_with('#') && line.contains("# "))
    }

    fn hide_tags(&mut self, Span { start: mut at, end }: Span) {
        while let Some(length) = memchr::memchr(b'<', &self.source.as_bytes()[at..end]) {
            let tag = Tag::read(&self.source[..end], at + length, true, &mut self.scanner);
            let Some(tag) = tag.filter(|tag| !["pre", "script", "style", "textarea"].iter().any(|name| tag.is(name)))
            else {
                return;
            };
            at = tag.span.end;
            self.hide(tag.span.clone(), Hidden::Tag(tag), FILLER);
        }
    }

    /// A tag with a `markdown` attribute, and the tag that closes it, do not start an HTML block.
    fn hide_markdown_wrapper(&mut self, start: usize, length: usize) {
        let Some(tag) = Tag::read(self.source, start, true, &mut self.scanner).filter(|tag| tag.span.len() == length)
        else {
            return;
        };
        if tag.attribute("markdown").is_some()
            || tag.closing && ["div", "figure", "details", "section"].contains(&tag.name) && self.wrapper_is_open(&tag)
        {
            self.hide(tag.span.clone(), Hidden::Tag(tag), b' ');
            self.at_block_start = true;
        }
    }

    fn wrapper_is_open(&self, closer: &Tag) -> bool {
        let same_name = |mask: &Mask| {
            if let Hidden::Tag(tag) = &mask.hides { (tag.name == closer.name).then_some(tag.closing) } else { None }
        };
        self.masks.iter().rev().take(200).find_map(same_name) == Some(false)
    }
}

const ENDS_PLAIN_TEXT: [bool; 256] = {
    let (mut table, special, mut index) = ([false; 256], b"\n<{\\`]$", 0);
    while index < special.len() {
        table[special[index] as usize] = true;
        index += 1;
    }
    table
};

/// Where the text of the line at `start` begins, and in which column.
fn indentation(bytes: &[u8], start: usize) -> (usize, usize) {
    let blanks = bytes[start..].iter().take_while(|byte| matches!(byte, b' ' | b'\t'));
    blanks.fold((start, 0), |(at, column), byte| (at + 1, if *byte == b'\t' { column / 4 * 4 + 4 } else { column + 1 }))
}

/// The width of a list marker and the spaces after it.
pub(super) fn list_marker(text: &[u8]) -> Option<usize> {
    if text.first().is_none_or(|first| !(b'*'..=b'9').contains(first)) {
        return None;
    }
    let digits = text.iter().take(10).take_while(|byte| byte.is_ascii_digit()).count();
    let width = match (digits, text.get(digits)?) {
        (0, b'-' | b'*' | b'+') | (1..=9, b'.' | b')') => digits + 1,
        _ => return None,
    };
    match text[width..].iter().take(5).take_while(|byte| matches!(byte, b' ' | b'\t')).count() {
        0 => None,
        5 => Some(width + 1),
        spaces => Some(width + spaces),
    }
}

fn quote_markers(text: &[u8]) -> usize {
    if text.starts_with(b">") { text.iter().take_while(|byte| matches!(byte, b'>' | b' ')).count() } else { 0 }
}

pub(super) fn fence_opener(text: &[u8]) -> Option<(u8, usize)> {
    let mark = *text.first().filter(|mark| matches!(mark, b'`' | b'~'))?;
    let length = text.iter().take_while(|byte| **byte == mark).count();
    (length >= 3 && (mark == b'~' || !text[length..].contains(&b'`'))).then_some((mark, length))
}

fn continues_paragraph(rest: &[u8]) -> bool {
    rest.first().is_some_and(|first| !b"\r\n<#|>".contains(first))
        && list_marker(rest).is_none()
        && !rest.starts_with(b"```")
        && !rest.starts_with(b"~~~")
}

fn is_module_statement(text: &[u8]) -> bool {
    const EXPORTED: [&str; 9] = ["const ", "let ", "var ", "function", "default ", "async ", "class ", "{", "*"];
    match text.split_at_checked(7) {
        Some((b"import ", rest)) => rest.iter().any(|byte| b"{\"'".contains(byte)),
        Some((b"export ", rest)) => EXPORTED.iter().any(|word| rest.starts_with(word.as_bytes())),
        _ => false,
    }
}
