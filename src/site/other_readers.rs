//! How a page that no generator claims may be read, if not on GitHub.

use super::lookup::Lookup;
use crate::page::Page;
use crate::text::path;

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
