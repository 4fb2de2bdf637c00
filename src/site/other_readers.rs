//! How a page that no generator claims may be read, if not on GitHub.

use super::lookup::Lookup;
use super::target::{Request, Target};
use super::{plain, wikilink};
use crate::page::{LinkKind, Page};
use crate::text::path;

/// What a link shows about the reader that its page was written for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sign {
    /// It names a page's file, and works on GitHub.
    File,
    /// It works only on a built site.
    Route,
    /// It works only in a vault.
    Note,
}

/// Whether a destination is written as the routes of a built site are.
pub fn is_route_shaped(path: &str) -> bool {
    !path.is_empty()
        && (path.starts_with('/') && !path::is_page(path)
            || path::extension(path).is_none_or(|it| it == "html"))
}

/// Whether the page uses what only some site generator would understand.
pub fn is_written_for_a_site(page: &Page) -> bool {
    const FIELDS: [&str; 12] = [
        "layout",
        "permalink",
        "slug",
        "sidebar",
        "sidebar_label",
        "sidebar_position",
        "sidebarDepth",
        "nav_order",
        "weight",
        "linkTitle",
        "redirect_from",
        "ms.date",
    ];
    let mut fields = page.frontmatter.fields().entries().iter();
    fields.any(|field| FIELDS.contains(&field.key.as_str()))
}

/// What some generator would serve for a link that GitHub does not follow.
pub fn as_route(request: Request, lookup: &Lookup) -> Target {
    const ENDINGS: [&str; 8] = [
        "",
        ".md",
        ".mdx",
        "/index.md",
        "/index.mdx",
        "/_index.md",
        "/README.md",
        ".ipynb",
    ];
    const STATIC_FOLDERS: [&str; 3] = ["", "static", "public"];
    let stem = request.path.trim_end_matches('/');
    let stem = stem.strip_suffix(".html").unwrap_or(stem);
    let mut starts = Vec::new();
    if request.is_rooted() {
        for folder in path::ancestors(request.from) {
            starts.extend(STATIC_FOLDERS.map(|name| path::child(folder, name)));
        }
    } else {
        // A page may be served as a folder.
        starts.extend(
            [
                path::parent(request.from),
                path::without_extension(request.from),
            ]
            .map(str::to_owned),
        );
    }
    let files = starts.iter().filter_map(|start| path::join(start, stem));
    lookup.file(files.flat_map(|file| ENDINGS.map(|ending| format!("{file}{ending}"))))
}

pub fn as_note(request: Request, lookup: &Lookup) -> Target {
    wikilink::find_note("", request, lookup)
}

pub fn sign(request: Request, lookup: &Lookup) -> Option<Sign> {
    let is_found = |target: Target| !target.files().is_empty();
    let sign = match request.kind {
        LinkKind::Import => return None,
        LinkKind::Wiki if wikilink::names_a_file(request, lookup) => Sign::Note,
        LinkKind::Wiki => return None,
        _ if !plain::resolve(request, lookup).is_missing() => {
            if !path::is_page(request.path) {
                return None;
            }
            Sign::File
        }
        _ if is_found(as_route(request, lookup)) => Sign::Route,
        _ => return None,
    };
    Some(sign)
}

/// Whether a fragment spells the path of a page, beside an `index.html` that may route by it.
pub fn is_hash_route(from: &str, fragment: &str, lookup: &Lookup) -> bool {
    let is_in = |folder: &str| {
        lookup.files.is_file(&path::child(folder, "index.html"))
            && path::join(folder, fragment.trim_end_matches(".md")).is_some_and(|stem| {
                lookup.files.is_file(&format!("{stem}.md")) || lookup.files.is_folder(&stem)
            })
    };
    path::ancestors(from).any(is_in)
}
