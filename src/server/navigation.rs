//! From a link to its target, and from a page or heading to its links.

use gen_lsp_types as lsp;

use super::protocol::Positions;
use super::session::{Opened, Session};
use crate::error::Result;
use crate::repair::{self};
use crate::site::decoded;
use crate::text::{Span, path};

/// A file, or a heading of one.
struct Address {
    file: String,
    anchor: Option<String>,
}

pub struct HeadingHere {
    pub anchor: String,
    pub title: Span,
}

/// The heading on the line of an offset, if it has an anchor.
pub fn heading_at(page: &Opened, at: usize) -> Result<Option<HeadingHere>> {
    let Some(outline) = page.analysis.outline_of(&page.name) else {
        return Ok(None);
    };
    let is_on_line = |span: &Span| {
        let between = span.start.min(at)..span.start.max(at);
        page.text
            .get(between)
            .is_some_and(|text| !text.contains('\n'))
    };
    let Some(number) = outline.sections().position(|it| is_on_line(&it.title_span)) else {
        return Ok(None);
    };
    let title = outline.section(number).title_span;
    let anchor = outline.ids_of(number).next().map(str::to_owned);
    Ok(anchor.map(|anchor| HeadingHere { anchor, title }))
}

/// The target of the innermost link at an offset.
fn target_at(page: &Opened, at: usize) -> Result<Option<Address>> {
    let mut links = repair::outgoing(page.analysis, &page.name, None)?;
    links.retain(|link| link.reference.span.contains(&at));
    let innermost = links
        .into_iter()
        .min_by_key(|link| link.reference.span.len());
    Ok(innermost.and_then(|link| {
        let fragment = link
            .reference
            .text
            .rsplit_once('#')
            .map(|(_, fragment)| fragment);
        Some(Address {
            anchor: fragment
                .filter(|it| !it.is_empty())
                .map(|it| decoded(it).into_owned()),
            file: link.target?,
        })
    }))
}

pub fn definition(
    session: &mut Session,
    params: lsp::TextDocumentPositionParams,
) -> Result<Option<lsp::Location>> {
    let Some(page) = session.page(&params.text_document)? else {
        return Ok(None);
    };
    let Some(Address { file, anchor }) = target_at(&page, page.offset(params.position))? else {
        return Ok(None);
    };
    let mut text = String::new();
    let mut start = 0;
    if let Some(anchor) = anchor.filter(|_| path::is_page(&file)) {
        text = repair::source_of(page.analysis, &file)?;
        let site = page.analysis.workspace().sites.of(&file);
        let outline = page.analysis.outline_of(&file);
        let section =
            outline.and_then(|it| Some(it.section(it.section_named(&anchor, site)?).span));
        let explicit_id = || text.find(&format!("\"{anchor}\""));
        start = section
            .map(|span| span.start)
            .or_else(explicit_id)
            .unwrap_or_default();
    }
    let range = Positions::of(&text).range(&(start..start));
    Ok(Some(lsp::Location::new(page.uri_of(&file), range)))
}

pub fn references(
    session: &mut Session,
    params: lsp::TextDocumentPositionParams,
) -> Result<Option<Vec<lsp::Location>>> {
    let Some(page) = session.page(&params.text_document)? else {
        return Ok(None);
    };
    let at = page.offset(params.position);
    let here = Address {
        file: page.name.clone(),
        anchor: heading_at(&page, at)?.map(|heading| heading.anchor),
    };
    let Address { file, anchor } = target_at(&page, at)?.unwrap_or(here);
    let links = repair::incoming(page.analysis, &file, anchor.as_deref())?;
    let mut locations = Vec::new();
    for own in links.chunk_by(|one, other| one.reference.file == other.reference.file) {
        let text = repair::source_of(page.analysis, &own[0].reference.file)?;
        let (uri, positions) = (page.uri_of(&own[0].reference.file), Positions::of(&text));
        locations
            .extend(own.iter().map(|link| {
                lsp::Location::new(uri.clone(), positions.range(&link.reference.span))
            }));
    }
    Ok(Some(locations))
}
