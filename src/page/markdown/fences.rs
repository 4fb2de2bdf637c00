//! Fenced code: its id, and whether it closes.

use std::borrow::Cow;

use crate::page::{Fence, Page, attribute_list};
use crate::text::Span;
use crate::text::lines::{line_end, lines_from};

/// `code_end` is where the text inside the fences ends.
pub fn record(page: &mut Page, block: &Span, code_end: usize) {
    let bytes = page.source.as_bytes();
    let opener = block.start..line_end(bytes, block.start);
    let info = page.source[opener.clone()].trim_end();
    if page.dialect.attributes
        && let Some(brace) = info.find('{')
        && let Some(id) = attribute_list::id(&info[brace..])
    {
        page.ids.push(id.into());
    }
    let mark = info.chars().next().unwrap_or('`');
    let words = info.trim_start_matches(mark);
    let body_start = (opener.end + 1).min(block.end);
    page.fences.push(Fence {
        marks: opener.start..opener.start + info.len() - words.len(),
        language: words.split_whitespace().next().unwrap_or_default(),
        body: page.source.floor_char_boundary(body_start)
            ..page.source.ceil_char_boundary(code_end.max(body_start)),
    });
    let after_code = bytes
        .get(code_end.max(opener.end)..block.end)
        .unwrap_or_default();
    if !after_code.iter().any(|byte| matches!(byte, b'`' | b'~')) {
        page.unclosed_fences.push(opener);
    }
}

/// CommonMark allows tabs after a closing fence, and our parser only spaces. Offsets stay as they are.
pub fn without_tabs_after_closers(view: &str) -> Cow<'_, str> {
    let mut view = Cow::Borrowed(view);
    let mut at = 0;
    while let Some(offset) = memchr::memchr(b'\t', &view.as_bytes()[at..]) {
        let tab = at + offset;
        at = view.len() - view[tab..].trim_start_matches([' ', '\t']).len();
        let before = view[..tab].trim_end_matches(' ');
        if (before.ends_with("```") || before.ends_with("~~~"))
            && view[at..]
                .chars()
                .next()
                .is_none_or(|c| matches!(c, '\r' | '\n'))
        {
            view.to_mut().replace_range(tab..at, &" ".repeat(at - tab));
        }
    }
    view
}

/// Python-Markdown pairs fences before it reads lists and footnotes, so only their indentation counts.
pub fn forget_those_paired_by_line(page: &mut Page) {
    if page.unclosed_fences.is_empty() {
        return;
    }
    let paired = paired_line_ends(page.source);
    page.unclosed_fences
        .retain(|opener| paired.binary_search(&opener.end).is_err());
}

struct Opener<'a> {
    line_end: usize,
    indent: &'a str,
    marks: &'a str,
}

fn paired_line_ends(source: &str) -> Vec<usize> {
    let mut paired = Vec::new();
    let mut open: Option<Opener> = None;
    for (at, line) in lines_from(source, 0).filter(|(_, line)| !line.trim().is_empty()) {
        let (indent, text) = line.split_at(line.len() - line.trim_start().len());
        let marks = &text[..text.len() - text.trim_start_matches(['`', '~']).len()];
        let line_end = line_end(source.as_bytes(), at);
        open.take_if(|opener| !indent.starts_with(opener.indent));
        match &open {
            Some(opener) if indent == opener.indent && text.trim_end() == opener.marks => {
                paired.extend([opener.line_end, line_end]);
                open = None;
            }
            None if marks.len() >= 3 => {
                open = Some(Opener {
                    line_end,
                    indent,
                    marks,
                });
            }
            _ => {}
        }
    }
    paired
}
