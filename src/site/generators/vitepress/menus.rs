//! The links in the theme's navigation bar and sidebar.

use crate::data::Node;
use crate::data::javascript::Script;
use crate::site::navigation::{Navigation, NavigationEntry};
use crate::site::target::Target;
use crate::site::url::Destination;

struct Menus<'a> {
    script: &'a Script,
    find: &'a dyn Fn(&str) -> Target,
    entries: Vec<NavigationEntry>,
}

/// `find` follows a path from the site's root.
pub fn navigation(script: &Script, find: &dyn Fn(&str) -> Target) -> Navigation {
    let mut menus = Menus {
        script,
        find,
        entries: Vec::new(),
    };
    for entry in script
        .value
        .descendants()
        .into_iter()
        .flat_map(Node::entries)
    {
        if matches!(entry.key.as_str(), "sidebar" | "nav") {
            menus.add(&entry.node, "");
        }
    }
    // A menu that several sections share is written once.
    let mut entries = menus.entries;
    entries.sort_by_cached_key(|entry| (entry.file.clone(), entry.span.start));
    entries.dedup_by(|one, other| one.file == other.file && one.span == other.span);
    Navigation::Listed {
        entries,
        is_complete: false,
    }
}

impl Menus<'_> {
    fn add(&mut self, item: &Node, inherited_base: &str) {
        let base = item.get("base").text().unwrap_or(inherited_base);
        let link = item.get("link");
        if let Some(destination) = link.text().and_then(Destination::parse)
            && !destination.path.is_empty()
        {
            let target = (self.find)(&format!("/{base}{}", destination.path));
            self.entries
                .extend(NavigationEntry::in_script(self.script, link, target));
        }
        for child in item.children() {
            self.add(child, base);
        }
    }
}
