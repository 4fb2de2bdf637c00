//! Finds the sources of a site's components, and gathers the ids that each can make.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::ids::{ANY, Id};
use super::outline::{self, Outline};
use super::{Aliases, Component, imports};
use crate::page::Page;
use crate::site::description::Description;
use crate::site::files::Files;
use crate::text::path;

/// A component that is made of more than this may make any id.
const MOST_PARTS: usize = 60;
const DEEPEST_FOLDER: usize = 5;

const CODE: [&str; 8] = ["astro", "vue", "svelte", "tsx", "jsx", "ts", "js", "mjs"];
const ASSETS: [&str; 11] = [
    "css", "scss", "json", "yml", "yaml", "svg", "png", "jpg", "jpeg", "gif", "webp",
];

/// Words in the names of packages whose components show media, and make no anchor.
const MEDIA: [&str; 12] = [
    "icon",
    "icons",
    "iconify",
    "lucide",
    "fontawesome",
    "youtube",
    "player",
    "embed",
    "image",
    "zoom",
    "mermaid",
    "giscus",
];

/// What a generator brings along.
pub struct Framework {
    /// Its components that make no id of their own, by name. `*` is every one that is not imported.
    pub components: &'static str,
    /// The starts of the module names that they are imported from.
    pub modules: &'static [&'static str],
}

impl Framework {
    pub(super) fn supplies(&self, component: &Component) -> bool {
        let has = |name: &str| {
            self.components
                .split_ascii_whitespace()
                .any(|own| own == name)
        };
        match component {
            Component::Global { name } => has(name) || has("*"),
            Component::Imported { name, module, .. } => {
                self.modules.iter().any(|start| module.starts_with(start))
                    && (has(name) || has(path::stem(module)))
            }
        }
    }
}

pub struct Library {
    framework: &'static Framework,
    pub aliases: Aliases,
    /// Where components are found by their names, and where an alias that we could not read may lead.
    folders: Vec<String>,
    /// The module that registers global components, if the generator has one.
    registry: Option<String>,
    sources: OnceLock<Vec<String>>,
    ids: Mutex<FxHashMap<Component, Arc<[Id]>>>,
}

fn add_sources(folder: &str, depth: usize, files: &dyn Files, sources: &mut Vec<String>) {
    for name in files.list(folder) {
        let entry = path::child(folder, &name);
        if path::has_extension(&name, &CODE) {
            sources.push(entry);
        } else if depth < DEEPEST_FOLDER && name != "node_modules" && files.is_folder(&entry) {
            add_sources(&entry, depth + 1, files, sources);
        }
    }
}

/// The file that a path names, which may leave out the extension or `index`.
fn module_file(target: &str, files: &dyn Files) -> Option<String> {
    let stem = target.strip_suffix(".js").unwrap_or(target);
    let guesses = CODE.iter().flat_map(|extension| {
        [
            format!("{stem}.{extension}"),
            format!("{stem}/index.{extension}"),
        ]
    });
    std::iter::once(target.to_owned())
        .chain(guesses)
        .find(|file| files.is_file(file))
}

fn shows_media(package: &str) -> bool {
    let mut words = package.split(|c: char| !c.is_ascii_alphanumeric());
    words.any(|word| MEDIA.contains(&word))
}

impl Library {
    pub fn new(framework: &'static Framework, aliases: Aliases, folders: Vec<String>) -> Self {
        Self {
            framework,
            aliases,
            folders,
            registry: None,
            sources: OnceLock::new(),
            ids: Mutex::default(),
        }
    }

    pub fn with_registry(self, module: String) -> Self {
        Self {
            registry: Some(module),
            ..self
        }
    }

    /// Adds the ids that the page's own code makes, and a doubt for each component that is not built in.
    pub fn describe(&self, file: &str, page: &Page, description: &mut Description) {
        super::describe(file, page, self.framework, description);
    }

    pub fn may_make(&self, component: &Component, fragment: &str, files: &dyn Files) -> bool {
        let mut known = self.ids.lock().unwrap_or_else(PoisonError::into_inner);
        let ids = known
            .entry(component.clone())
            .or_insert_with(|| self.gather(component, files).unwrap_or(vec![ANY]).into())
            .clone();
        drop(known);
        ids.iter().any(|id| id.covers(fragment))
    }

    /// `None` if some part cannot be read.
    fn gather(&self, component: &Component, files: &dyn Files) -> Option<Vec<Id>> {
        let mut parts = vec![component.clone()];
        let mut ids = Vec::new();
        let mut next = 0;
        while let Some(part) = parts.get(next) {
            for outline in self.outlines(part, files)? {
                ids.extend(outline.ids);
                for inner in outline.components {
                    if !self.framework.supplies(&inner) && !parts.contains(&inner) {
                        parts.push(inner);
                    }
                    if parts.len() > MOST_PARTS {
                        return None;
                    }
                }
            }
            next += 1;
        }
        Some(ids)
    }

    fn outlines(&self, component: &Component, files: &dyn Files) -> Option<Vec<Outline>> {
        let (name, found) = match component {
            Component::Global { name } => match self.registered(name, files) {
                Some(registered) => return Some(vec![Outline::of_one(registered)]),
                None => (name, self.ending_with(name, files)),
            },
            Component::Imported {
                name,
                module,
                is_tag,
            } => {
                if path::has_extension(module, &ASSETS) {
                    return Some(Vec::new());
                }
                let found = self.locate(module, files);
                if found.is_empty() && (!is_tag || !module.starts_with('.') && shows_media(module))
                {
                    return Some(Vec::new());
                }
                (name, found)
            }
        };
        if found.is_empty() || found.iter().any(|file| path::is_page(file)) {
            return None;
        }
        let outline = |file: &String| Some(Outline::of_export(file, &files.read(file)?, name));
        found.iter().map(outline).collect()
    }

    fn registered(&self, name: &str, files: &dyn Files) -> Option<Component> {
        let registry = module_file(self.registry.as_deref()?, files)?;
        let source = files.read(&registry)?;
        let imports = imports::in_source(&source);
        let import = imports.iter().find(|import| import.name == name)?;
        Some(outline::imported(&registry, import, true))
    }

    fn locate(&self, module: &str, files: &dyn Files) -> Vec<String> {
        let target = match module.strip_prefix("./") {
            Some(target) => Some(target.to_owned()),
            None => self.aliases.file(module),
        };
        if let Some(target) = target {
            return Vec::from_iter(module_file(&target, files));
        }
        match module.strip_prefix(['~', '@', '#', '$', '/']) {
            Some(rest) => self.ending_with(rest.trim_start_matches('/'), files),
            // TypeScript's `baseUrl` lets a local path look like a package's.
            None if module.contains('/') => self.ending_with(module, files),
            None => Vec::new(),
        }
    }

    /// The sources whose paths end with these segments, which may leave out the extension or `index`.
    fn ending_with(&self, ending: &str, files: &dyn Files) -> Vec<String> {
        let sources = self.sources.get_or_init(|| {
            let mut sources = Vec::new();
            for folder in &self.folders {
                add_sources(folder, 0, files, &mut sources);
            }
            sources
        });
        let ending = format!("/{ending}");
        let is_named = |file: &&String| {
            let stem = path::without_extension(file);
            let ends_so = |name: &str| format!("/{name}").ends_with(&ending);
            ends_so(file) || ends_so(stem.trim_end_matches("/index"))
        };
        sources.iter().filter(is_named).cloned().collect()
    }
}
