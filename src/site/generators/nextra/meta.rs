//! `_meta` files, whose keys name the pages and folders beside them.

use rustc_hash::FxHashSet;

use super::settings::Settings;
use crate::data::javascript::{self, Script};
use crate::data::{Entry, Node};
use crate::site::lookup::Lookup;
use crate::site::navigation::{Navigation, NavigationEntry};
use crate::site::target::Target;
use crate::text::path;

pub fn navigation(settings: &Settings, lookup: &Lookup) -> Navigation {
    let folders = settings.content.iter().chain(&settings.routes);
    let in_app = settings.routes.iter().flat_map(|it| lookup.files.under(it));
    let app_folders: FxHashSet<&str> = in_app
        .flat_map(|file| path::segments(path::parent(file)))
        .collect();
    let mut entries = Vec::new();
    for file in folders.flat_map(|folder| lookup.files.under(folder)) {
        let is_private = path::parent(file).contains("/_");
        if !path::file_name(file).starts_with("_meta.") || is_private {
            continue;
        }
        let source = lookup.files.read(file).unwrap_or_default();
        let script = Script::default_export(file, &|name| lookup.files.read(name));
        let meta = Meta {
            settings,
            lookup,
            file,
            source: &source,
            app_folders: &app_folders,
        };
        meta.add_entries(&script.value, path::parent(file), &mut entries);
    }
    // Pages that no key names are added after the others.
    Navigation::Listed {
        entries,
        is_complete: false,
    }
}

struct Meta<'a> {
    settings: &'a Settings,
    lookup: &'a Lookup<'a>,
    file: &'a str,
    source: &'a str,
    /// The name of every folder in `app/`.
    app_folders: &'a FxHashSet<&'a str>,
}

/// Whether a key stands for a page, as opposed to a separator, a menu, a link or the defaults.
fn names_page(entry: &Entry) -> bool {
    let item = &entry.node;
    let kind = item.get("type").text();
    entry.key != "*" && item.entry("href").is_none() && !matches!(kind, Some("separator" | "menu"))
}

impl Meta<'_> {
    fn add_entries(&self, keys: &Node, folder: &str, entries: &mut Vec<NavigationEntry>) {
        for entry in keys.entries() {
            // A key that is spread in from another file is checked there, if anywhere.
            let written = self.source.get(entry.key_span.clone()).unwrap_or_default();
            if written.trim_matches(['"', '\'']) != entry.key || !names_page(entry) {
                continue;
            }
            let target = self.target(folder, entry);
            if !matches!(target, Target::Unknown(_)) {
                entries.push(NavigationEntry {
                    file: self.file.to_owned(),
                    span: entry.key_span.clone(),
                    name: entry.key.clone(),
                    target,
                });
            }
            if path::stem(self.file) == "_meta.global" {
                let below = path::child(folder, &entry.key);
                self.add_entries(entry.node.get("items"), &below, entries);
            }
        }
    }

    fn target(&self, folder: &str, entry: &Entry) -> Target {
        let stem = path::child(folder, &entry.key);
        let own = ["mdx", "md"].map(|extension| format!("{stem}.{extension}"));
        let target = self.lookup.file(own).or(|| self.routed(folder, &entry.key));
        if !target.is_missing() {
            return target;
        }
        if self.lookup.files.is_folder(&stem) {
            return Target::Exists;
        }
        // Until version 3, which made them code, a key without a page was ignored.
        let is_checked = !path::has_extension(self.file, &["json"]);
        let may_be_link = javascript::alternatives(&entry.node)
            .iter()
            .any(|item| item.get("href").is_computed());
        target.or_unknown_if(!is_checked || may_be_link, "the build may accept it")
    }

    /// The pages of `app/` and of `content/` are merged by their URLs, whatever they are written in.
    fn routed(&self, folder: &str, key: &str) -> Target {
        let Some(around) = self.settings.url_of_folder(folder) else {
            return Target::missing();
        };
        let url = path::child(&around, if key == "index" { "" } else { key });
        let is_folder = self.lookup.routes.has_folder(&url)
            || path::within(&url, &self.settings.base).is_some()
            || self.app_folders.contains(key);
        match self.lookup.route(&url) {
            Target::Missing(_) if is_folder => Target::Exists,
            target => target,
        }
    }
}
