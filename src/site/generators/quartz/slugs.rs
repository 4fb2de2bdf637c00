//! The slugs of files: their URLs, and the names by which links find them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::text::path;

/// The slug of a file's path or of a link's. That of a folder's page ends in `index`.
pub fn of(path: &str) -> String {
    let bare = path.strip_suffix(".md").or(path.strip_suffix(".html"));
    let mut slug = String::with_capacity(path.len());
    for c in bare.unwrap_or(path).chars() {
        match c {
            '&' => slug.push_str("-and-"),
            '%' => slug.push_str("-percent"),
            '?' | '#' => {}
            _ if c.is_whitespace() => slug.push('-'),
            _ => slug.push(c),
        }
    }
    if path::file_name(&slug) == "_index" {
        return path::child(path::parent(&slug), "index");
    }
    slug
}

/// Whether a wikilink names a note, as opposed to an attachment.
pub fn is_note(name: &str) -> bool {
    let is_file_type = |extension: &str| {
        extension.len() <= 4
            && extension.starts_with(|c: char| c.is_ascii_alphabetic())
            && extension.chars().all(|c| c.is_ascii_alphanumeric())
    };
    let name = name.split('#').next().unwrap_or(name);
    path::is_page(name) || !path::extension(name).is_some_and(is_file_type)
}

/// The files that Quartz reads. Paths start at the content folder.
#[derive(Default)]
pub struct Slugs {
    files: FxHashMap<String, String>,
    /// By their last segment.
    namesakes: FxHashMap<String, Vec<String>>,
    /// Those that hold notes, each of which has a page.
    folders: FxHashSet<String>,
}

impl Slugs {
    pub fn of<'a>(files: impl Iterator<Item = &'a str>) -> Self {
        let mut slugs = Self::default();
        for file in files {
            let slug = of(file);
            if path::is_page(file) {
                slugs
                    .folders
                    .extend(path::ancestors(&slug).map(str::to_owned));
            }
            let name = path::file_name(&slug).to_owned();
            slugs.namesakes.entry(name).or_default().push(slug.clone());
            slugs.files.insert(slug, file.to_owned());
        }
        slugs
    }

    pub fn file(&self, slug: &str) -> Option<&str> {
        self.files.get(slug).map(String::as_str)
    }

    pub fn named(&self, name: &str) -> &[String] {
        self.namesakes.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn has_folder(&self, slug: &str) -> bool {
        self.folders.contains(slug)
    }
}
