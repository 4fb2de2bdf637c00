//! What Next.js serves around the pages of a documentation framework: routes made of code, `public/` and redirects.

use super::components::{Aliases, Framework, Library};
use super::files::Files;
use super::lookup::Lookup;
use super::reach::Reach;
use super::served::Served;
use super::setup::Setup;
use super::target::{Request, Target};
use super::url;
use crate::data::{self, Node, javascript};
use crate::page::LinkKind;
use crate::text::{path, without_bom};

const CODE: [&str; 4] = ["js", "jsx", "ts", "tsx"];

/// Files in `app/` that are served under their own name.
const METADATA_FILES: [&str; 6] = [
    "favicon",
    "icon",
    "apple-icon",
    "opengraph-image",
    "twitter-image",
    "manifest",
];

pub struct NextApp {
    pub folder: String,
    /// `next.config.*`, and its text.
    pub config_file: Option<String>,
    pub config_source: String,
    pub config: Node,
}

/// Whether `package.json` in this folder depends on a package.
pub fn depends_on(folder: &str, package: &str, files: &dyn Files) -> bool {
    let manifest = files.read(&path::child(folder, "package.json"));
    manifest.is_some_and(|source| source.contains(&format!("\"{package}\":")))
}

pub fn components(setup: &Setup, framework: &'static Framework) -> Library {
    let mut aliases = Aliases::default();
    aliases.add_typescript(setup.folder, setup.files);
    let folders =
        ["components", "src/components", "app", "src/app"].map(|folder| setup.path(folder));
    Library::new(framework, aliases, folders.into()).with_registry(setup.path("mdx-components"))
}

/// The URL of a folder of routes: groups and slots are no part of it.
pub fn route_of(folder: &str) -> String {
    let is_hidden = |name: &&str| name.starts_with('(') && name.ends_with(')');
    let shown: Vec<&str> = path::segments(folder)
        .filter(|name| !is_hidden(name) && !name.starts_with('@'))
        .collect();
    url::of(&shown)
}

/// The rest of a route that opens with a parameter for the language.
pub fn without_language_parameter(route: &str) -> Option<&str> {
    ["[lang]", "[locale]", "[language]", "[lng]"]
        .iter()
        .find_map(|parameter| path::within(parameter, route))
}

impl NextApp {
    pub fn read(setup: &mut Setup) -> Self {
        let config_file = setup.find_script(&["next.config"]);
        let config_source = config_file
            .as_deref()
            .and_then(|file| setup.files.read(file))
            .unwrap_or_default();
        let config = match &config_file {
            Some(file) if !without_bom(&config_source).trim().is_empty() => {
                javascript::default_export(file, &|name| setup.files.read(name))
            }
            _ => data::NULL.clone(),
        };
        Self {
            folder: setup.folder.to_owned(),
            config_file,
            config_source,
            config,
        }
    }

    /// One of Next.js's folders, which may be at the top or in `src/`.
    pub fn find_folder(&self, name: &str, files: &dyn Files) -> Option<String> {
        let places = [name.to_owned(), path::child("src", name)];
        places
            .iter()
            .map(|place| path::child(&self.folder, place))
            .find(|folder| files.is_folder(folder))
    }

    /// What follows a page's URL, and so decides where its relative links start.
    pub fn url_ending(&self) -> &'static str {
        if self.config.get("trailingSlash").is(true) {
            "/"
        } else {
            ""
        }
    }

    /// Where `@/…` usually leads.
    pub fn aliased(&self, module: &str) -> Option<String> {
        path::join(&self.folder, module.strip_prefix("@/")?)
    }

    /// The file in `public/` at this URL.
    pub fn public(&self, url: &str, lookup: &Lookup) -> Target {
        lookup.asset(&[path::child(&self.folder, "public")], url)
    }

    /// A Markdown image is imported from beside the page, or from `public/`.
    pub fn image(&self, request: Request, lookup: &Lookup) -> Target {
        let url = url::requested(request).unwrap_or_default();
        let target = lookup.beside(request).or(|| self.public(&url, lookup));
        if request.is_rooted() {
            let target = target.or(|| self.below_base(request, |url| self.public(url, lookup)));
            return target.at_url(&url);
        }
        target.or_unknown_if(
            request.path.starts_with(['@', '~']),
            "the bundler may resolve this alias",
        )
    }

    /// Next.js adds `basePath` to links, but not to the sources of raw HTML, where authors write it.
    pub fn below_base(&self, request: Request, find: impl Fn(&str) -> Target) -> Target {
        let setting = self.config.get("basePath");
        if setting.is_null() || !request.is_rooted() || request.kind == LinkKind::Markdown {
            return Target::missing();
        }
        let url = url::follow("", request.path);
        let base = match setting.text() {
            Some(base) => url::of(&[base]),
            None => path::first_segment(&url).to_owned(),
        };
        url::without_base(&base, &url).map_or_else(Target::missing, find)
    }

    /// `shows_pages` tells the routes that only show the framework's pages, given a file and its route.
    pub fn served(
        &self,
        files: &dyn Files,
        languages: &[String],
        shows_pages: impl Fn(&str, &str) -> bool,
    ) -> Served {
        let mut served = Served::by_host(files, &[path::child(&self.folder, "public")]);
        served.build_products("");
        served.unknown_unless_source("_next/*", "Next.js serves it");
        for CodeRoute { file, route } in self.code_routes(files) {
            let unprefixed = without_language_parameter(&route);
            let own = unprefixed.unwrap_or(&route);
            if shows_pages(file, own) {
                continue;
            }
            let mut routes = vec![own.to_owned()];
            routes.extend(languages.iter().map(|it| path::child(it, own)));
            if unprefixed.is_some() && languages.is_empty() {
                routes.push(route.clone());
            }
            for route in routes {
                if route.contains('[') {
                    served.unknown_unless_source(&route, &format!("{file} makes these routes"));
                } else {
                    served.redirect(&route);
                }
            }
        }
        self.add_metadata_files(files, &mut served);
        self.add_redirects(&mut served);
        self.add_middleware(files, &mut served);
        served
    }

    fn code_routes<'a>(&self, files: &'a dyn Files) -> Vec<CodeRoute<'a>> {
        let mut routes = Vec::new();
        for router in ["app", "pages"] {
            let Some(folder) = self.find_folder(router, files) else {
                continue;
            };
            for file in files.under(&folder) {
                let inside = path::within(&folder, file).unwrap_or(file);
                let is_code = path::has_extension(file, &CODE);
                let route = match (router, path::stem(file)) {
                    ("app", "page") if is_code || path::is_page(file) => path::parent(inside),
                    ("app", "route") | ("pages", "index") if is_code => path::parent(inside),
                    ("pages", stem) if is_code && !stem.starts_with('_') => {
                        path::without_extension(inside)
                    }
                    _ => continue,
                };
                routes.push(CodeRoute {
                    file,
                    route: route_of(route),
                });
            }
        }
        routes
    }

    fn add_metadata_files(&self, files: &dyn Files, served: &mut Served) {
        let Some(app) = self.find_folder("app", files) else {
            return;
        };
        for file in files.under(&app) {
            let inside = path::within(&app, file).unwrap_or(file);
            if !METADATA_FILES.contains(&path::stem(file)) {
                continue;
            }
            if path::has_extension(file, &CODE) {
                let route = route_of(path::without_extension(inside));
                served.redirect(&format!("{route}*"));
            } else {
                served.redirect(&route_of(inside));
            }
        }
    }

    fn add_redirects(&self, served: &mut Served) {
        for key in ["redirects", "rewrites"] {
            let setting = self.config.get(key);
            if self.config.is_computed() && !self.config_source.contains(key) {
                continue;
            }
            let result = javascript::returned(setting);
            // Rewrites may come in groups, such as `beforeFiles`.
            let mut lists: Vec<&Node> = result.entries().iter().map(|it| &it.node).collect();
            if lists.is_empty() {
                lists.push(result);
            }
            for rule in lists.into_iter().flat_map(javascript::possible_items) {
                match rule.get("source").text() {
                    // Such a rule serves each page's source, and so adds no page.
                    Some(source) if source.contains(':') && path::is_page(source) => {}
                    Some(source) => served.redirect(source),
                    None => {
                        served.doubt(&[Reach::Routes], format!("the site computes its `{key}`"))
                    }
                }
            }
        }
    }

    /// Middleware mostly picks a language. It may also lead elsewhere from any path that it names.
    fn add_middleware(&self, files: &dyn Files, served: &mut Served) {
        for name in ["middleware", "proxy", "src/middleware", "src/proxy"] {
            for extension in ["ts", "js"] {
                let file = format!("{}.{extension}", path::child(&self.folder, name));
                let source = files.read(&file).unwrap_or_default();
                if !source.contains("redirect") && !source.contains("rewrite") {
                    continue;
                }
                let reason = format!("{file} may redirect it");
                served.doubt(&[Reach::NewRoutes], reason.clone());
                let is_path =
                    |text: &&str| text.starts_with('/') && !text.contains([' ', '(', '{', '*']);
                for named in source.split(['"', '\'', '`']).filter(is_path) {
                    served.unknown_unless_source(named, &reason);
                }
            }
        }
    }
}

/// A route that is a file of code.
struct CodeRoute<'a> {
    file: &'a str,
    route: String,
}
