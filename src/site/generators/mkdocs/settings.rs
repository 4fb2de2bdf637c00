//! `mkdocs.yml`, merged with the files that it inherits from.

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::data::{self, Node};
use crate::site::setup::Setup;
use crate::text::path;

pub struct Settings {
    pub config: Node,
    /// `nav`, and the file that holds it.
    pub nav: Option<(String, Node)>,
    /// Files are appended to every page, or a plugin resolves labels across the site.
    pub shares_definitions: bool,
    /// The folders of the files that it inherits from.
    pub ancestors: Vec<String>,
    unlisted: Gitignore,
}

/// Plugins and extensions are a list of names and one-key maps, or one map.
fn named(list: &Node) -> impl Iterator<Item = (&str, &Node)> {
    list.one_or_many().iter().flat_map(|item| {
        let bare = item.text().map(|name| (name, &data::NULL));
        bare.into_iter().chain(
            item.entries()
                .iter()
                .map(|entry| (entry.key.as_str(), &entry.node)),
        )
    })
}

impl Settings {
    pub fn read(setup: &mut Setup) -> Self {
        const LONGEST_CHAIN: usize = 8;
        let mut next = setup.find(["mkdocs.yml", "mkdocs.yaml"]);
        let (mut config, mut nav, mut ancestors) = (data::NULL.clone(), None, Vec::new());
        for depth in 0..LONGEST_CHAIN {
            let Some(file) = next.take() else { break };
            let mut parent = setup.data(Some(&file));
            next = parent
                .get("INHERIT")
                .text()
                .and_then(|name| path::join(path::parent(&file), name));
            ancestors.extend(next.as_deref().map(|file| path::parent(file).to_owned()));
            nav = nav.or_else(|| parent.entry("nav").map(|entry| (file, entry.node.clone())));
            if depth > 0 {
                parent.overlay(config);
            }
            config = parent;
        }
        let mut unlisted = GitignoreBuilder::new("");
        for line in ["not_in_nav", "exclude_docs", "draft_docs"]
            .iter()
            .filter_map(|key| config.get(key).text())
            .flat_map(str::lines)
        {
            // MkDocs, too, skips a pattern that it cannot read.
            let _ = unlisted.add_line(None, line.trim());
        }
        let settings = Self {
            config,
            nav,
            ancestors,
            shares_definitions: false,
            unlisted: unlisted.build().unwrap_or_else(|_| Gitignore::empty()),
        };
        let appends = settings
            .extension("snippets")
            .is_some_and(|options| !options.get("auto_append").is_null());
        Self {
            shares_definitions: appends
                || ["autorefs", "mkdocstrings", "bibtex"]
                    .iter()
                    .any(|name| settings.has_plugin_like(name)),
            ..settings
        }
    }

    pub fn plugins(&self) -> impl Iterator<Item = (&str, &Node)> {
        named(self.config.get("plugins"))
    }

    pub fn plugin(&self, name: &str) -> Option<&Node> {
        self.plugins()
            .find(|(plugin, _)| path::file_name(plugin) == name)
            .map(|(_, options)| options)
    }

    pub fn has_plugin_like(&self, part: &str) -> bool {
        self.plugins().any(|(name, _)| name.contains(part))
    }

    pub fn extension(&self, name: &str) -> Option<&Node> {
        let mut extensions = named(self.config.get("markdown_extensions"));
        extensions
            .find(|(extension, _)| extension.rsplit('.').next() == Some(name))
            .map(|(_, options)| options)
    }

    /// Whether the page is left out of the navigation on purpose.
    pub fn is_unlisted(&self, inside: &str) -> bool {
        self.unlisted
            .matched_path_or_any_parents(inside, false)
            .is_ignore()
    }
}
