//! `_config.yml`: which files Jekyll reads, and what it takes each of them for.

use std::sync::OnceLock;

use globset::{Glob, GlobSet};

use crate::data::{self, Node};
use crate::site::reach::Reach;
use crate::site::setup::Setup;
use crate::site::url;
use crate::text::path;

pub struct Settings {
    pub config: Node,
    pub folder: String,
    /// The source folder.
    pub root: String,
    /// `baseurl`.
    pub base: String,
    /// Only this file makes a site of the repository, as when a theme was picked on GitHub.
    pub is_mostly_read_on_github: bool,
    /// jekyll-relative-links is known to run, as it does on GitHub Pages.
    pub rewrites_source_links: bool,
    excluded: Patterns,
    included: Patterns,
}

/// What a source file is to Jekyll.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Page,
    Post {
        /// The folders above `_posts`, which are categories.
        above: &'a str,
        /// The path from `_posts`.
        below: &'a str,
    },
    Document {
        collection: &'a str,
        /// The path from the collection's folder.
        below: &'a str,
    },
}

impl<'a> Source<'a> {
    /// The `type` by which `defaults` select it.
    pub fn type_name(self) -> &'a str {
        match self {
            Self::Page => "pages",
            Self::Post { .. } => "posts",
            Self::Document { collection, .. } => collection,
        }
    }
}

/// Each pattern is a glob, or the first characters of a path.
struct Patterns {
    patterns: Vec<String>,
    globs: OnceLock<GlobSet>,
}

impl Patterns {
    fn of(setting: &Node) -> Self {
        let patterns = setting
            .texts()
            .map(|pattern| pattern.trim_start_matches("./").trim_start_matches('/'))
            .filter(|pattern| !pattern.is_empty());
        Self {
            patterns: patterns.map(str::to_owned).collect(),
            globs: OnceLock::new(),
        }
    }

    fn matches(&self, entry: &str) -> bool {
        if self.patterns.iter().any(|start| entry.starts_with(start)) {
            return true;
        }
        let globs = self.globs.get_or_init(|| {
            let wild = self.patterns.iter().filter(|it| it.contains(['*', '?']));
            GlobSet::new(wild.filter_map(|it| Glob::new(it).ok())).unwrap_or_default()
        });
        globs.is_match(entry)
    }
}

impl Settings {
    pub fn read(setup: &mut Setup) -> Self {
        let file = setup.find(["_config.yml", "_config.yaml"]);
        let config = setup.data(file.as_deref());
        if !makes_usual_ids(&config) {
            setup.doubt(
                &[Reach::HeadingIds],
                "the site has chosen another way to make the ids of headings",
            );
        }
        let root = setup.path(config.get("source").text().unwrap_or("."));
        let has_own_parts = setup.find(["Gemfile"]).is_some()
            || ["_layouts", "_posts"]
                .iter()
                .any(|name| setup.files.is_folder(&path::child(&root, name)));
        let gemfile = setup
            .files
            .read(&path::child(setup.folder, "Gemfile"))
            .unwrap_or_default();
        let lists_plugin = |key: &str| {
            config
                .get(key)
                .texts()
                .any(|name| name == "jekyll-relative-links")
        };
        let rewrites_source_links = !has_own_parts
            || ["plugins", "gems"].into_iter().any(lists_plugin)
            || gemfile.contains("github-pages")
            || gemfile.contains("jekyll-relative-links");

        Self {
            rewrites_source_links,
            folder: setup.folder.to_owned(),
            base: url::path_of(config.get("baseurl").text().unwrap_or_default()),
            is_mostly_read_on_github: !has_own_parts,
            excluded: Patterns::of(config.get("exclude")),
            included: Patterns::of(config.get("include")),
            root,
            config,
        }
    }

    /// Whether Jekyll reads the file at this path in the source folder.
    pub fn reads(&self, inside: &str) -> bool {
        let unmarked = match self.source(inside) {
            Source::Page => inside,
            Source::Post { below, .. } | Source::Document { below, .. } => below,
        };
        let is_special = path::segments(unmarked)
            .any(|name| name.starts_with(['_', '.', '#', '~']) && !self.included.matches(name));
        let mut entries = path::ancestors(inside).chain([inside]);
        let is_excluded = entries.any(|entry| !entry.is_empty() && self.excluded.matches(entry));
        !is_special && !is_excluded || self.included.matches(inside)
    }

    pub fn collections_folder(&self) -> &str {
        let folder = self.config.get("collections_dir").text();
        folder.unwrap_or_default().trim_matches(['.', '/'])
    }

    pub fn source<'a>(&self, inside: &'a str) -> Source<'a> {
        let Some(local) = path::within(self.collections_folder(), inside) else {
            return Source::Page;
        };
        if let Some((above, below)) = local.split_once("_posts/")
            && (above.is_empty() || above.ends_with('/'))
            && !above.starts_with('_')
        {
            return Source::Post { above, below };
        }
        match local.strip_prefix('_').and_then(|it| it.split_once('/')) {
            Some((collection, below)) if self.has_collection(collection) => {
                Source::Document { collection, below }
            }
            _ => Source::Page,
        }
    }

    /// Collections are a map of their options, or a list of names.
    fn has_collection(&self, name: &str) -> bool {
        let collections = self.config.get("collections");
        collections.entry(name).is_some() || collections.texts().any(|listed| listed == name)
    }

    /// A page's own field, or else the one that `defaults` give it.
    pub fn field<'a>(&'a self, inside: &str, own: &'a Node, key: &str) -> &'a Node {
        if let Some(entry) = own.entry(key) {
            return &entry.node;
        }
        let type_name = self.source(inside).type_name();
        let local = path::within(self.collections_folder(), inside).unwrap_or(inside);
        let scope_path = |set: &'a Node| {
            let written = set.at(&["scope", "path"]).text().unwrap_or_default();
            written.trim_start_matches("./").trim_start_matches('/')
        };
        let applies = |set: &&'a Node| {
            let wanted_type = set.at(&["scope", "type"]).text();
            set.get("values").entry(key).is_some()
                && wanted_type.is_none_or(|wanted| wanted == type_name)
                && (is_in_scope(scope_path(set), inside) || is_in_scope(scope_path(set), local))
        };
        let sets = self.config.get("defaults").items().iter().filter(applies);
        // The longest path wins, then a scope with a type, then the last.
        sets.max_by_key(|set| (scope_path(set).len(), !set.at(&["scope", "type"]).is_null()))
            .map_or(&data::NULL, |set| set.at(&["values", key]))
    }

    /// The `permalink` setting: a pattern, or the name of one.
    pub fn permalink_style(&self) -> &str {
        self.config.get("permalink").text().unwrap_or("date")
    }
}

/// A scope is the first characters of a path, where `*` stands for one folder's name or part of it.
fn is_in_scope(scope: &str, file: &str) -> bool {
    let Some((before, after)) = scope.split_once('*') else {
        return file.starts_with(scope);
    };
    let last = after.rsplit('*').next().unwrap_or_default();
    file.strip_prefix(before)
        .is_some_and(|rest| rest.contains(last))
}

fn makes_usual_ids(config: &Node) -> bool {
    let kramdown = config.get("kramdown");
    let is = |setting: &Node, usual: &str| {
        setting
            .text()
            .is_none_or(|text| text.eq_ignore_ascii_case(usual))
    };
    let processor = config.get("markdown");
    (is(processor, "kramdown") || is(processor, "GFM"))
        && is(kramdown.get("input"), "GFM")
        && is(kramdown.get("auto_id_prefix"), "")
        && !kramdown.get("transliterated_header_ids").says(true)
}
