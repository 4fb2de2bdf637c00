//! `meta.json`, whose `pages` name pages and folders from its own folder.

use super::collections::Collection;
use crate::data;
use crate::site::lookup::Lookup;
use crate::site::navigation::{Navigation, NavigationEntry};
use crate::site::target::Target;
use crate::text::path;

pub fn navigation(collections: &[Collection], lookup: &Lookup) -> Navigation {
    let mut entries = Vec::new();
    for collection in collections {
        let files = lookup.files.under(&collection.folder).iter();
        for file in files.filter(|file| is_meta(file)) {
            entries.extend(entries_of(file, collection, lookup));
        }
    }
    // One collection may lie inside another.
    entries.sort_by(|a, b| (&a.file, a.span.start).cmp(&(&b.file, b.span.start)));
    entries.dedup_by(|a, b| a.file == b.file && a.span == b.span);
    // A page that is left out keeps its URL, and is often hidden on purpose.
    Navigation::Listed {
        entries,
        is_complete: false,
    }
}

fn is_meta(file: &str) -> bool {
    path::file_name(file).starts_with("meta.") && path::has_extension(file, &["json"])
}

/// The page or folder in an item, unless it is a separator, a link, or stands for the rest.
fn name_in(item: &str) -> Option<&str> {
    let is_link = item.starts_with(['[']) || item.starts_with("external:");
    if is_link || item.starts_with("---") || item == "z...a" {
        return None;
    }
    let name = item.strip_prefix("...").or(item.strip_prefix('!'));
    Some(name.unwrap_or(item)).filter(|name| !name.is_empty())
}

fn entries_of(file: &str, collection: &Collection, lookup: &Lookup) -> Vec<NavigationEntry> {
    let source = lookup.files.read(file).unwrap_or_default();
    let Ok(meta) = data::parse_file(file, &source) else {
        return Vec::new();
    };
    let mut entries = Vec::new();
    for item in meta.get("pages").items() {
        let written = item.text().unwrap_or_default();
        let Some(name) = name_in(written) else {
            continue;
        };
        let target = target(file, name, collection, lookup);
        // Hiding a page that is gone does no harm.
        let is_harmless = written.starts_with('!') || collection.has_other_sources;
        if target.is_missing() && is_harmless {
            continue;
        }
        let mut span = item.span.clone();
        if name != written {
            span = span.start + 1 + written.len() - name.len()..span.end - 1;
        }
        entries.push(NavigationEntry {
            file: file.to_owned(),
            span,
            name: name.to_owned(),
            target,
        });
    }
    entries
}

fn target(meta: &str, name: &str, collection: &Collection, lookup: &Lookup) -> Target {
    let Some(stem) = path::join(path::parent(meta), name) else {
        return Target::missing();
    };
    if lookup.files.is_folder(&stem) {
        return Target::Exists;
    }
    let page = format!("{stem}.mdx");
    let target = lookup.file([page.clone(), format!("{stem}.md"), stem]);
    if !target.is_missing() || collection.languages.is_none() {
        return target;
    }
    // Another language may supply it.
    let own_language = path::extension(path::stem(meta)).unwrap_or_default();
    let urls = collection.translations_at(&collection.url_of(&page), own_language);
    let is_served = |url: &String| !lookup.route(url).is_missing() || lookup.routes.has_folder(url);
    if urls.iter().any(is_served) {
        Target::Exists
    } else {
        target
    }
}
