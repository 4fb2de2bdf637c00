//! The `nav` setting, whose leaves are paths from the docs folder.

use super::links::Links;
use super::settings::Settings;
use crate::data::Node;
use crate::site::lookup::Lookup;
use crate::site::navigation::{Navigation, NavigationEntry};
use crate::site::url;
use crate::text::path;

/// Plugins that add entries, by a part of their name.
const NAV_PLUGINS: [&str; 4] = ["awesome", "literate-nav", "i18n", "monorepo"];

fn collect_leaves<'a>(node: &'a Node, leaves: &mut Vec<&'a Node>) {
    if node.text().is_some() {
        leaves.push(node);
    } else if !node.is_computed() {
        for child in node.children() {
            collect_leaves(child, leaves);
        }
    }
}

pub fn navigation(settings: &Settings, lookup: &Lookup) -> Navigation {
    let Some(nav) = &settings.nav else {
        return Navigation::Generated;
    };
    // The original's own site answers for a navigation that a translation takes over.
    let is_beside_nav = |docs: &String| path::within(path::parent(&nav.file), docs).is_some();
    if settings.originals.iter().any(is_beside_nav) {
        return Navigation::Generated;
    }
    let mut leaves = Vec::new();
    collect_leaves(&nav.tree, &mut leaves);
    let mut is_complete = !nav.tree.has_computed_part() && !settings.has_plugin_like(&NAV_PLUGINS);
    let mut entries = Vec::new();
    for leaf in leaves {
        let name = leaf.text().unwrap_or_default();
        let destination = match url::Destination::parse(name) {
            Some(destination) if !name.starts_with('/') => destination,
            _ => continue,
        };
        // A folder or a pattern is for a plugin to expand.
        if !path::is_page(destination.path) || name.contains(['*', '|', '!']) {
            is_complete = false;
            continue;
        }
        let Some(page) = path::join(&settings.root, destination.path) else {
            continue;
        };
        entries.push(NavigationEntry {
            file: nav.file.clone(),
            span: leaf.span.clone(),
            name: name.to_owned(),
            target: Links::new(settings, lookup).source(&page),
        });
    }
    Navigation::Listed {
        entries,
        is_complete,
    }
}
