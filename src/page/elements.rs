//! What a page's tags mean: ids, links, and bodies that are no prose.

use super::html::{Attribute, Tag, decoded};
use super::{Link, LinkKind, Page};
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
pub fn record_ids_and_links(page: &mut Page, inert: &[Span]) {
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
                // A Vue component, or the plugin behind it, finds its source in its own way.
                let doubtful = kind == LinkKind::Source
                    && !page.dialect.syntax.has_jsx()
                    && !tag.is_any(&MEDIA_ELEMENTS);
                page.links.push(Link {
                    kind,
                    span: attribute.span.clone(),
                    destination: span_of(page.source, value.trim()),
                    target: decoded(value.trim()),
                    doubtful,
                });
            }
        }
    }
}

fn link_kind(tag: &Tag, attribute: &Attribute) -> Option<LinkKind> {
    if tag.is_any(&["base", "use"]) {
        None
    } else if attribute.is("href") {
        Some(LinkKind::Href)
    } else if attribute.is("src") {
        Some(LinkKind::Source)
    } else {
        None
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
