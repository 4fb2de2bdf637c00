//! The addresses of other sites that a page links to or shows. Only the commands that list or ask them look.

use super::{Link, LinkKind, Page, PieceKind, merged};
use crate::text::covers;

fn is_web(text: &str) -> bool {
    text.split_once("://").is_some_and(|(scheme, _)| {
        ["http", "https"].contains(&scheme.to_ascii_lowercase().as_str())
    })
}

/// In order. Those in code are samples, and are left out. A bare one is doubtful where renderers differ
/// on where it ends.
pub fn all_in(page: &Page) -> Vec<Link<'static>> {
    let linked = page.links.iter().filter(|link| is_web(&link.target));
    let mut addresses: Vec<Link> = linked
        .map(|link| Link {
            target: link.target.to_string().into(),
            span: link.span.clone(),
            destination: link.destination.clone(),
            kind: link.kind,
            doubtful: link.doubtful,
        })
        .collect();
    let links = merged(page.links.iter().map(|link| link.span.clone()).collect());
    let mut end = 0;
    for start in memchr::memmem::find_iter(page.source.as_bytes(), "http") {
        let is_shown = || {
            page.block_at(start).is_some()
                && page
                    .piece_at(start)
                    .is_none_or(|piece| !matches!(piece.kind, PieceKind::Code | PieceKind::Tag))
        };
        if start >= end && !covers(&links, start) && is_shown() {
            let url = bare_url(&page.source[start..]);
            end = start + url.len();
            if is_web(url) {
                addresses.push(Link {
                    kind: LinkKind::Markdown,
                    span: start..end,
                    destination: Some(start..end),
                    target: url.to_owned().into(),
                    doubtful: !url.is_ascii() || url.contains('\\'),
                });
            }
        }
    }
    addresses.sort_by_key(|address| address.span.start);
    addresses
}

/// See <https://github.github.com/gfm/#autolinks-extension->.
fn bare_url(text: &str) -> &str {
    let word = text
        .split(|c: char| c.is_whitespace() || "<>\"`|]，。、；：！？（）「」".contains(c))
        .next()
        .unwrap_or(text);
    let mut unopened = word
        .matches(')')
        .count()
        .saturating_sub(word.matches('(').count());
    word.trim_end_matches(|c: char| {
        let is_stray = c == ')' && unopened > 0;
        unopened -= usize::from(is_stray);
        is_stray || "?!.,:;*_~'".contains(c)
    })
}
