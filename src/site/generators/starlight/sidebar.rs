//! The entries of the sidebar that name a page by its slug.

use super::links::Links;
use crate::data::Node;
use crate::site::navigation::{Navigation, NavigationEntry};
use crate::site::url;

fn add_slugs<'a>(items: &'a Node, slugs: &mut Vec<&'a Node>) {
    for item in items.items() {
        if item.text().is_some() {
            slugs.push(item);
        } else if let Some(slug) = item.entry("slug") {
            slugs.push(&slug.node);
        }
        add_slugs(item.get("items"), slugs);
    }
}

pub fn navigation(links: &Links) -> Navigation {
    let settings = links.settings;
    let mut slugs = Vec::new();
    add_slugs(settings.options().get("sidebar"), &mut slugs);
    let entry = |slug: &Node| {
        let url = url::of(&[&settings.default_locale, slug.text()?]);
        let target = links.lookup.route(url::without_html(&url));
        NavigationEntry::in_script(&settings.script, slug, target)
    };
    Navigation::Listed {
        entries: slugs.into_iter().filter_map(entry).collect(),
        is_complete: false,
    }
}
