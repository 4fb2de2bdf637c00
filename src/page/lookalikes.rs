//! Text that parses as a link and is none, or is one that no reader will follow.

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::{Page, PieceKind};
use crate::page::{Link, LinkKind, Span};
use crate::text::covers;

pub fn sort_out(page: &mut Page) {
    doubt_demonstrations(page);
    let variables = template_variables(page);
    let mut links = std::mem::take(&mut page.links);
    links.retain_mut(|link| {
        link.doubtful |= covers(&variables, link.span.start);
        if is_directive(page, link) {
            // `@[code](./a.js)` takes in a file. Any other argument is an id.
            link.kind = LinkKind::Import;
            return link.target.starts_with('.');
        }
        // Logseq names a block as `((id))`, and a page as `[[name]]`.
        let is_no_path = link.target.starts_with("((") || link.target.starts_with("[[");
        !is_no_path && !is_bare_anchor(page, link)
    });
    page.links = links;
}

/// `@[name](argument)`, alone on its line, which markdown-it plugins read.
fn is_directive(page: &Page, link: &Link) -> bool {
    let (before, after) = (
        &page.source[..link.span.start],
        &page.source[link.span.end..],
    );
    link.kind == LinkKind::Markdown
        && before
            .strip_suffix('@')
            .is_some_and(|rest| rest.is_empty() || rest.ends_with('\n'))
        && (after.is_empty() || after.starts_with(['\r', '\n']))
        && !link.target.contains("://")
}

/// An `<a>` that only carries an id, and has nothing to click.
fn is_bare_anchor(page: &Page, link: &Link) -> bool {
    if link.kind != LinkKind::Href {
        return false;
    }
    let before = &page.tags[..page
        .tags
        .partition_point(|tag| tag.span.start <= link.span.start)];
    before.last().is_some_and(|tag| {
        tag.attribute("id").is_some()
            && tag.attribute("class").is_none()
            && page.source[tag.span.end..].starts_with("</a>")
    })
}

/// The bodies of `{% set name %}` blocks, which are stored and not shown.
fn template_variables(page: &Page) -> Vec<Span> {
    const LONGEST_TAG: usize = 80;
    let mut bodies = Vec::new();
    let mut start = None;
    // They are looked for in the source, since a page has no facts for the inside of an HTML block.
    for at in memmem::find_iter(page.source.as_bytes(), "{%") {
        let rest = &page.source[at + "{%".len()..];
        let Some((tag, _)) = rest[..rest.floor_char_boundary(LONGEST_TAG)].split_once("%}") else {
            continue;
        };
        match tag.trim_matches(['-', ' ']).split(' ').next() {
            Some("set") if !tag.contains('=') && !page.is_code(at) => start = Some(at),
            Some("endset") => bodies.extend(start.take().map(|start| start..at)),
            _ => {}
        }
    }
    bodies
}

/// A link that is also quoted as code beside itself shows the syntax, and need lead nowhere.
fn doubt_demonstrations(page: &mut Page) {
    let source = page.source;
    let mut quoted = FxHashSet::default();
    for piece in page.pieces.iter().filter(|it| it.kind == PieceKind::Code) {
        let code = source[piece.span.clone()].trim_matches('`').trim_ascii();
        if code.ends_with(')') && code.starts_with(['[', '!']) {
            quoted.extend(
                page.block_at(piece.span.start)
                    .map(|it| (it.span.start, code)),
            );
        }
    }
    if quoted.is_empty() {
        return;
    }
    for number in 0..page.links.len() {
        let span = page.links[number].span.clone();
        if let Some(block) = page.block_at(span.start) {
            page.links[number].doubtful |= quoted.contains(&(block.span.start, &source[span]));
        }
    }
}
