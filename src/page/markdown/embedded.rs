//! The tags, comments and imports in what is no Markdown: raw HTML, and whatever the pre-pass masked.

use memchr::memmem;

use crate::page::html::Tag;
use crate::page::jsx::{self, Reach, Scanner};
use crate::page::prepass::{Hidden, Mask};
use crate::page::{Link, LinkKind, Page, Piece, PieceKind, attribute_list};
use crate::text::{Span, span_of};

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
                page.tabs.push((span.start, title));
            }
        }
        Hidden::Expression => record_ids(page, text),
        Hidden::Module => {
            record_ids(page, text);
            record_imports(page, text);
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

fn record_imports<'a>(page: &mut Page<'a>, code: &'a str) {
    for (names, module) in jsx::imports(code) {
        page.imports.push((names, module));
        if let Some(span) = span_of(page.source, module) {
            page.links.push(Link {
                kind: LinkKind::Import,
                destination: Some(span.clone()),
                span,
                target: module.into(),
                doubtful: false,
            });
        }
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
    page.comments.push((span, inside.trim()));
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
                page.imports.extend(jsx::imports(&html[at..end]));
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
