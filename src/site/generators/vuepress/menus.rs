//! The strings in a theme's navigation bar and sidebar that name pages.
//!
//! Themes read these in their own ways, so a string that names no page is left alone.

use super::links::Links;
use super::settings::Settings;
use crate::data::Node;
use crate::site::lookup::Lookup;
use crate::site::navigation::{Navigation, NavigationEntry};
use crate::site::target::Target;
use crate::site::url::{self, Destination};

const MENUS: [&str; 3] = ["sidebar", "navbar", "nav"];

pub fn navigation(settings: &Settings, lookup: &Lookup) -> Navigation {
    let mut menus = Menus {
        settings,
        lookup,
        entries: Vec::new(),
    };
    let nodes = settings.script.value.descendants();
    for entry in nodes.into_iter().flat_map(Node::entries) {
        if MENUS.contains(&entry.key.as_str()) {
            menus.add(&entry.node, "");
        }
    }
    Navigation::Listed {
        entries: menus.entries,
        is_complete: false,
    }
}

struct Menus<'a> {
    settings: &'a Settings,
    lookup: &'a Lookup<'a>,
    entries: Vec<NavigationEntry>,
}

impl Menus<'_> {
    /// `folder` is the URL at which relative names start, with its last slash.
    fn add(&mut self, item: &Node, folder: &str) {
        self.entries.extend(self.entry(item, folder));
        for entry in item.entries() {
            let below = |prefix: &str| url::follow(folder, prefix) + "/";
            match entry.key.as_str() {
                "link" | "path" => self.add(&entry.node, folder),
                "children" | "items" => {
                    let prefix = item.get("prefix").text().unwrap_or_default();
                    self.add(&entry.node, &below(prefix));
                }
                section if section.starts_with('/') => self.add(&entry.node, &below(section)),
                _ => {}
            }
        }
        if !item.is_map() {
            for child in item.children() {
                self.add(child, folder);
            }
        }
    }

    fn entry(&self, item: &Node, folder: &str) -> Option<NavigationEntry> {
        let name = item.text().filter(|name| !name.is_empty())?;
        let place = self.settings.script.place(item)?;
        let links = Links {
            settings: self.settings,
            lookup: self.lookup,
            is_folder: name.ends_with('/'),
        };
        let target = links.find(&url::follow(folder, Destination::parse(name)?.path));
        if !matches!(target, Target::File(_)) {
            return None;
        }
        Some(NavigationEntry {
            file: place.file.to_owned(),
            span: place.span,
            name: name.to_owned(),
            target,
        })
    }
}
