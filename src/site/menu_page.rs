//! A Markdown page whose links are a site's navigation, such as `SUMMARY.md` or `_sidebar.md`.

use super::files::Files;
use super::navigation::NavigationEntry;
use super::target::Target;
use super::url::{self, Destination};
use crate::page::{Dialect, Link, LinkKind, Page};
use crate::text::nfc;

/// Whether the link names a whole page. The others stay links, so that their anchors are checked.
pub fn is_entry(link: &Link) -> bool {
    link.kind == LinkKind::Markdown
        && !link.doubtful
        && Destination::parse(&link.target)
            .is_some_and(|it| !it.path.is_empty() && it.path == link.target)
}

/// The entries of a menu. `resolve` takes a decoded path.
pub fn entries(
    menu: &str,
    files: &dyn Files,
    resolve: impl Fn(&str, &Link, &Page) -> Option<Target>,
) -> Option<Vec<NavigationEntry>> {
    let source = files.read(menu)?;
    let page = Page::parse(&source, Dialect::default()).ok()?;
    let entries = page.links.iter().filter(|link| is_entry(link));
    let entries = entries.filter_map(|link| {
        Some(NavigationEntry {
            file: menu.to_owned(),
            span: link.destination.clone().unwrap_or(link.span.clone()),
            name: link.target.to_string(),
            target: resolve(&nfc(&url::decoded(&link.target)), link, &page)?,
        })
    });
    Some(entries.collect())
}
