//! `mkdocs.yml`, merged with the files that it inherits from.

use super::catalogue::{EXTENSIONS, PLUGINS, SETTINGS};
use crate::data::{self, Node};
use crate::site::catalogue::{Catalogue, Effect};
use crate::site::files::Files;
use crate::site::patterns::PathPatterns;
use crate::site::setup::Setup;
use crate::site::url;
use crate::text::{locale, path, without_bom};

#[derive(Clone)]
pub struct Settings {
    pub config: Node,
    pub folder: String,
    /// The docs folder.
    pub root: String,
    pub base: String,
    /// The docs folder, the theme's overrides and `originals`.
    pub statics: Vec<String>,
    /// The docs that this site is laid over as it is built, which supply what it does not translate.
    pub originals: Vec<String>,
    pub snippet_folders: Vec<String>,
    pub nav: Option<Nav>,
    /// Files are appended to every page, or a plugin resolves labels across the site.
    pub shares_definitions: bool,
    /// The pages that are left out of the navigation on purpose.
    pub unlisted: PathPatterns,
    /// The pages that are not built.
    pub excluded: PathPatterns,
}

/// The `nav` setting, and the file that holds it.
#[derive(Clone)]
pub struct Nav {
    pub file: String,
    pub tree: Node,
}

/// A plugin or a Markdown extension.
pub struct Addon<'a> {
    pub name: &'a str,
    pub options: &'a Node,
}

/// Plugins and extensions are a list of names and one-key maps, or one map.
fn addons<'a>(config: &'a Node, key: &str) -> impl Iterator<Item = Addon<'a>> + use<'a> {
    let items = config.get(key).one_or_many().iter();
    // Material's `group` plugin holds a list of others.
    let grouped = items
        .clone()
        .flat_map(|item| item.at(&["group", "plugins"]).items());
    items.chain(grouped).flat_map(|item| {
        let bare = item.text().map(|name| Addon {
            name,
            options: &data::NULL,
        });
        let configured = item.entries().iter().map(|entry| Addon {
            name: &entry.key,
            options: &entry.node,
        });
        bare.into_iter().chain(configured)
    })
}

fn extension<'a>(config: &'a Node, name: &str) -> Option<&'a Node> {
    addons(config, "markdown_extensions")
        .find(|extension| extension.name.rsplit('.').next() == Some(name))
        .map(|extension| extension.options)
}

fn has_plugin_like(config: &Node, parts: &[&str]) -> bool {
    addons(config, "plugins").any(|plugin| parts.iter().any(|part| plugin.name.contains(part)))
}

/// What following `INHERIT` gives.
pub struct Merged {
    config: Node,
    nav: Option<Nav>,
    /// The folders of the files that were inherited from.
    ancestors: Vec<String>,
}

/// What a file that cannot be parsed still says of its pages, which may lie outside its folder.
fn salvaged(file: &str, files: &dyn Files) -> Node {
    let source = files.read(file).unwrap_or_default();
    let mut lines = without_bom(&source).lines();
    let line = lines.find(|line| line.starts_with("docs_dir:"));
    let settings = line.and_then(|line| data::parse_file(file, line).ok());
    settings.unwrap_or_else(|| Node::map([]))
}

impl Merged {
    pub fn of_one(file: String, config: Node) -> Self {
        let nav = config.entry("nav").map(|entry| Nav {
            file,
            tree: entry.node.clone(),
        });
        Self {
            config,
            nav,
            ancestors: Vec::new(),
        }
    }

    pub fn read(setup: &mut Setup, first: Option<String>) -> Self {
        const LONGEST_CHAIN: usize = 8;
        let mut merged = Merged {
            config: data::NULL.clone(),
            nav: None,
            ancestors: Vec::new(),
        };
        let mut next = first;
        for depth in 0..LONGEST_CHAIN {
            let Some(file) = next else { break };
            let mut parent = setup.data(Some(&file));
            if parent.is_computed() {
                parent = salvaged(&file, setup.files);
            }
            let inherited = parent.get("INHERIT").text();
            next = inherited.and_then(|name| path::join(path::parent(&file), name));
            if let Some(next) = &next {
                merged.ancestors.push(path::parent(next).to_owned());
            }
            if let Some(entry) = parent.entry("nav") {
                merged.nav.get_or_insert_with(|| Nav {
                    file,
                    tree: entry.node.clone(),
                });
            }
            if depth > 0 {
                parent.overlay(merged.config);
            }
            merged.config = parent;
        }
        merged
    }
}

fn docs_folder(config: &Node, setup: &Setup) -> String {
    match config.get("docs_dir").text().map(|name| setup.path(name)) {
        Some(folder) if setup.files.is_folder(&folder) => folder,
        // Some projects copy `docs/` into the named folder as they build.
        _ => setup.content("docs"),
    }
}

impl Settings {
    pub fn new(setup: &mut Setup, merged: Merged) -> Self {
        let Merged {
            config,
            nav,
            ancestors,
        } = merged;
        let root = docs_folder(&config, setup);

        setup.review(&SETTINGS, &config);
        setup.review_names(&PLUGINS, addons(&config, "plugins").map(|it| it.name));
        setup.review_names(
            &EXTENSIONS,
            addons(&config, "markdown_extensions").map(|it| it.name),
        );

        let own_docs = path::within(setup.folder, &root).unwrap_or("docs");
        let mut originals: Vec<String> = ancestors
            .iter()
            .map(|folder| path::child(folder, own_docs))
            .collect();
        originals.retain(|folder| *folder != root && setup.files.is_folder(folder));
        let overrides = config.at(&["theme", "custom_dir"]).text();
        let mut statics = vec![root.clone()];
        statics.extend(overrides.map(|folder| setup.path(folder)));
        statics.extend_from_slice(&originals);

        let snippets = extension(&config, "snippets").unwrap_or(&data::NULL);
        let bases = snippets.get("base_path").texts();
        let snippet_folders = bases
            .filter_map(|base| path::join(setup.folder, base))
            .chain([setup.folder.to_owned(), root.clone()])
            .collect();
        let shares_definitions = !snippets.get("auto_append").is_null()
            || has_plugin_like(&config, &["autorefs", "mkdocstrings", "bibtex"]);

        let lines = |key| {
            config
                .get(key)
                .text()
                .unwrap_or_default()
                .lines()
                .map(str::trim)
        };
        let by_plugin = addons(&config, "plugins")
            .filter(|plugin| plugin.name == "exclude")
            .flat_map(|plugin| plugin.options.get("glob").texts())
            // Its patterns start at the docs folder, where these would match at any depth.
            .filter(|glob| glob.contains(['/', '*']));
        let excluded = lines("exclude_docs")
            .chain(lines("draft_docs"))
            .chain(by_plugin);
        Self {
            folder: setup.folder.to_owned(),
            base: url::path_of(config.get("site_url").text().unwrap_or_default()),
            unlisted: PathPatterns::of(lines("not_in_nav")),
            excluded: PathPatterns::of(excluded),
            root,
            statics,
            originals,
            snippet_folders,
            nav,
            shares_definitions,
            config,
        }
    }

    /// The docs folders that differ from this site's only in a language, and have no settings of their own.
    pub fn translations(&self, files: &dyn Files) -> Vec<String> {
        let mut folders = std::iter::once(self.root.as_str()).chain(path::ancestors(&self.root));
        let Some(language) = folders.find(|folder| locale::is_tag(path::file_name(folder))) else {
            return Vec::new();
        };
        if !self.originals.is_empty() {
            return Vec::new();
        }
        let in_language = |name: &str, own: &str| {
            let rest = path::within(language, own)?;
            Some(url::of(&[path::parent(language), name, rest]))
        };
        let has_settings = |name: &str| {
            let Some(folder) = in_language(name, &self.folder) else {
                return false;
            };
            let names = ["mkdocs.yml", "mkdocs.yaml", "zensical.toml"];
            names
                .iter()
                .any(|name| files.is_file(&path::child(&folder, name)))
        };
        let names = files.list(path::parent(language)).into_iter();
        names
            .filter(|name| locale::is_tag(name) && !has_settings(name))
            .filter_map(|name| in_language(&name, &self.root))
            .filter(|root| *root != self.root && files.is_folder(root))
            .collect()
    }

    /// The settings of a translation that is laid over this site.
    pub fn translated(&self, root: String) -> Self {
        let mut settings = self.clone();
        settings.statics.insert(0, root.clone());
        settings.originals = vec![self.root.clone()];
        settings.root = root;
        settings
    }

    pub fn plugins(&self) -> impl Iterator<Item = Addon<'_>> {
        addons(&self.config, "plugins")
    }

    /// The options of a plugin that is in use.
    pub fn plugin(&self, name: &str) -> Option<&Node> {
        self.plugins()
            .find(|plugin| path::file_name(plugin.name) == name)
            .map(|plugin| plugin.options)
    }

    /// Whether some plugin's name holds one of these parts.
    pub fn has_plugin_like(&self, parts: &[&str]) -> bool {
        has_plugin_like(&self.config, parts)
    }

    /// Whether something may fill in `{{…}}` and `{%…%}`. Without it, they are plain text.
    pub fn may_run_templates(&self) -> bool {
        let is_unknown =
            |catalogue: &Catalogue, name| matches!(catalogue.effect(name), Effect::Unknown(_));
        let mut extensions = addons(&self.config, "markdown_extensions");
        !self.config.get("hooks").is_null()
            || self.has_plugin_like(&["macros", "include", "table-reader", "extradata"])
            || self
                .plugins()
                .any(|plugin| is_unknown(&PLUGINS, plugin.name))
            || extensions.any(|it| it.name.contains("macros") || is_unknown(&EXTENSIONS, it.name))
    }

    /// Whether something may turn `::: name` into sections.
    pub fn has_reference_plugin(&self) -> bool {
        let mut extensions = addons(&self.config, "markdown_extensions");
        self.has_plugin_like(&["mkdocstrings", "mkapi", "doxy"])
            || extensions.any(|extension| {
                ["mkdocs", "mkautodoc"]
                    .iter()
                    .any(|it| extension.name.starts_with(it))
            })
    }

    /// The options of a Markdown extension that is in use.
    pub fn extension(&self, name: &str) -> Option<&Node> {
        extension(&self.config, name)
    }

    /// The blog's folder, inside the docs.
    pub fn blog(&self) -> Option<&str> {
        Some(
            self.plugin("blog")?
                .get("blog_dir")
                .text()
                .unwrap_or("blog"),
        )
    }

    /// The i18n plugin takes a list, and once took a map.
    pub fn locales(&self) -> Vec<&str> {
        let languages = self.plugin("i18n").unwrap_or(&data::NULL).get("languages");
        let listed = languages
            .items()
            .iter()
            .filter_map(|language| language.get("locale").text());
        let keys = languages.entries().iter().map(|entry| entry.key.as_str());
        listed.chain(keys).collect()
    }
}
