//! MkDocs: relative links to files are source paths, and the rest start at the page's URL.

mod anchors;
mod settings;

use crate::data::Node;
use crate::page::heading::Heading;
use crate::page::{Dialect, LinkKind, Page, Syntax};
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker, by_name};
use crate::site::lookup::Lookup;
use crate::site::navigation::{Navigation, NavigationEntry};
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::target::{Missing, Request, Target};
use crate::site::url;
use crate::site::wikilink::find_note;
use crate::text::path;
use anchors::Anchors;
use settings::Settings;

pub(super) const KIND: Kind = Kind {
    name: "mkdocs",
    link_style: "relative paths to source files, as in `../guide/setup.md#install`",
    markers: &[Marker::File("mkdocs.yml"), Marker::File("mkdocs.yaml")],
    confirm: by_name,
    open,
};

/// Plugins that add no page, by a part of their name.
const PLAIN_PLUGINS: [&str; 25] = [
    "search",
    "minify",
    "redirects",
    "git-",
    "glightbox",
    "social",
    "privacy",
    "optimize",
    "offline",
    "meta",
    "tags",
    "rss",
    "awesome",
    "literate-nav",
    "section-index",
    "macros",
    "mkdocstrings",
    "autorefs",
    "blog",
    "i18n",
    "mermaid",
    "mike",
    "include-markdown",
    "typeset",
    "exclude",
];

/// Plugins that find a link's target by its name alone.
const NAME_PLUGINS: [&str; 5] = ["autolinks", "ezlinks", "roamlinks", "obsidian", "wikilinks"];

struct MkDocs {
    folder: String,
    root: String,
    base: String,
    /// The docs folder and the theme's overrides.
    statics: Vec<String>,
    /// The docs of the sites that this one inherits from, where a hook may find its untranslated pages.
    originals: Vec<String>,
    settings: Settings,
    anchors: Anchors,
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    let settings = Settings::read(setup);
    let config = &settings.config;
    let named = config
        .get("docs_dir")
        .text()
        .map(|folder| setup.path(folder));
    // Some projects copy `docs/` into the named folder as they build.
    let root = named
        .filter(|folder| setup.files.is_folder(folder))
        .unwrap_or_else(|| setup.content("docs"));
    let overrides = config
        .at(&["theme", "custom_dir"])
        .text()
        .map(|folder| setup.path(folder));
    let inherited = settings
        .ancestors
        .iter()
        .filter(|_| !config.get("hooks").is_null())
        .map(|folder| path::child(folder, "docs"));
    let originals: Vec<String> = inherited
        .filter(|folder| *folder != root && setup.files.is_folder(folder))
        .collect();
    Box::new(MkDocs {
        folder: setup.folder.to_owned(),
        base: url::path_of(config.get("site_url").text().unwrap_or_default()),
        statics: [root.clone()]
            .into_iter()
            .chain(overrides)
            .chain(originals.clone())
            .collect(),
        originals,
        anchors: Anchors::new(&settings),
        root,
        settings,
    })
}

impl MkDocs {
    /// A page's URL, with its trailing slash.
    fn url_of(&self, inside: &str) -> String {
        let (folder, stem) = (path::parent(inside), path::stem(inside));
        match (
            stem,
            self.settings.config.get("use_directory_urls").is(false),
        ) {
            ("index" | "README", _) => url::of(&[folder]) + "/",
            (_, true) => url::of(&[folder, stem]),
            (_, false) => url::of(&[folder, stem]) + "/",
        }
    }

    /// Takes each quoted name in Python source for a page that it may write. `{…}` in one stands for anything.
    fn add_pages_named_in(&self, source: &str, maker: &str, served: &mut Served) {
        for name in source
            .split(['"', '\''])
            .filter(|text| !text.is_empty() && !text.contains([' ', '\n', '*', ':', '(', '[']))
        {
            let pattern = match name.split_once('{') {
                Some((start, _)) if start.len() < 2 || !path::is_page(name) => continue,
                Some((start, _)) => format!("{start}*"),
                None => self.url_of(name),
            };
            served.unknown(&pattern, format!("{maker} may write this page"));
        }
    }

    fn blog(&self) -> Option<&str> {
        self.settings
            .plugin("blog")
            .map(|options| options.get("blog_dir").text().unwrap_or("blog"))
    }

    fn locales(&self) -> Vec<&str> {
        let languages = self
            .settings
            .plugin("i18n")
            .map(|options| options.get("languages"));
        let listed = languages
            .iter()
            .flat_map(|languages| languages.items())
            .filter_map(|language| language.get("locale").text());
        listed
            .chain(
                languages
                    .iter()
                    .flat_map(|languages| languages.entries())
                    .map(|entry| entry.key.as_str()),
            )
            .collect()
    }

    /// A source file, or one that the i18n plugin or a hook would put in its place.
    fn source(&self, file: &str, lookup: &Lookup) -> Target {
        let inside = path::within(&self.root, file).unwrap_or(file);
        let (own, locales) = (lookup.file([file.to_owned()]), self.locales());
        let (stem, extension) = (
            path::without_extension(file),
            path::extension(file).unwrap_or_default(),
        );
        let mut forms: Vec<String> = locales
            .iter()
            .map(|locale| format!("{stem}.{locale}.{extension}"))
            .collect();
        if own.is_missing() {
            let unprefixed = locales
                .iter()
                .find_map(|locale| path::within(locale, inside))
                .unwrap_or(inside);
            forms.extend(
                locales
                    .iter()
                    .map(|locale| url::of(&[&self.root, locale, unprefixed])),
            );
            forms.extend(
                self.originals
                    .iter()
                    .map(|folder| path::child(folder, inside)),
            );
        }
        forms.retain(|form| lookup.files.is_file(form));
        forms.extend((!forms.is_empty() && !own.is_missing()).then(|| file.to_owned()));
        let target = if forms.is_empty() {
            own
        } else {
            Target::OneOf(forms)
        };
        let url = if path::is_page(inside) {
            self.url_of(inside)
        } else {
            inside.to_owned()
        };
        target.at_url(url.trim_end_matches('/'))
    }

    fn find(&self, url: &str, lookup: &Lookup) -> Target {
        let route = url::without_html(url);
        let notebooks = || {
            ["ipynb", "py"]
                .map(|extension| format!("{}.{extension}", path::child(&self.root, route)))
        };
        let has_notebooks = || {
            self.settings.has_plugin_like("jupyter") || self.settings.has_plugin_like("notebook")
        };
        let as_notebook = || lookup.file(has_notebooks().then(notebooks).into_iter().flatten());
        lookup
            .route(route)
            .or(|| lookup.asset(&self.statics, url))
            .or(as_notebook)
            .or(
                || match self.source(&format!("{}.md", path::child(&self.root, route)), lookup) {
                    Target::File(_) => Target::missing(),
                    target => target,
                },
            )
    }

    fn leaves<'a>(node: &'a Node, leaves: &mut Vec<&'a Node>) {
        if node.text().is_some() {
            leaves.push(node);
        } else if !node.is_computed() {
            node.children()
                .for_each(|child| Self::leaves(child, leaves));
        }
    }
}

impl Generator for MkDocs {
    fn claim(&self, page: &str) -> Option<&str> {
        path::within(&self.root, page).map(|_| self.root.as_str())
    }

    fn dialect(&self, _: &str) -> Dialect {
        let shared_definitions = self.settings.shares_definitions;
        Dialect {
            syntax: Syntax::PythonMarkdown,
            attributes: true,
            definition_lists: true,
            shared_definitions,
            ..Dialect::default()
        }
    }

    /// Pages beside the docs are often included in them, and so are written with admonitions.
    fn syntax_of_neighbours(&self) -> Option<Syntax> {
        Some(Syntax::PythonMarkdown)
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<String> {
        self.anchors.of_headings(headings)
    }

    fn knows_its_slugs(&self) -> bool {
        self.anchors.are_known()
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        let inside = path::within(&self.root, path).unwrap_or(path);
        let in_blog = self.blog().and_then(|blog| path::within(blog, inside));
        if !in_blog.is_some_and(|rest| rest.starts_with("posts/")) {
            description.urls.push(self.url_of(inside));
        }
        description.needs_no_link =
            in_blog.is_some() || path::stem(inside) == "index" || self.settings.is_unlisted(inside);
        let bases = self
            .settings
            .extension("snippets")
            .map(|options| options.get("base_path"));
        for name in page
            .snippets
            .iter()
            .filter_map(|name| name.split(':').next())
        {
            let folders = bases
                .iter()
                .flat_map(|bases| bases.texts())
                .filter_map(|base| path::join(&self.folder, base));
            let folders = folders.chain([self.folder.clone(), self.root.clone()]);
            description.includes.push(
                folders
                    .filter_map(|folder| path::join(&folder, name))
                    .collect(),
            );
        }
        self.anchors.describe(page, description);
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        let as_url = || {
            let Some(url) = url::requested(request) else {
                return Target::unknown(url::NO_OWN_URL);
            };
            let unbased = url::without_base(&self.base, &url)
                .filter(|_| request.path.starts_with('/'))
                .unwrap_or(&url);
            self.find(unbased, lookup)
                .or(|| self.find(&url, lookup))
                .at_url(unbased)
        };
        let is_rooted = request.path.starts_with('/');
        let file = path::join(
            if is_rooted {
                &self.root
            } else {
                path::parent(request.from)
            },
            request.path,
        );
        let is_inside = file
            .as_deref()
            .is_some_and(|file| path::within(&self.root, file).is_some());
        let as_source = || {
            file.as_deref()
                .map_or_else(Target::missing, |file| self.source(file, lookup))
        };
        let is_rewritten = matches!(request.kind, LinkKind::Markdown | LinkKind::Image);
        let target = if !is_rewritten {
            as_url()
        } else if path::is_page(request.path)
            || request.from_url.is_none() && request.kind == LinkKind::Image
        {
            as_source()
        } else {
            match as_source() {
                Target::Missing(missing) => Target::Missing(Missing {
                    url: None,
                    ..missing
                })
                .or(as_url),
                found => found,
            }
        };
        let by_name = NAME_PLUGINS
            .iter()
            .any(|name| self.settings.has_plugin_like(name));
        let target = target.or(
            || match by_name.then(|| find_note(&self.root, request, lookup)) {
                Some(found @ (Target::File(_) | Target::OneOf(_))) => found,
                _ => Target::missing(),
            },
        );
        let is_beside_site = is_rooted
            && !self.base.is_empty()
            && path::within(&self.base, &url::of(&[request.path])).is_none();
        target
            .or_unknown_if(
                !is_inside && !path::is_page(request.path),
                "it leaves the docs folder",
            )
            .or_unknown_if(
                is_beside_site && !path::is_page(request.path),
                "it is outside `site_url`, where the host may serve other sites",
            )
    }

    fn served(&self, files: &dyn Files) -> Served {
        let mut served = Served::by_host(files, &[&self.root]);
        served.build_products("");
        let moved = self
            .settings
            .plugin("redirects")
            .map(|options| options.get("redirect_maps").entries());
        moved
            .unwrap_or_default()
            .iter()
            .for_each(|entry| served.redirect(&self.url_of(&entry.key)));
        if let Some(blog) = self.blog() {
            for route in ["", ":page", ":folder/*"].map(|route| url::of(&[blog, route])) {
                served.unknown_unless_source(&route, "the blog plugin makes these routes");
            }
            served.redirect(blog);
        }
        for locale in self.locales() {
            served.unknown_unless_source(
                &url::of(&[locale, "*"]),
                "the i18n plugin makes these routes",
            );
        }
        served.unknown("assets/images/favicon.png", "the theme may supply it");
        let script = |file: &str| {
            files.read(&path::join(&self.folder, file).filter(|_| file.ends_with(".py"))?)
        };
        let is_plain = |name: &str| PLAIN_PLUGINS.iter().any(|plain| name.contains(plain));
        for (name, options) in self.settings.plugins().filter(|(name, _)| !is_plain(name)) {
            let maker = format!("the {name} plugin");
            served.plugin(&maker);
            // A plugin's page is named after it, by one of its options, or in a script that it runs.
            for text in options
                .descendants()
                .into_iter()
                .filter_map(Node::text)
                .chain([name])
            {
                let source =
                    script(text).unwrap_or_else(|| format!("{}.md", text.trim_end_matches(".md")));
                self.add_pages_named_in(&source, &maker, &mut served);
            }
        }
        for (hook, source) in self
            .settings
            .config
            .get("hooks")
            .texts()
            .filter_map(|hook| Some((hook, script(hook)?)))
        {
            if source.contains("def on_files") || source.contains("def on_post_build") {
                served.plugin(hook);
                self.add_pages_named_in(&source, hook, &mut served);
            }
        }
        served
    }

    fn navigation(&self, lookup: &Lookup) -> Navigation {
        let Some((file, nav)) = &self.settings.nav else {
            return Navigation::Generated;
        };
        let mut leaves = Vec::new();
        Self::leaves(nav, &mut leaves);
        let is_generated = ["awesome", "literate-nav", "i18n", "monorepo"]
            .iter()
            .any(|name| self.settings.has_plugin_like(name));
        let mut is_complete = !nav.has_computed_part() && !is_generated;
        let entries = leaves.into_iter().filter_map(|node| {
            let name = node.text()?;
            let destination = url::Destination::parse(name).filter(|_| !name.starts_with('/'))?;
            if !path::is_page(destination.path) || name.contains(['*', '|', '!']) {
                is_complete = false;
                return None;
            }
            let target = self.source(&path::join(&self.root, destination.path)?, lookup);
            Some(NavigationEntry {
                file: file.clone(),
                span: node.span.clone(),
                name: name.to_owned(),
                target,
            })
        });
        Navigation::Listed {
            entries: entries.collect(),
            is_complete,
        }
    }
}
