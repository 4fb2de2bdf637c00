//! The tags, comments and imports in what is no Markdown: raw HTML, and whatever the pre-pass masked.

use memchr::memmem;

use crate::page::html::Tag;
use crate::page::jsx::{self, Reach, Scanner};
use crate::page::prepass::{Hidden, Mask};
use crate::page::{Comment, Link, LinkKind, Page, Piece, PieceKind, Tab, attribute_list};
use crate::text::Span;

/// Keeps the facts that a mask hides, and returns the piece that it makes inside a paragraph.
pub fn record_mask<'a>(page: &mut Page<'a>, Mask { span, hides }: Mask<'a>) -> Piece {
    let text = &page.source[span.clone()];
    let kind = match hides {
        Hidden::Expression => PieceKind::Opaque,
        _ => PieceKind::Tag,
    };
    match hides {
        Hidden::Tag(tag) => page.tags.push(tag),
        Hidden::Comment => record_comment(page, span.clone()),
        Hidden::Admonition => {
            if text.starts_with('=')
                && let Some(title) = text.split('"').nth(1)
            {
                page.tabs.push(Tab {
                    span: span.clone(),
                    title,
                });
            }
        }
        Hidden::Expression => record_ids(page, text),
        Hidden::Module => {
            record_ids(page, text);
            record_imports(page, span.clone());
            page.modules.push(span.clone());
        }
    }
    Piece { kind, span }
}

/// The ids of the tags in JavaScript, or the one that `{#id}` sets.
fn record_ids<'a>(page: &mut Page<'a>, code: &'a str) {
    for after_name in code.split(" id=").skip(1) {
        if let Some(value) = after_name.strip_prefix(['"', '\'']) {
            let id = value.split(['"', '\'']).next().unwrap_or(value);
            page.ids.push(id.into());
        }
    }
    if page.dialect.attributes
        && let Some(id) = attribute_list::id(code)
    {
        page.ids.push(id.into());
    }
}

fn record_imports(page: &mut Page, code: Span) {
    for import in jsx::imports(page.source, code) {
        page.links.push(Link {
            kind: LinkKind::Import,
            span: import.span.clone(),
            destination: Some(import.span.clone()),
            target: import.module.into(),
            doubtful: false,
        });
        page.imports.push(import);
    }
}

fn record_comment(page: &mut Page, span: Span) {
    let text = &page.source[span.clone()];
    let inside = match text.strip_prefix("<!--") {
        Some(rest) => rest.strip_suffix("-->").unwrap_or(rest),
        None => text
            .trim_matches(['{', '}'])
            .trim()
            .trim_matches(['/', '*']),
    };
    page.comments.push(Comment {
        span,
        text: inside.trim(),
    });
}

/// Finds the tags and comments in raw HTML.
pub fn record_html(page: &mut Page, span: Span, scanner: &mut Scanner) {
    let source = page.source;
    let html = &source[..source.ceil_char_boundary(span.end)];
    let mut at = span.start;
    while let Some(start) = find(html, at, "<") {
        at = start + 1;
        if html[start..].starts_with("<!--") {
            // Browsers carry a comment on past the end of the HTML block that it opened in.
            let end = find(source, start + 2, "-->").map_or(html.len(), |closer| closer + 3);
            record_comment(page, start..end);
            at = end.min(html.len());
        } else if let Some(tag) = Tag::read(html, start, Reach::Page, scanner) {
            at = tag.span.end;
            if opens_raw_text(&tag) {
                let end = find(html, at, &format!("</{}", tag.name)).unwrap_or(html.len());
                page.imports.extend(jsx::imports(source, at..end));
                if tag.is("script") {
                    page.modules.push(at..end);
                }
                at = end;
            }
            page.tags.push(tag);
        }
    }
}

fn opens_raw_text(tag: &Tag) -> bool {
    !tag.closing && !tag.self_closing && tag.is_any(&["script", "style", "textarea"])
}

fn find(text: &str, from: usize, needle: &str) -> Option<usize> {
    memmem::find(&text.as_bytes()[from..], needle.as_bytes()).map(|length| from + length)
}
