//! What `astro.config` says about where pages are.

use crate::data::{self, Node, Value};
use crate::site::files::Files;
use crate::site::setup::Setup;
use crate::site::url;

pub struct Settings {
    /// Astro's.
    pub config: Node,
    /// What `starlight(…)` is called with.
    pub options: Node,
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

fn computes_ids(source_folder: &str, setup: &Setup) -> bool {
    let names = ["content.config.ts", "content/config.ts"];
    setup
        .find(names.map(|name| format!("{source_folder}/{name}")))
        .and_then(|file| setup.files.read(&file))
        .is_some_and(|source| source.contains("generateId"))
}

/// Where code lists them, each folder that is named like a language counts.
fn locales(options: &Node, root: &str, files: &dyn Files) -> Vec<String> {
    let listed = options.get("locales");
    let mut locales: Vec<String> = listed
        .entries()
        .iter()
        .map(|entry| entry.key.clone())
        .collect();
    if listed.has_computed_part() {
        let is_language = |name: &String| name.find('-').unwrap_or(name.len()) == 2;
        locales.extend(files.list(root).into_iter().filter(is_language));
    }
    locales
}

fn default_locale<'a>(options: &'a Node, locales: &[String]) -> &'a str {
    let has = |name: &str| locales.iter().any(|locale| locale == name);
    match options.get("defaultLocale").text() {
        Some(locale) if locale != "root" => locale,
        _ if has("en") && !has("root") => "en",
        _ => "",
    }
}

impl Settings {
    pub fn read(setup: &mut Setup) -> Self {
        let config = setup.script(&["astro.config"]);
        let options = starlight_options(&config).clone();
        let source_folder = setup.setting(&config, "srcDir", "src");
        if computes_ids(&source_folder, setup) {
            setup.doubt = Some("the site's `generateId` computes its URLs".to_owned());
        }
        let root = setup.content(&format!("{source_folder}/content/docs"));
        let locales = locales(&options, &root, setup.files);
        Self {
            folder: setup.folder.to_owned(),
            pages: setup.path(&format!("{source_folder}/pages")),
            public: setup.path(config.get("publicDir").text().unwrap_or("public")),
            base: url::of(&[config.get("base").text().unwrap_or_default()]),
            default_locale: default_locale(&options, &locales).to_owned(),
            root,
            locales,
            config,
            options,
        }
    }

    /// Whether a plugin may rewrite links.
    pub fn has_plugins(&self) -> bool {
        self.config.get("markdown").has_computed_part()
            || self.options.get("plugins").has_computed_part()
    }
}
