//! Where a Nextra site keeps its pages, and the URL of each.

use crate::data::javascript::Script;
use crate::data::{self, Node};
use crate::page::MdxRules;
use crate::site::files::Files;
use crate::site::next_app::{self, NextApp};
use crate::site::reach::Reach;
use crate::site::setup::Setup;
use crate::site::url;
use crate::text::path;

/// How many folders below `app/` we look for the route that shows `content/`.
const DEEPEST_ROUTE: usize = 4;

pub struct Settings {
    pub app: NextApp,
    /// `content/` since version 4, and `pages/` before.
    pub content: Option<String>,
    /// `app/`, whose `page.mdx` files are pages too.
    pub routes: Option<String>,
    /// The URL of `content`.
    pub base: String,
    pub locales: Vec<String>,
    /// `None` if the site may have changed what compiles.
    pub mdx_rules: Option<MdxRules>,
}

/// Whether this file is the catch-all route that shows the pages of `content/`.
pub fn shows_content(file: &str, files: &dyn Files) -> bool {
    let parameter = path::file_name(path::parent(file));
    parameter.contains("...mdxPath")
        || parameter.contains("...") && files.read(file).is_some_and(|it| it.contains("importPage"))
}

fn find_content_route(folder: &str, depth: usize, files: &dyn Files) -> Option<String> {
    files.list(folder).iter().find_map(|name| {
        let inside = path::child(folder, name);
        if path::stem(name) == "page" && shows_content(&inside, files) {
            return Some(path::parent(folder).to_owned());
        }
        if depth == 0 || !files.is_folder(&inside) {
            return None;
        }
        find_content_route(&inside, depth - 1, files)
    })
}

fn nextra_options(app: &NextApp, files: &dyn Files) -> Node {
    app.config_file
        .as_deref()
        .and_then(|file| Script::argument_of("nextra", file, &|name| files.read(name)))
        .map_or_else(|| data::COMPUTED.clone(), |script| script.value)
}

impl Settings {
    pub fn read(setup: &mut Setup) -> Self {
        let (app, files) = (NextApp::read(setup), setup.files);
        let options = nextra_options(&app, files);
        // Only versions before 4 are told their theme, and they read nothing but `pages/`.
        let is_old = options.entry("theme").is_some();
        let routes = app.find_folder("app", files).filter(|_| !is_old);
        let mut content = routes
            .as_ref()
            .and_then(|_| app.find_folder("content", files));
        if content.is_none() {
            content = app.find_folder("pages", files);
        }
        if content.is_none() && routes.is_none() {
            content = Some(setup.content("content"));
        }
        let mut settings = Self {
            base: String::new(),
            locales: Vec::new(),
            mdx_rules: mdx_rules(&options),
            app,
            content,
            routes,
        };
        let locales = settings.app.config.at(&["i18n", "locales"]);
        settings.locales = locales.texts().map(str::to_owned).collect();
        let may_have_locales = locales.has_computed_part();
        match options.get("contentDirBasePath").text_or("") {
            Some(base) if !may_have_locales => settings.base = url::of(&[base]),
            _ => settings.infer_from_routes(setup),
        }
        if options.entry("mdxOptions").is_some() && settings.app.config_source.contains("-slug") {
            setup.doubt(
                &[Reach::HeadingIds],
                "a plugin may make the ids of headings",
            );
        }
        settings
    }

    /// Where the config computes them, the route that shows the pages tells their base and whether they have locales.
    fn infer_from_routes(&mut self, setup: &mut Setup) {
        let (Some(content), files) = (&self.content, setup.files) else {
            return;
        };
        let route = self.routes.as_ref().and_then(|routes| {
            let folder = find_content_route(routes, DEEPEST_ROUTE, files)?;
            Some(next_app::route_of(path::within(routes, &folder)?))
        });
        let Some(route) = route else {
            setup.doubt(
                &[Reach::MovedRoutes],
                "the site's configuration may put a base or a locale before its pages",
            );
            return;
        };
        let unprefixed = next_app::without_language_parameter(&route);
        self.base = unprefixed.unwrap_or(&route).to_owned();
        if unprefixed.is_some() && self.locales.is_empty() {
            self.locales = files.list(content);
            self.locales.retain(|name| !name.contains('.'));
        }
    }

    pub fn folder_of(&self, file: &str) -> Option<&str> {
        let folders = self.content.iter().chain(&self.routes);
        folders
            .map(String::as_str)
            .find(|folder| path::within(folder, file).is_some())
    }

    /// The locale that opens a path or a URL.
    pub fn locale_in(&self, path: &str) -> Option<&str> {
        let first = path::first_segment(path);
        self.locales
            .iter()
            .map(String::as_str)
            .find(|it| *it == first)
    }

    /// The URL of a folder in `content/` or `app/`.
    pub fn url_of_folder(&self, folder: &str) -> Option<String> {
        if let Some(inside) = self.routes.as_ref().and_then(|it| path::within(it, folder)) {
            let route = next_app::route_of(inside);
            let unprefixed = next_app::without_language_parameter(&route);
            return Some(unprefixed.unwrap_or(&route).to_owned());
        }
        let inside = path::within(self.content.as_ref()?, folder)?;
        let locale = self.locale_in(inside).unwrap_or_default();
        Some(url::of(&[locale, &self.base, &inside[locale.len()..]]))
    }

    /// `None` for a file that is no page of its own.
    pub fn url_of(&self, page: &str) -> Option<String> {
        let folder = self.url_of_folder(path::parent(page))?;
        let stem = path::stem(page);
        if self.folder_of(page) == self.routes.as_deref() {
            return if stem == "page" { Some(folder) } else { None };
        }
        // Version 2 names a translation `a.ja.mdx`.
        let suffix = path::extension(stem).and_then(|suffix| self.locale_in(suffix));
        let name = suffix.map_or(stem, |_| path::without_extension(stem));
        let own = if name == "index" { "" } else { name };
        Some(url::of(&[suffix.unwrap_or_default(), &folder, own]))
    }

    /// The files that a page at this URL would have, which a build may write.
    pub fn sources_of(&self, url: &str) -> Vec<String> {
        let (Some(content), Some(inside)) = (&self.content, url::without_base(&self.base, url))
        else {
            return Vec::new();
        };
        let stem = path::child(content, inside);
        vec![format!("{stem}.mdx"), format!("{stem}.md")]
    }
}

fn mdx_rules(options: &Node) -> Option<MdxRules> {
    let compiler = options.get("mdxOptions");
    if !compiler.get("remarkPlugins").is_null() || !compiler.get("format").is_null() {
        return None;
    }
    let latex = options.get("latex");
    Some(MdxRules {
        math: !latex.is_null() && !latex.is(false),
        ..MdxRules::default()
    })
}
