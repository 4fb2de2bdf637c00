//! What a page's tags mean: ids, links, and bodies that are no prose.

use super::html::{Attribute, Tag, decoded};
use super::{Link, LinkKind, Page};
use crate::text::template::has_placeholder;
use crate::text::{Span, covers, span_of};

#[rustfmt::skip]
const VERBATIM_ELEMENTS: [&str; 14] = [
    "code", "kbd", "pre", "samp", "tt", "var", "script", "style", "textarea", "math", "svg",
    "CodeBlock", "Latex", "Mermaid",
];

const MEDIA_ELEMENTS: [&str; 8] = [
    "img", "video", "audio", "source", "track", "iframe", "embed", "script",
];

/// Tags in the sorted `inert` spans make no links.
pub fn record_ids_and_links<'a>(page: &mut Page<'a>, inert: &[Span]) {
    for tag in &page.tags {
        for attribute in &tag.attributes {
            let Some(value) = attribute.value else {
                continue;
            };
            if attribute.is("id") || attribute.is("name") && !tag.is_component() {
                page.ids.push(decoded(value));
            } else if let Some(kind) = link_kind(tag, attribute)
                && !covers(inert, tag.span.start)
            {
                // A Vue component, or the plugin behind it, reads its attributes in its own way.
                let is_custom = match kind {
                    LinkKind::Source => !tag.is_any(&MEDIA_ELEMENTS),
                    _ => tag.is_component(),
                };
                let link = |span: Span, written: &'a str| Link {
                    kind,
                    span,
                    destination: span_of(page.source, written),
                    target: decoded(written),
                    doubtful: is_custom && !page.dialect.syntax.has_jsx(),
                };
                if !attribute.is("srcset") {
                    page.links.push(link(attribute.span.clone(), value.trim()));
                    continue;
                }
                for url in srcset_urls(value) {
                    page.links
                        .extend(span_of(page.source, url).map(|span| link(span, url)));
                }
            }
        }
    }
}

fn link_kind(tag: &Tag, attribute: &Attribute) -> Option<LinkKind> {
    if tag.is_any(&["base", "use"]) {
        None
    } else if attribute.is("href") {
        Some(LinkKind::Href)
    } else if attribute.is("src") || attribute.is("srcset") {
        Some(LinkKind::Source)
    } else {
        None
    }
}

/// The URLs of `a.png 1x, b.png 2x`. A comma inside a URL belongs to it.
fn srcset_urls(srcset: &str) -> Vec<&str> {
    let mut urls = Vec::new();
    if has_placeholder(srcset) {
        return urls;
    }
    let mut rest = srcset;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_ascii_whitespace() || matches!(c, ',' | '>'));
        let Some(url) = rest.split_ascii_whitespace().next() else {
            return urls;
        };
        urls.push(url.trim_end_matches(','));
        rest = &rest[url.len()..];
        if !url.ends_with(',') {
            rest = rest.split_once(',').map_or("", |(_size, rest)| rest);
        }
    }
}

/// The bodies of `<code>` and its like. One that never closes runs to the end of its block.
pub fn verbatim_bodies(page: &Page) -> Vec<Span> {
    let mut bodies = Vec::new();
    let mut body_starts: [Option<usize>; VERBATIM_ELEMENTS.len()] = Default::default();
    for tag in page.tags.iter().filter(|tag| !tag.self_closing) {
        let Some(element) = VERBATIM_ELEMENTS.iter().position(|name| tag.is(name)) else {
            continue;
        };
        if !tag.closing {
            body_starts[element].get_or_insert(tag.span.end);
        } else if let Some(start) = body_starts[element].take() {
            bodies.push(start..tag.span.start);
        }
    }
    for start in body_starts.into_iter().flatten() {
        let block = page.blocks.partition_point(|block| block.span.end < start);
        bodies.push(start..page.blocks.get(block).map_or(start, |block| block.span.end));
    }
    bodies
}
