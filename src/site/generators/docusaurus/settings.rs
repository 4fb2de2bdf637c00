//! What `docusaurus.config` says about where pages are.

use super::docs::Docs;
use super::{plugins, versions};
use crate::data::Node;
use crate::site::files::Files;
use crate::site::setup::Setup;
use crate::site::url;
use crate::text::path;

const CONFIG: &str = "docusaurus.config";

pub struct Blog {
    folder: String,
    pub route: String,
}

pub struct Settings {
    pub config: Node,
    pub folder: String,
    pub base: String,
    /// All but the default.
    pub locales: Vec<String>,
    pub docs: Vec<Docs>,
    pub blogs: Vec<Blog>,
    pub pages: String,
    pub translations: String,
    pub statics: Vec<String>,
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

fn blog(options: &Node, setup: &Setup) -> Blog {
    Blog {
        folder: setup.path(options.get("path").text().unwrap_or("blog")),
        route: url::of(&[options.get("routeBasePath").text().unwrap_or("blog")]),
    }
}

/// Whether the source names the docs plugin more often than the plugins that we could read do.
fn has_computed_docs(config: &Node, setup: &Setup) -> bool {
    let plugins = plugins::listed(config, "plugins");
    if !plugins.iter().any(|plugin| plugin.name.is_empty()) {
        return false;
    }
    let source = setup
        .find_script(&[CONFIG])
        .and_then(|file| setup.files.read(&file));
    let mentions = source.unwrap_or_default().matches("content-docs").count();
    let known = plugins
        .iter()
        .filter(|plugin| plugin.name.ends_with("content-docs"));
    mentions > known.count()
}

impl Settings {
    pub fn read(setup: &mut Setup) -> Self {
        let config = setup.script(&[CONFIG]);
        if !config.at(&["markdown", "parseFrontMatter"]).is_null() {
            setup.doubt = Some("the site's configuration computes frontmatter".to_owned());
        }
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
        let pages = plugins::instances(&config, "pages")
            .first()
            .and_then(|options| options.get("path").text());
        let statics = config.get("staticDirectories").texts().chain(["static"]);
        Self {
            folder: setup.folder.to_owned(),
            base: url::of(&[config.get("baseUrl").text().unwrap_or_default()]),
            blogs: blogs.map(|options| blog(options, setup)).collect(),
            pages: setup.path(pages.unwrap_or("src/pages")),
            statics: statics.map(|folder| setup.path(folder)).collect(),
            has_computed_docs: has_computed_docs(&config, setup),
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

    /// The file that `@site/…` names.
    pub fn aliased_file(&self, module: &str) -> Option<String> {
        path::join(&self.folder, module.strip_prefix("@site/")?)
    }
}
