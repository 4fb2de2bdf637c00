//! What `astro.config` says about where pages are.

use super::catalogue;
use crate::data::javascript::{self, Script};
use crate::data::{self, Node, Value};
use crate::page::MdxRules;
use crate::site::components::{Aliases, Library};
use crate::site::files::Files;
use crate::site::reach::Reach;
use crate::site::setup::Setup;
use crate::site::{markdown_plugins, url};
use crate::text::path;

pub struct Settings {
    pub file: Option<String>,
    pub script: Script,
    /// `content.config`, whose loaders may add routes.
    pub collections: Script,
    pub folder: String,
    /// The docs collection.
    pub root: String,
    /// Astro's own pages.
    pub pages: String,
    pub public: String,
    pub base: String,
    pub locales: Vec<String>,
    /// The folder of the default language, which is empty for `root`.
    pub default_locale: String,
    pub components: Library,
    pub mdx_rules: MdxRules,
    pub has_heading_badges: bool,
}

fn starlight_options(config: &Node) -> &Node {
    for node in config.descendants() {
        match &node.value {
            Value::Call(name, arguments) if name == "@astrojs/starlight" || name == "starlight" => {
                return arguments.first().unwrap_or(&data::NULL);
            }
            _ => {}
        }
    }
    &data::COMPUTED
}

fn collections(source_folder: &str, setup: &Setup) -> Script {
    let stems = ["content.config", "content/config"];
    let stems = stems.map(|stem| path::relative(setup.folder, &path::child(source_folder, stem)));
    match setup.find_script(&[&stems[0], &stems[1]]) {
        Some(file) => Script::variable("collections", &file, &|name| setup.files.read(name)),
        None => Script::absent(),
    }
}

/// Where code lists them, each folder that is named like a language counts.
fn locales(config: &Node, root: &str, files: &dyn Files) -> Vec<String> {
    let listed = starlight_options(config).get("locales");
    let of_astro = config.at(&["i18n", "locales"]);
    let mut locales: Vec<String> = listed
        .entries()
        .iter()
        .map(|entry| entry.key.clone())
        .collect();
    for locale in of_astro.items() {
        locales.extend(
            locale
                .text()
                .or(locale.get("path").text())
                .map(str::to_owned),
        );
    }
    if listed.has_computed_part() || of_astro.has_computed_part() {
        let is_language = |name: &String| name.find('-').unwrap_or(name.len()) == 2;
        locales.extend(files.list(root).into_iter().filter(is_language));
    }
    locales
}

fn default_locale<'a>(config: &'a Node, locales: &[String]) -> &'a str {
    let of_astro = config.get("i18n");
    if of_astro.is_map() {
        let is_prefixed = of_astro.at(&["routing", "prefixDefaultLocale"]).is(true);
        let locale = of_astro.get("defaultLocale").text();
        return locale.filter(|_| is_prefixed).unwrap_or_default();
    }
    let has = |name: &str| locales.iter().any(|locale| locale == name);
    match starlight_options(config).get("defaultLocale").text() {
        Some(locale) if locale != "root" => locale,
        _ if has("en") && !has("root") => "en",
        _ => "",
    }
}

/// Starlight's plugins and Astro's integrations.
pub fn plugins(config: &Node) -> Vec<&Node> {
    let lists = [
        starlight_options(config).get("plugins"),
        config.get("integrations"),
    ];
    lists
        .into_iter()
        .flat_map(javascript::possible_items)
        .collect()
}

/// The options that may list remark and rehype plugins.
fn markdown_options(config: &Node) -> Vec<&Node> {
    let mut integrations = plugins(config);
    integrations.retain(|plugin| javascript::origin(plugin) == Some("@astrojs/mdx"));
    let of_mdx = integrations.into_iter().flat_map(Node::children);
    let of_processor = config.at(&["markdown", "processor"]).children();
    of_mdx
        .chain(of_processor)
        .chain([config.get("markdown")])
        .collect()
}

fn components(setup: &Setup, source_folder: &str, config: &Node) -> Library {
    let mut aliases = Aliases::default();
    aliases.add_typescript(setup.folder, setup.files);
    aliases.add_vite(config.get("vite"), setup.folder);
    aliases.add("/src", source_folder.to_owned());
    let folders = vec![path::child(source_folder, "components")];
    Library::new(&catalogue::FRAMEWORK, aliases, folders)
}

impl Settings {
    pub fn read(setup: &mut Setup) -> Self {
        let script = setup.script(&["astro.config"]);
        let config = &script.value;
        setup.review(&catalogue::ASTRO, config);
        setup.review(&catalogue::STARLIGHT, starlight_options(config));
        let mut mdx_rules = MdxRules::default();
        for options in markdown_options(config) {
            markdown_plugins::review(setup, options);
            mdx_rules = markdown_plugins::widen(mdx_rules, options);
        }
        let moves = &[Reach::MovedRoutes, Reach::NewRoutes];
        let source_folder = setup.folder_setting(moves, config, "srcDir", "src");
        let collections = collections(&source_folder, setup);
        if collections.mentions("generateId") > 0 {
            setup.doubt(moves, "the site's `generateId` computes its URLs");
        }
        let docs = path::child(&source_folder, "content/docs");
        let root = setup.content(&path::relative(setup.folder, &docs));
        let locales = locales(config, &root, setup.files);
        let mut public = setup.path("public");
        if config.entry("publicDir").is_some() {
            public = setup.folder_setting(&[Reach::StaticFiles], config, "publicDir", "public");
        }
        Self {
            file: setup.find_script(&["astro.config"]),
            folder: setup.folder.to_owned(),
            pages: path::child(&source_folder, "pages"),
            base: url::of(&[config.get("base").text().unwrap_or_default()]),
            default_locale: default_locale(config, &locales).to_owned(),
            components: components(setup, &source_folder, config),
            has_heading_badges: script.mentions("heading-badges") > 0,
            mdx_rules,
            public,
            root,
            locales,
            collections,
            script,
        }
    }

    /// Astro's.
    pub fn config(&self) -> &Node {
        &self.script.value
    }

    /// What `starlight(…)` is called with.
    pub fn options(&self) -> &Node {
        starlight_options(self.config())
    }

    /// Whether a plugin may rewrite links.
    pub fn has_plugins(&self) -> bool {
        self.config().get("markdown").has_computed_part()
            || self.options().get("plugins").has_computed_part()
    }
}
