//! Docusaurus: links to Markdown files are paths, and all others are URLs made from ids, slugs and versions.

mod docs;
mod sidebars;

use crate::data::{Node, Value};
use crate::page::heading::Heading;
use crate::page::{Dialect, LinkKind, Page, Syntax};
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker, by_name};
use crate::site::lookup::Lookup;
use crate::site::navigation::Navigation;
use crate::site::served::{Served, read_data};
use crate::site::setup::Setup;
use crate::site::target::{Request, Target};
use crate::site::{plain, slug, url};
use crate::text::path;
use docs::Docs;

pub(super) const KIND: Kind = Kind {
    name: "docusaurus",
    link_style: "relative paths to source files, as in `../guide/setup.md#install`",
    markers: &[Marker::Script("docusaurus.config")],
    confirm: by_name,
    open,
};

/// Plugins and themes that add no route that we do not know.
const PLAIN_PLUGINS: [&str; 16] = [
    "content-",
    "client-redirects",
    "google-",
    "gtag",
    "analytics",
    "sitemap",
    "ideal-image",
    "pwa",
    "sass",
    "mermaid",
    "codeblock",
    "search",
    "zoom",
    "svgr",
    "tailwind",
    "llms",
];

const PLAIN_COMPONENTS: [&str; 15] = [
    "Tabs",
    "TabItem",
    "Admonition",
    "Details",
    "CodeBlock",
    "Link",
    "DocCardList",
    "ThemedImage",
    "TOCInline",
    "Head",
    "Heading",
    "Image",
    "BrowserWindow",
    "ReactPlayer",
    "LiteYouTubeEmbed",
];

struct Docusaurus {
    folder: String,
    config: Node,
    base: String,
    locales: Vec<String>,
    docs: Vec<Docs>,
    /// The folder and route of each blog.
    blogs: Vec<(String, String)>,
    pages: String,
    translations: String,
    statics: Vec<String>,
    /// Code adds instances of the docs plugin, so any folder of the site may hold docs.
    has_computed_docs: bool,
}

/// Each entry of `plugins`, `presets` or `themes`, as its name and options.
fn entries<'a>(config: &'a Node, key: &str) -> impl Iterator<Item = (&'a str, &'a Node)> {
    let list = config.get(key);
    let computed = list.is_computed().then_some(list);
    list.items()
        .iter()
        .chain(computed)
        .filter(|entry| !entry.is_null())
        .map(|entry| {
            let parts = entry.one_or_many();
            let name = parts.first().and_then(|first| match &first.value {
                Value::Call(call, arguments) if call == "require.resolve" => {
                    arguments.first()?.text()
                }
                _ => first.text(),
            });
            (
                name.unwrap_or_default(),
                parts.get(1).unwrap_or(&crate::data::NULL),
            )
        })
}

/// The options of each instance of `docs`, `blog` or `pages`, from the preset and from plugins.
fn instances<'a>(config: &'a Node, content: &'a str) -> Vec<&'a Node> {
    let presets = entries(config, "presets").map(|(_, options)| options.get(content));
    let plugins = entries(config, "plugins")
        .filter(|(name, _)| name.ends_with(&format!("content-{content}")))
        .map(|(_, options)| options);
    let found: Vec<&Node> = presets.chain(plugins).collect();
    if found.is_empty() {
        vec![config.get(content)]
    } else {
        found
            .into_iter()
            .filter(|options| !options.is(false))
            .collect()
    }
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    let config = setup.script(&["docusaurus.config"]);
    if !config.at(&["markdown", "parseFrontMatter"]).is_null() {
        setup.doubt = Some("the site's configuration computes frontmatter".to_owned());
    }
    let default_locale = config.at(&["i18n", "defaultLocale"]).text().unwrap_or("en");
    let translations = setup.path(config.at(&["i18n", "path"]).text().unwrap_or("i18n"));
    let mut locales = setup.files.list(&translations);
    locales.extend(config.at(&["i18n", "locales"]).texts().map(str::to_owned));
    locales.sort_unstable();
    locales.dedup();
    locales.retain(|locale| locale != default_locale);
    let docs = instances(&config, "docs")
        .into_iter()
        .flat_map(|options| Docs::versions(setup, options, &translations, &locales))
        .collect();
    let place = |options: &Node| {
        let setting = |key| options.get(key).text().unwrap_or("blog");
        (
            setup.path(setting("path")),
            url::of(&[setting("routeBasePath")]),
        )
    };
    let mut statics: Vec<String> = config
        .get("staticDirectories")
        .texts()
        .map(|folder| setup.path(folder))
        .collect();
    statics.push(setup.path("static"));
    let mentions = || {
        let source = setup
            .find_script(&["docusaurus.config"])
            .and_then(|file| setup.files.read(&file));
        source.unwrap_or_default().matches("content-docs").count()
    };
    let is_docs = |(name, _): &(&str, &Node)| name.ends_with("content-docs");
    Box::new(Docusaurus {
        has_computed_docs: entries(&config, "plugins").any(|(name, _)| name.is_empty())
            && mentions() > entries(&config, "plugins").filter(is_docs).count(),
        folder: setup.folder.to_owned(),
        base: url::of(&[config.get("baseUrl").text().unwrap_or_default()]),
        blogs: instances(&config, "blog").into_iter().map(place).collect(),
        pages: setup.path(
            instances(&config, "pages")
                .first()
                .and_then(|options| options.get("path").text())
                .unwrap_or("src/pages"),
        ),
        config,
        locales,
        docs,
        translations,
        statics,
    })
}

impl Docusaurus {
    fn docs_of(&self, page: &str) -> Option<&Docs> {
        self.docs
            .iter()
            .filter(|docs| path::within(&docs.folder, page).is_some())
            .max_by_key(|docs| docs.folder.len())
    }

    fn locate(&self, module: &str) -> Option<String> {
        path::join(&self.folder, module.strip_prefix("@site/")?)
    }

    /// A link to a Markdown file. A translation falls back on the original, and the other way round.
    fn source(&self, request: Request, lookup: &Lookup) -> Target {
        let docs = self.docs_of(request.from);
        let own_root = self.claim(request.from).unwrap_or(&self.folder);
        let roots = || {
            [own_root]
                .into_iter()
                .chain(docs.and_then(|docs| docs.original.as_deref()))
        };
        let here = path::parent(path::within(own_root, request.from).unwrap_or_default());
        let mut starts = Vec::new();
        if !request.path.starts_with('/') {
            starts.extend(roots().map(|root| path::child(root, here)));
        }
        if !request.path.starts_with("./") && !request.path.starts_with("../") {
            starts.extend(roots().chain([self.folder.as_str()]).map(str::to_owned));
        }
        let target = lookup.file(
            starts
                .iter()
                .filter_map(|start| path::join(start, request.path)),
        );
        let is_other_translation = docs.is_none() && own_root == self.translations;
        let has_hook = self
            .config
            .at(&["markdown", "hooks", "onBrokenMarkdownLinks"])
            .is_computed();
        target
            .or_unknown_if(
                is_other_translation,
                "the untranslated file may stand in for it",
            )
            .or_unknown_if(has_hook, "`onBrokenMarkdownLinks` may replace it")
    }

    fn find(&self, url: &str, lookup: &Lookup) -> Target {
        let route = url::without_html(url);
        let page = path::child(&self.pages, route);
        let code = ["js", "jsx", "ts", "tsx"]
            .into_iter()
            .flat_map(|extension| {
                [
                    format!("{page}.{extension}"),
                    format!("{page}/index.{extension}"),
                ]
            });
        let generated = self.docs.iter().filter_map(|docs| docs.file_for(route));
        lookup
            .route(route)
            .or(|| lookup.asset(&self.statics, url))
            .or(|| lookup.file(code))
            .or(|| {
                match lookup.file(generated) {
                    // The file is there, but its frontmatter gives it another URL.
                    Target::File(_) => Target::missing(),
                    missing => missing,
                }
            })
    }

    fn url(&self, url: &str, locale: Option<&str>, lookup: &Lookup) -> Target {
        let unbased = url::without_base(&self.base, url)
            .filter(|rest| rest.len() < url.len() && !lookup.routes.has_folder(path::parent(url)));
        let url = unbased.unwrap_or(url);
        let named = self
            .locales
            .iter()
            .find_map(|locale| Some((locale.as_str(), path::within(locale, url)?)));
        let (locale, url) = named.map_or((locale, url), |(locale, rest)| (Some(locale), rest));
        let translated = locale.map_or_else(Target::missing, |locale| {
            lookup.route(&path::child(locale, url))
        });
        translated
            .or(|| self.find(url, lookup))
            .or(|| {
                if url.is_empty() {
                    Target::Exists
                } else {
                    Target::missing()
                }
            })
            .at_url(url)
    }
}

impl Generator for Docusaurus {
    fn claim(&self, page: &str) -> Option<&str> {
        let docs = self.docs.iter().map(|docs| &docs.folder);
        let folders = docs
            .chain(self.blogs.iter().map(|(folder, _)| folder))
            .chain([&self.pages, &self.translations]);
        folders
            .map(String::as_str)
            .filter(|folder| path::within(folder, page).is_some())
            .max_by_key(|folder| folder.len())
            .or_else(|| {
                let inside = path::within(&self.folder, page).filter(|_| self.has_computed_docs)?;
                (inside.contains('/') && !path::is_repository_page(page)).then_some(&self.folder)
            })
    }

    fn dialect(&self, page: &str) -> Dialect {
        let syntax = match self.config.at(&["markdown", "format"]).text() {
            _ if plain::is_mdx(page) => Syntax::Mdx,
            Some("md" | "detect") => Syntax::CommonMark,
            _ => Syntax::MdxInMarkdown,
        };
        Dialect {
            syntax,
            attributes: true,
            ..Dialect::default()
        }
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<String> {
        slug::ids_of_readings(slug::in_markdown(headings), slug::github)
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        let inside = self
            .claim(path)
            .and_then(|folder| path::within(folder, path))
            .unwrap_or(path);
        description.is_partial = inside.split('/').any(|segment| segment.starts_with('_'));
        description.needs_no_link = true;
        if let Some(docs) = self.docs_of(path).filter(|_| !description.is_partial) {
            let trailing_slash = self.config.get("trailingSlash").is(true);
            docs.describe(inside, page, trailing_slash, description);
        } else if path::within(&self.pages, path).is_some() {
            let own = page
                .frontmatter
                .get("slug")
                .text()
                .unwrap_or(path::without_extension(inside));
            description
                .urls
                .push(url::without_html(&url::of(&[own])).to_owned());
        }
        // `{ #id }` with spaces is no id here, but part of the text.
        let spaced = page
            .headings
            .iter()
            .map(|heading| &page.source[heading.span.clone()])
            .filter(|source| source.contains("{ #"));
        description.anchors.extend(spaced.map(slug::github));
        let commented = page
            .comments
            .iter()
            .filter_map(|(_, text)| text.strip_prefix('#'));
        description.anchors.extend(commented.map(str::to_owned));
        description.include_imports(path, page, |module| self.locate(module));
        description.doubt_components(page, &PLAIN_COMPONENTS);
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        if request.kind == LinkKind::Import {
            return lookup.module(request, |module| self.locate(module));
        }
        if let Some(file) = self.locate(request.path) {
            return lookup.file([file]);
        }
        let docs = self.docs_of(request.from);
        let locale = docs.and_then(|docs| docs.locale.as_deref());
        let as_url = || {
            let Some(url) = url::requested(request) else {
                return Target::unknown(url::NO_OWN_URL);
            };
            // A folder's page is reached with and without its trailing slash.
            let shallower = request
                .from_url
                .and_then(|from| from.strip_suffix('/'))
                .map(|from| url::follow(from, request.path));
            self.url(&url, locale, lookup)
                .or(|| shallower.map_or_else(Target::missing, |url| self.url(&url, locale, lookup)))
        };
        let as_file = || self.source(request, lookup);
        match request.kind {
            LinkKind::Markdown if path::is_page(request.path) && request.from_url.is_none() => {
                as_file()
            }
            LinkKind::Markdown if path::is_page(request.path) => as_file().or(as_url),
            LinkKind::Image if !request.path.starts_with('/') => as_file(),
            LinkKind::Markdown if path::extension(request.path).is_some() => as_file().or(as_url),
            _ => as_url().or(|| lookup.beside(request)),
        }
    }

    fn served(&self, files: &dyn Files) -> Served {
        let mut served = Served::by_host(
            files,
            &self.statics.iter().map(String::as_str).collect::<Vec<_>>(),
        );
        served.build_products("");
        served.unknown("search", "the theme may add this route");
        for (_, route) in &self.blogs {
            served.unknown(
                &url::of(&[route, "*"]),
                "the blog plugin makes these routes",
            );
        }
        for docs in &self.docs {
            let is_category = |file: &&String| path::stem(file) == "_category_";
            let categories = files
                .under(&docs.folder)
                .iter()
                .filter(is_category)
                .map(|file| read_data(files, file));
            docs.add_generated_routes(categories.chain(sidebars::read(docs, files)), &mut served);
        }
        for (name, options) in
            entries(&self.config, "plugins").chain(entries(&self.config, "themes"))
        {
            if name.contains("client-redirects") {
                served.redirects(options.get("redirects").items(), "from");
                if options.get("redirects").has_computed_part()
                    || !options.get("createRedirects").is_null()
                {
                    served.plugin("a computed redirect");
                }
            } else if !PLAIN_PLUGINS.iter().any(|plain| name.contains(plain)) {
                served.plugin("a plugin");
                served.mounts(options);
            }
        }
        if entries(&self.config, "presets").any(|(name, _)| !name.ends_with("classic")) {
            served.plugin("a preset");
        }
        served
    }

    fn navigation(&self, lookup: &Lookup) -> Navigation {
        sidebars::navigation(&self.docs, lookup)
    }
}
