//! GitBook's `{% … %}` blocks that name a file or have a title.

use crate::page::{Link, LinkKind, Page, Template};
use crate::text::span_of;

pub fn name<'a>(block: &Template<'a>) -> &'a str {
    block.text.split_whitespace().next().unwrap_or_default()
}

/// The quoted text after `opening`, such as `url=`.
fn quoted_after<'a>(block: &Template<'a>, opening: &str) -> Option<&'a str> {
    let (_, value) = block.text.split_once(opening)?;
    let value = value.trim_start();
    let quote = value.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    Some(value[1..].split_once(quote)?.0)
}

pub fn title<'a>(block: &Template<'a>) -> Option<&'a str> {
    quoted_after(block, " title=")
}

pub fn included_file<'a>(block: &Template<'a>) -> Option<&'a str> {
    if name(block) != "include" {
        return None;
    }
    quoted_after(block, "include")
}

pub fn links<'a>(page: &Page<'a>) -> Vec<Link<'a>> {
    let link_in = |block: &Template<'a>| {
        let file = match name(block) {
            "content-ref" => quoted_after(block, " url="),
            "page-ref" => quoted_after(block, " page="),
            "file" | "openapi" | "swagger" => quoted_after(block, " src="),
            _ => included_file(block),
        }?;
        let span = span_of(page.source, file)?;
        Some(Link {
            kind: LinkKind::Reference,
            destination: Some(span.clone()),
            span,
            target: file.replace("\\_", "_").into(),
            doubtful: false,
        })
    };
    page.templates.iter().filter_map(link_in).collect()
}
