//! Finds a page by its path in the content, as `ref` and render hooks do, whatever its URL.

use rustc_hash::{FxHashMap, FxHashSet};

use super::routes;
use super::settings::Settings;
use crate::site::files::Files;
use crate::site::target::Target;
use crate::text::path;

const EXTENSIONS: [&str; 9] = [
    "md", "markdown", "mdown", "html", "htm", "adoc", "org", "rst", "pandoc",
];

/// Past this many, one more namesake says nothing new.
const MOST_NAMESAKES: usize = 32;

#[derive(Clone)]
struct Source {
    file: String,
    language: String,
}

impl Source {
    fn is_in(&self, language: &str) -> bool {
        self.language.eq_ignore_ascii_case(language)
    }
}

#[derive(Default)]
pub struct Pages {
    by_path: FxHashMap<String, Vec<Source>>,
    by_name: FxHashMap<String, Vec<Source>>,
    /// For the URL of each folder at the top, its key.
    sections: FxHashMap<String, String>,
    /// For the key of each folder at the top, the languages that have a page in it.
    section_languages: FxHashMap<String, FxHashSet<String>>,
}

/// The form in which Hugo compares paths: without case, format, language or `index`.
pub fn key(settings: &Settings, logical: &str) -> String {
    let lower = logical.to_lowercase().replace(' ', "-");
    let mut key = lower.as_str();
    if path::has_extension(key, &EXTENSIONS) {
        key = path::without_extension(key);
    }
    if path::extension(key).is_some_and(|suffix| settings.is_language(suffix)) {
        key = path::without_extension(key);
    }
    if matches!(path::file_name(key), "index" | "_index") {
        key = path::parent(key);
    }
    key.to_owned()
}

impl Pages {
    pub fn list(settings: &Settings, files: &dyn Files) -> Self {
        let mut pages = Self::default();
        for content in &settings.contents {
            let under = files.under(&content.folder).iter();
            for file in under.chain([&content.folder]) {
                if path::has_extension(file, &EXTENSIONS) {
                    pages.add(settings, file);
                }
            }
        }
        pages
    }

    fn add(&mut self, settings: &Settings, file: &str) {
        let Some(place) = settings.place(file) else {
            return;
        };
        let source = Source {
            file: file.to_owned(),
            language: place.language.to_owned(),
        };
        let key = key(settings, &place.logical);
        let name = path::file_name(&key).to_owned();
        let namesakes = self.by_name.entry(name).or_default();
        if namesakes.len() < MOST_NAMESAKES {
            namesakes.push(source.clone());
        }
        // A folder at the top is a section, with or without a page of its own.
        let section = path::first_segment(&key).to_owned();
        let languages = self.section_languages.entry(section.clone()).or_default();
        languages.insert(source.language.to_lowercase());
        if !self.by_path.contains_key(&section) {
            let url = routes::of_path(settings, path::first_segment(&place.logical));
            self.sections.insert(url, section.clone());
            self.by_path.insert(section, Vec::new());
        }
        self.by_path.entry(key).or_default().push(source);
    }

    pub fn at(&self, key: &str, language: &str) -> Target {
        // Each language that has a page in a section gets a list of its own there.
        let has_bare_list = |sources: &[Source]| {
            let languages = self.section_languages.get(key);
            languages.is_some_and(|all| all.contains(&language.to_lowercase()))
                && !sources.iter().any(|source| source.is_in(language))
        };
        match self.by_path.get(key) {
            Some(sources) if has_bare_list(sources) => Target::Exists,
            Some(sources) => choose(sources, language),
            None if key.is_empty() => Target::Exists,
            None => Target::missing(),
        }
    }

    pub fn named(&self, name: &str, language: &str) -> Target {
        let sources = self.by_name.get(name);
        sources.map_or_else(Target::missing, |sources| choose(sources, language))
    }

    /// The URL of a section may lack the marks and accents of its folder's name.
    pub fn bare_section(&self, url: &str) -> Target {
        let key = self.sections.get(url);
        key.map_or_else(Target::missing, |key| self.without_markdown(key))
    }

    /// What a URL that no Markdown page has may be: a bare section, or a page in another format.
    pub fn without_markdown(&self, key: &str) -> Target {
        let Some(sources) = self.by_path.get(key) else {
            return Target::missing();
        };
        let is_markdown = |source: &Source| path::is_page(&source.file);
        let is_section = |source: &Source| path::file_name(&source.file).starts_with("_index.");
        let has_bare_translation = !key.contains('/') && sources.iter().any(is_section);
        if sources.is_empty() || has_bare_translation || !sources.iter().all(is_markdown) {
            return Target::Exists;
        }
        Target::missing()
    }
}

/// Those in this language, or else all.
fn choose(sources: &[Source], language: &str) -> Target {
    let is_own = |source: &Source| source.is_in(language);
    let has_own = sources.iter().any(is_own);
    let chosen = sources.iter().filter(|source| !has_own || is_own(source));
    let mut files: Vec<String> = chosen.map(|source| source.file.clone()).collect();
    match files.len() {
        0 => Target::Exists,
        1 => Target::File(files.remove(0)),
        _ => Target::OneOf(files),
    }
}
