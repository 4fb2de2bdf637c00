//! `.vuepress/config` or `vuepress.config`, of version 1 or 2.

use globset::{Glob, GlobSet};

use crate::data::Node;
use crate::data::javascript::{self, Script};
use crate::site::catalogue::{Catalogue, Effect};
use crate::site::reach::Reach;
use crate::site::setup::Setup;
use crate::site::url;
use crate::text::path;

/// Named without their `@vuepress/plugin-` or `vuepress-plugin-`.
const PLUGINS: Catalogue = Catalogue {
    noun: "plugin",
    entries: &[
        (
            Effect::Harmless,
            "active-header-links back-to-top container copy-code *search* *analytics* git \
             last-updated medium-zoom photo-swipe nprogress pwa* register-components seo sitemap \
             shiki prismjs smooth-scroll comment* links-check markdown-hint markdown-math \
             markdown-image markdown-tab markdown-include clean-urls *code-copy* *mermaid* tabs",
        ),
        (Effect::Unknown(&[Reach::Routes]), "*redirect* *permalink*"),
    ],
    otherwise: Reach::UNHEARD_OF,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Two,
    /// Nothing shows it to be version 2.
    Either,
}

pub struct Settings {
    pub script: Script,
    pub root: String,
    pub public: String,
    pub base: String,
    pub excluded: GlobSet,
    pub version: Version,
    /// The theme is not the default one, and so may make pages for folders, tags and the like.
    pub has_own_theme: bool,
    /// A theme or a plugin may have added `{#id}`.
    pub is_extended: bool,
}

/// The package of a theme or a plugin: `name`, `[name, options]` or `name(options)`.
fn package_of(addon: &Node) -> &str {
    let named = addon.items().first().unwrap_or(addon);
    named
        .text()
        .or(javascript::origin(named))
        .unwrap_or("custom")
}

fn plugin_names(setting: &Node) -> Vec<&str> {
    let packages: Vec<&str> = if setting.is_map() {
        setting.entries().iter().map(|it| it.key.as_str()).collect()
    } else {
        let plugins = javascript::possible_items(setting).into_iter();
        plugins.map(package_of).collect()
    };
    let short = packages.into_iter().map(path::file_name);
    short
        .map(|name| {
            name.trim_start_matches("vuepress-")
                .trim_start_matches("plugin-")
        })
        .collect()
}

fn read_config(setup: &mut Setup) -> Script {
    let stems = [".vuepress/config", "vuepress.config", "../vuepress.config"];
    if let Some(file) = setup.find_script(&stems) {
        return Script::default_export(&file, &|name| setup.files.read(name));
    }
    let file = setup.find([".vuepress/config.yml", ".vuepress/config.toml"]);
    let mut script = Script::absent();
    script.value = setup.data(file.as_deref());
    script
}

impl Settings {
    pub fn read(setup: &mut Setup) -> Self {
        let script = read_config(setup);
        let config = &script.value;
        let has_folder = |name: &str| setup.files.is_folder(&setup.path(name));
        let root = if !has_folder(".vuepress") && has_folder("docs") {
            setup.path("docs")
        } else {
            setup.folder.to_owned()
        };
        let theme = config.get("theme");
        let has_own_theme = has_folder(".vuepress/theme")
            || !theme.is_null() && !package_of(theme).ends_with("theme-default");
        let plugins = plugin_names(config.get("plugins"));
        setup.review_names(&PLUGINS, plugins.iter().copied());
        review(config, has_own_theme, setup);

        let patterns = ["pagePatterns", "patterns"].map(|key| config.get(key));
        let excluded = patterns
            .into_iter()
            .flat_map(Node::texts)
            .filter_map(|pattern| pattern.strip_prefix('!'))
            .flat_map(|pattern| [Glob::new(pattern), Glob::new(&format!("{pattern}/**"))]);
        let is_two = script.mentions("defineUserConfig") + script.mentions("@vuepress/bundler") > 0;
        Self {
            public: javascript::file_path(config.get("public"), setup.folder)
                .unwrap_or_else(|| path::child(&root, ".vuepress/public")),
            base: url::of(&[config.get("base").text().unwrap_or_default()]),
            excluded: GlobSet::new(excluded.flatten()).unwrap_or_default(),
            version: if is_two {
                Version::Two
            } else {
                Version::Either
            },
            is_extended: has_own_theme || script.mentions("attrs") > 0,
            has_own_theme,
            root,
            script,
        }
    }
}

fn review(config: &Node, has_own_theme: bool, setup: &mut Setup) {
    let is_set = |keys: &[&str]| !config.at(keys).is_null();
    if is_set(&["permalinkPattern"]) || is_set(&["permalink"]) {
        setup.doubt(
            &[Reach::Routes],
            "the site has a pattern for its permalinks",
        );
    }
    if is_set(&["markdown", "slugify"]) || is_set(&["markdown", "anchor", "slugify"]) {
        setup.doubt(
            &[Reach::HeadingIds],
            "the site's configuration has its own slug function",
        );
    }
    if config.get("base").is_computed() {
        setup.doubt(&[Reach::MovedRoutes], "the site computes its `base`");
    }
    if has_own_theme || is_set(&["additionalPages"]) || is_set(&["onInitialized"]) {
        setup.doubt(
            &[Reach::NewRoutes],
            "the site's theme or configuration may add this route",
        );
    }
}
