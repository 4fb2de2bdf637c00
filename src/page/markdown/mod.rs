//! Runs the CommonMark parser, and turns its events into blocks, pieces and links.

mod blocks;
pub mod destination;
mod embedded;
mod events;
mod fences;
mod links;

use std::cell::RefCell;

use events::Collector;
use pulldown_cmark::{BrokenLink, CowStr, Event, LinkType, Options, Parser};

use super::brackets::{Context, Definition};
use super::{Dialect, Page, Piece, Syntax, depth, prepass};
use crate::limits;
use crate::text::Span;

/// Fills in the page, and returns what its brackets may refer to. Fails only past a limit.
pub fn read(page: &mut Page) -> Result<Context, String> {
    let source = page.source;
    if !prepass::is_needed(page.dialect) {
        return parse(page, source, Vec::new());
    }
    let view = prepass::view(source, page.frontmatter.end, page.dialect);
    page.garbled = view.garbled;
    page.mdx_layout = view.mdx_layout;
    page.protected = view.unwrapped;
    let masked = view
        .masks
        .into_iter()
        .map(|mask| embedded::record_mask(page, mask))
        .collect();
    let text = simdutf8::basic::from_utf8(&view.bytes).expect("a view stays UTF-8");
    let context = parse(page, text, masked)?;
    if page.dialect.syntax == Syntax::PythonMarkdown {
        fences::forget_those_paired_by_line(page);
    }
    Ok(context)
}

/// `view` is the source, or a copy of it in which the `masked` pieces are overwritten.
fn parse(page: &mut Page, view: &str, masked: Vec<Piece>) -> Result<Context, String> {
    let view = &*fences::without_tabs_after_closers(view);
    let body = page.frontmatter.end;
    let text = &view[body..];
    let in_source = |span: Span| span.start + body..span.end + body;
    let unresolved = RefCell::new(Vec::new());
    let on_unresolved = |link: BrokenLink| {
        if link.link_type == LinkType::Reference {
            unresolved.borrow_mut().push(in_source(link.span));
        }
        None::<(CowStr, CowStr)>
    };
    let mut events =
        Parser::new_with_broken_link_callback(text, options(page.dialect), Some(on_unresolved))
            .into_offset_iter();

    let mut collector = Collector::new(page, view, masked);
    for (event, span) in events.by_ref() {
        match event {
            Event::Text(shown) if is_verbatim(text, &span, &shown) => {
                collector.verbatim_text(in_source(span));
            }
            event => collector.event(event, in_source(span)),
        }
        if collector.depth > limits::MARKDOWN_DEPTH {
            return Err(depth::refusal());
        }
    }
    let mut definitions = Vec::new();
    for (label, parsed) in events.reference_definitions().iter() {
        let definition = Definition {
            label: label.to_owned(),
            span: in_source(parsed.span.clone()),
        };
        collector.definition(&definition, &parsed.dest);
        definitions.push(definition);
    }
    definitions.sort_by_key(|definition| definition.span.start);
    Ok(Context {
        unresolved: unresolved.take(),
        definitions,
        numbered_items: collector.finish(),
    })
}

fn options(dialect: Dialect) -> Options {
    let mut options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS;
    options.set(Options::ENABLE_DEFINITION_LIST, dialect.definition_lists);
    options
}

/// Whether a reader sees the very bytes at `span`, as opposed to what an entity there stands for.
fn is_verbatim(text: &str, span: &Span, shown: &str) -> bool {
    text.get(span.clone())
        .is_some_and(|written| std::ptr::eq(written, shown) || written == shown)
}
