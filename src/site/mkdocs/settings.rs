//! `mkdocs.yml`, merged with the files that it inherits from.

use crate::data::{self, Node};
use crate::site::patterns::PathPatterns;
use crate::site::setup::Setup;
use crate::site::url;
use crate::text::path;

pub struct Settings {
    pub config: Node,
    pub folder: String,
    /// The docs folder.
    pub root: String,
    pub base: String,
    /// The docs folder, the theme's overrides and `originals`.
    pub statics: Vec<String>,
    /// The docs of the sites that this one inherits from, where a hook may find its untranslated pages.
    pub originals: Vec<String>,
    pub snippet_folders: Vec<String>,
    pub nav: Option<Nav>,
    /// Files are appended to every page, or a plugin resolves labels across the site.
    pub shares_definitions: bool,
    /// The pages that are left out of the navigation on purpose.
    pub unlisted: PathPatterns,
}

/// The `nav` setting, and the file that holds it.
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
    config.get(key).one_or_many().iter().flat_map(|item| {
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

        let mut originals = Vec::new();
        if !config.get("hooks").is_null() {
            originals.extend(ancestors.iter().map(|folder| path::child(folder, "docs")));
            originals.retain(|folder| *folder != root && setup.files.is_folder(folder));
        }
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

        let unlisted = ["not_in_nav", "exclude_docs", "draft_docs"]
            .iter()
            .filter_map(|key| config.get(key).text())
            .flat_map(str::lines)
            .map(str::trim);
        Self {
            folder: setup.folder.to_owned(),
            base: url::path_of(config.get("site_url").text().unwrap_or_default()),
            unlisted: PathPatterns::of(unlisted),
            root,
            statics,
            originals,
            snippet_folders,
            nav,
            shares_definitions,
            config,
        }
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
