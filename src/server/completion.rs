//! Completes the path or the anchor of a link, in the style of the page's other links.

use gen_lsp_types as lsp;

use super::protocol::Positions;
use super::session::{Opened, Session};
use crate::error::Result;
use crate::index::{Escaping, PageId};
use crate::page::LinkKind;
use crate::site::{Destination, decoded};
use crate::text::lines::line_start;
use crate::text::path;

const MOST_PATHS: usize = 100;
const IMAGES: [&str; 7] = ["png", "jpg", "jpeg", "gif", "svg", "webp", "avif"];

/// The destination that the cursor is in, as far as it is typed.
struct Typed<'a> {
    kind: LinkKind,
    text: &'a str,
}

struct Offer {
    text: String,
    detail: String,
}

impl<'a> Typed<'a> {
    fn ending(line: &'a str) -> Option<Self> {
        let openers = [
            ("](", LinkKind::Markdown),
            ("]: ", LinkKind::Markdown),
            ("[[", LinkKind::Wiki),
            ("href=\"", LinkKind::Href),
            ("src=\"", LinkKind::Source),
        ];
        let found = openers
            .iter()
            .filter_map(|(opener, kind)| Some((line.rfind(opener)? + opener.len(), *kind)));
        let (start, mut kind) = found.max_by_key(|(start, _)| *start)?;
        let (before, text) = line.split_at(start);
        if kind == LinkKind::Markdown
            && before
                .rfind('[')
                .is_some_and(|at| before[..at].ends_with('!'))
        {
            kind = LinkKind::Image;
        }
        let is_closed =
            text.contains([')', ']', '"', '|']) || kind != LinkKind::Wiki && text.contains(' ');
        (!is_closed && Destination::parse(text).is_some()).then_some(Self { kind, text })
    }
}

pub fn complete(
    session: &mut Session,
    params: lsp::TextDocumentPositionParams,
) -> Result<Option<lsp::CompletionList>> {
    let Some(page) = session.page(&params.text_document)? else {
        return Ok(None);
    };
    let at = page.offset(params.position);
    let line = &page.text[line_start(page.text.as_bytes(), at)..at];
    let (Some(typed), Some(from)) = (
        Typed::ending(line),
        page.analysis.view().index.page_at(&page.name),
    ) else {
        return Ok(None);
    };
    let (replaced, offers) = match typed.text.split_once('#') {
        Some((path, fragment)) => (fragment, anchors(&page, from, typed.kind, path)?),
        None => (typed.text, paths(&page, from, &typed)),
    };
    let range = Positions::of(&page.text).range(&(at - replaced.len()..at));
    let is_path = !typed.text.contains('#');
    let item = |(number, offer): (usize, &Offer)| lsp::CompletionItem {
        label: offer.text.clone(),
        detail: Some(offer.detail.clone()),
        sort_text: Some(format!("{number:05}")),
        // Paths are already chosen by what was typed, which they need not start with.
        filter_text: Some(if is_path { replaced } else { &offer.text }.to_owned()),
        text_edit: Some(
            lsp::TextEdit::new(range, Escaping::of(typed.kind).spell(&offer.text, "")).into(),
        ),
        ..Default::default()
    };
    let items = offers.iter().enumerate().map(item).collect();
    Ok(Some(lsp::CompletionList {
        is_incomplete: is_path,
        items,
        ..Default::default()
    }))
}

fn anchors(page: &Opened, from: PageId, kind: LinkKind, path: &str) -> Result<Vec<Offer>> {
    /// Each heading's anchor takes a pass over those before it.
    const MOST_HEADINGS: usize = 500;
    let trace = page.analysis.view().resolver.trace(from, kind, path);
    let Some(file) = trace.files.iter().find(|file| path::is_page(file)) else {
        return Ok(Vec::new());
    };
    let Some(outline) = page.analysis.outline_of(file) else {
        return Ok(Vec::new());
    };
    let headings = outline.sections().enumerate().take(MOST_HEADINGS);
    let offers = headings.filter_map(|(number, heading)| {
        Some(Offer {
            text: outline.ids_of(number).next()?.to_owned(),
            detail: heading.title.to_owned(),
        })
    });
    Ok(offers.collect())
}

fn paths(page: &Opened, from: PageId, typed: &Typed) -> Vec<Offer> {
    let kb = page.analysis.view();
    let wants_image = matches!(typed.kind, LinkKind::Image | LinkKind::Source);
    let working = kb
        .graph
        .listed_targets(from)
        .map(|(number, _)| kb.index[from].link(number));
    let mut models = working
        .filter(|link| link.kind == typed.kind)
        .map(|link| link.destination().path);
    let site = kb.resolver.sites.of(&page.name);
    let model = models
        .find(|path| !path.is_empty())
        .unwrap_or(site.sample_link());

    let written = decoded(typed.text).to_lowercase();
    let words: Vec<&str> = written
        .split('/')
        .filter(|word| !matches!(*word, "" | "." | ".."))
        .collect();
    let all = kb.resolver.files.under("").iter();
    let mut files: Vec<&String> = all
        .filter(|file| {
            if wants_image {
                path::has_extension(file, &IMAGES)
            } else {
                path::is_page(file)
            }
        })
        .filter(|file| {
            **file != page.name && words.iter().all(|word| file.to_lowercase().contains(word))
        })
        .collect();
    let distance = |file: &str| {
        path::relative(path::parent(&page.name), file)
            .matches('/')
            .count()
    };
    files.sort_by_cached_key(|file| distance(file));
    let offer = |file: &String| {
        Some(Offer {
            text: kb.resolver.spell(from, typed.kind, model, file)?,
            detail: page.analysis.root().local(file).to_string(),
        })
    };
    files
        .into_iter()
        .take(MOST_PATHS)
        .filter_map(offer)
        .collect()
}
