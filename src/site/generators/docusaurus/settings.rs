//! What `docusaurus.config` says about where pages are.

use super::blog::Blog;
use super::docs::{Docs, TrailingSlash};
use super::{catalogue, plugins, versions};
use crate::data::javascript::{self, Script};
use crate::data::{NULL, Node};
use crate::page::MdxRules;
use crate::site::components::{Aliases, Library};
use crate::site::files::Files;
use crate::site::reach::Reach;
use crate::site::setup::Setup;
use crate::site::{markdown_plugins, packages, url};
use crate::text::path;

pub struct Settings {
    pub file: Option<String>,
    pub config: Node,
    pub folder: String,
    pub base: String,
    /// All but the default.
    pub locales: Vec<String>,
    pub docs: Vec<Docs>,
    pub blogs: Vec<Blog>,
    pub pages: String,
    /// The URL of `pages`.
    pub pages_route: String,
    pub slash: TrailingSlash,
    pub translations: String,
    pub statics: Vec<String>,
    pub components: Library,
    /// `None` if the site does not compile MDX 3 as it is written.
    pub mdx_rules: Option<MdxRules>,
    /// Code adds instances of the docs plugin, so any folder of the site may hold docs.
    has_computed_docs: bool,
}

fn locales(config: &Node, translations: &str, files: &dyn Files) -> Vec<String> {
    let default = config.at(&["i18n", "defaultLocale"]).text().unwrap_or("en");
    let mut locales = files.list(translations);
    locales.extend(config.at(&["i18n", "locales"]).texts().map(str::to_owned));
    locales.sort_unstable();
    locales.dedup();
    locales.retain(|locale| locale != default);
    locales
}

/// Whether the source names the docs plugin more often than the plugins that we could read do.
fn has_computed_docs(script: &Script) -> bool {
    let plugins = plugins::listed(&script.value, "plugins");
    let known = plugins
        .iter()
        .filter(|it| it.name.ends_with("content-docs"));
    plugins.iter().any(|plugin| plugin.entry.is_computed())
        && script.mentions("content-docs") > known.count()
}

fn all_instances(config: &Node) -> impl Iterator<Item = &Node> {
    let kinds = ["docs", "blog", "pages"].into_iter();
    kinds.flat_map(|content| plugins::instances(config, content))
}

fn review(setup: &mut Setup, config: &Node) {
    setup.review(&catalogue::SETTINGS, config);
    setup.review(&catalogue::MARKDOWN, config.get("markdown"));
    for options in plugins::instances(config, "docs") {
        setup.review(&catalogue::DOCS, options);
    }
    for options in all_instances(config) {
        markdown_plugins::review(setup, options);
    }
}

fn mdx_rules(setup: &Setup, config: &Node) -> Option<MdxRules> {
    let version = packages::major_version(setup.folder, "@docusaurus/core", setup.files);
    let markdown = config.get("markdown");
    let is_changed_first = !markdown.get("preprocessor").is_null();
    if version.is_some_and(|major| major < 3) || is_changed_first {
        return None;
    }
    let is_allowed = |key: &str| !markdown.at(&["mdx1Compat", key]).is(false);
    let own = MdxRules {
        html_comments: is_allowed("comments"),
        heading_ids: is_allowed("headingIds"),
        math: false,
    };
    Some(all_instances(config).fold(own, markdown_plugins::widen))
}

fn components(setup: &Setup) -> Library {
    let mut aliases = Aliases::default();
    aliases.add("@site", setup.folder.to_owned());
    aliases.add("@theme", setup.path("src/theme"));
    Library::new(&catalogue::FRAMEWORK, aliases, vec![setup.path("src")])
        .with_registry(setup.path("src/theme/MDXComponents"))
}

impl Settings {
    pub fn read(setup: &mut Setup) -> Self {
        let script = setup.script(&["docusaurus.config"]);
        let has_computed_docs = has_computed_docs(&script);
        if has_computed_docs {
            let reach = &[Reach::MovedRoutes, Reach::NewRoutes];
            setup.doubt(reach, "code adds instances of the docs plugin");
        }
        let config = script.value;
        review(setup, &config);
        let translations = setup.path(config.at(&["i18n", "path"]).text().unwrap_or("i18n"));
        let locales = locales(&config, &translations, setup.files);
        let mut docs = Vec::new();
        for options in plugins::instances(&config, "docs") {
            for version in versions::read(setup, &config, options) {
                docs.extend(
                    locales
                        .iter()
                        .map(|locale| version.translated(&translations, locale)),
                );
                docs.push(version);
            }
        }
        let blogs = plugins::instances(&config, "blog").into_iter();
        let blogs = blogs.map(|options| Blog::read(setup, options)).collect();
        let pages = plugins::instances(&config, "pages");
        let pages = pages.first().copied().unwrap_or(&NULL);
        let moves = &[Reach::MovedRoutes, Reach::NewRoutes];
        let mut statics = vec![setup.path("static")];
        for folder in javascript::possible_items(config.get("staticDirectories")) {
            match javascript::file_path(folder, setup.folder) {
                Some(folder) => statics.push(folder),
                None => setup.doubt(
                    &[Reach::StaticFiles],
                    "code lists the site's static folders",
                ),
            }
        }
        Self {
            file: setup.find_script(&["docusaurus.config"]),
            folder: setup.folder.to_owned(),
            base: url::of(&[config.get("baseUrl").text().unwrap_or_default()]),
            pages: setup.folder_setting(moves, pages, "path", "src/pages"),
            pages_route: url::of(&[&setup.setting_for(moves, pages, "routeBasePath", "")]),
            slash: TrailingSlash::of(&config),
            components: components(setup),
            mdx_rules: mdx_rules(setup, &config),
            blogs,
            statics,
            has_computed_docs,
            locales,
            docs,
            translations,
            config,
        }
    }

    pub fn content_folder(&self, page: &str) -> Option<&str> {
        let docs = self.docs.iter().map(|docs| &docs.folder);
        let blogs = self.blogs.iter().map(|blog| &blog.folder);
        let nearest = docs
            .chain(blogs)
            .chain([&self.pages, &self.translations])
            .filter(|folder| path::within(folder, page).is_some())
            .max_by_key(|folder| folder.len());
        if let Some(folder) = nearest {
            return Some(folder);
        }
        let inside = path::within(&self.folder, page)?;
        if self.has_computed_docs && inside.contains('/') && !path::is_repository_page(page) {
            return Some(&self.folder);
        }
        None
    }

    pub fn docs_of(&self, page: &str) -> Option<&Docs> {
        self.docs
            .iter()
            .filter(|docs| path::within(&docs.folder, page).is_some())
            .max_by_key(|docs| docs.folder.len())
    }

    pub fn blog_of(&self, page: &str) -> Option<&Blog> {
        let mut blogs = self.blogs.iter();
        blogs.find(|blog| path::within(&blog.folder, page).is_some())
    }

    /// The file that `@site/…` names.
    pub fn aliased_file(&self, module: &str) -> Option<String> {
        path::join(&self.folder, module.strip_prefix("@site/")?)
    }
}
