//! The parts of a page whose prose is read, but never edited.

use crate::page::{Comment, Page, Syntax, merged};
use crate::text::{Span, script, without_bom};

/// Sorted and disjoint.
pub fn spans(page: &Page) -> Vec<Span> {
    let mut spans = switched_off(page);
    spans.extend(unfenced_metadata(page));
    // We do not model the anchors of HTML headings.
    let html_headings = page.headings.iter().filter(|heading| heading.is_html);
    spans.extend(html_headings.map(|heading| heading.span.clone()));
    merged(spans)
}

/// From each `kbcheck-fmt off` to the next `kbcheck-fmt on`, or to the end.
fn switched_off(page: &Page) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut off_since = None;
    for Comment { span, text } in &page.comments {
        let text = text.to_ascii_lowercase();
        let Some(switch) = text.strip_prefix("kbcheck-fmt") else {
            continue;
        };
        let switch = switch.trim_start_matches([' ', ':', '-']);
        if switch.starts_with("off") {
            off_since.get_or_insert(span.start);
        } else if switch.starts_with("on")
            && let Some(start) = off_since.take()
        {
            spans.push(start..span.end);
        }
    }
    if let Some(start) = off_since {
        spans.push(start..page.source.len());
    }
    spans
}

/// Python-Markdown also reads `key: value` lines at the very top of a page, with no fences around them.
fn unfenced_metadata(page: &Page) -> Option<Span> {
    if page.dialect.syntax != Syntax::PythonMarkdown {
        return None;
    }
    let first = page.blocks.first()?;
    let (key, _) = without_bom(&page.source[..first.span.end]).split_once(':')?;
    let is_key_byte = |byte| script::is_word_byte(byte) || byte == b'-';
    key.bytes().all(is_key_byte).then(|| first.span.clone())
}
