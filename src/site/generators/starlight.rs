//! Starlight: links are URLs, made of slugged paths, and a missing translation is served in the default language.

use crate::data::{self, Node, Value};
use crate::page::heading::Heading;
use crate::page::{Dialect, LinkKind, Page};
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker};
use crate::site::lookup::Lookup;
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::target::{Missing, Request, Target};
use crate::site::{plain, slug, url};
use crate::text::path;

pub(super) const KIND: Kind = Kind {
    name: "starlight",
    link_style: "URLs from the site's root, as in `/guide/setup/#install`",
    markers: &[Marker::Script("astro.config")],
    confirm,
    open,
};

const PLAIN_COMPONENTS: [&str; 13] = [
    "Aside",
    "Badge",
    "Card",
    "CardGrid",
    "Code",
    "FileTree",
    "Icon",
    "Image",
    "LinkButton",
    "LinkCard",
    "Steps",
    "TabItem",
    "Tabs",
];

/// Plugins and integrations that add no route, by a part of their name.
const PLAIN_PLUGINS: [&str; 10] = [
    "@astrojs/",
    "links-validator",
    "zoom",
    "theme",
    "docsearch",
    "sidebar",
    "mermaid",
    "llms",
    "expressive",
    "icon",
];

fn confirm<'a>(marker: &'a str, files: &dyn Files) -> Option<&'a str> {
    files
        .read(marker)?
        .contains("starlight")
        .then(|| path::parent(marker))
}

struct Starlight {
    folder: String,
    root: String,
    pages: String,
    public: String,
    base: String,
    locales: Vec<String>,
    /// The folder of the default language, which is empty for `root`.
    default_locale: String,
    config: Node,
    options: Node,
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    let config = setup.script(&["astro.config"]);
    let call = config
        .descendants()
        .into_iter()
        .find_map(|node| match &node.value {
            Value::Call(name, arguments) if name == "@astrojs/starlight" || name == "starlight" => {
                Some(arguments.first().unwrap_or(&data::NULL))
            }
            _ => None,
        });
    let options = call.unwrap_or(&data::COMPUTED).clone();
    let source = setup.setting(&config, "srcDir", "src");
    let root = setup.content(&format!("{source}/content/docs"));
    let collections = setup
        .find(["content.config.ts", "content/config.ts"].map(|name| format!("{source}/{name}")));
    if collections
        .and_then(|file| setup.files.read(&file))
        .is_some_and(|source| source.contains("generateId"))
    {
        setup.doubt = Some("the site's `generateId` computes its URLs".to_owned());
    }
    let mut locales: Vec<String> = options
        .get("locales")
        .entries()
        .iter()
        .map(|entry| entry.key.clone())
        .collect();
    if options.get("locales").has_computed_part() {
        let is_language = |name: &String| matches!(name.split('-').next().map(str::len), Some(2));
        locales.extend(setup.files.list(&root).into_iter().filter(is_language));
    }
    let default_locale = options
        .get("defaultLocale")
        .text()
        .filter(|locale| *locale != "root");
    let fallback = || {
        locales
            .iter()
            .find(|locale| *locale == "en" && !locales.iter().any(|other| other == "root"))
            .map(String::as_str)
    };
    Box::new(Starlight {
        folder: setup.folder.to_owned(),
        pages: setup.path(&format!("{source}/pages")),
        public: setup.path(config.get("publicDir").text().unwrap_or("public")),
        base: url::of(&[config.get("base").text().unwrap_or_default()]),
        default_locale: default_locale
            .or_else(fallback)
            .unwrap_or_default()
            .to_owned(),
        root,
        locales,
        config,
        options,
    })
}

impl Starlight {
    fn find(&self, url: &str, lookup: &Lookup) -> Target {
        let route = url::without_html(url);
        let untranslated = self
            .locales
            .iter()
            .find_map(|locale| path::within(locale, route));
        let fallbacks = untranslated
            .into_iter()
            .flat_map(|rest| [path::child(&self.default_locale, rest), rest.to_owned()]);
        let (page, doc) = (
            path::child(&self.pages, route),
            path::child(&self.root, route),
        );
        let code = ["astro", "md", "mdx", "html", "js", "ts"]
            .into_iter()
            .flat_map(|extension| {
                [
                    format!("{page}.{extension}"),
                    format!("{page}/index.{extension}"),
                ]
            });
        let absent = Some(format!("{doc}.md")).filter(|file| !lookup.files.is_file(file));
        fallbacks
            .fold(lookup.route(route), |target, route| {
                target.or(|| lookup.route(&route))
            })
            .or(|| lookup.asset(std::slice::from_ref(&self.public), url))
            .or(|| {
                lookup.file(
                    code.chain([format!("{doc}.mdoc"), format!("{doc}/index.mdoc")])
                        .chain(absent),
                )
            })
    }
}

impl Generator for Starlight {
    fn claim(&self, page: &str) -> Option<&str> {
        path::within(&self.root, page).map(|_| self.root.as_str())
    }

    fn dialect(&self, page: &str) -> Dialect {
        // Astro has no `{#id}`, but a site that writes one has a plugin for it.
        Dialect {
            attributes: self
                .config
                .at(&["markdown", "remarkPlugins"])
                .has_computed_part(),
            ..plain::dialect(page)
        }
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<String> {
        let mut ids = slug::ids_of_readings(slug::in_markdown(headings), slug::github);
        // Exactly two hyphens become a dash, which the slug drops.
        let smartened = |prose: &str| {
            prose
                .replace("---", "\0")
                .replace("--", "—")
                .replace('\0', "---")
        };
        if headings
            .iter()
            .any(|heading| heading.runs.iter().any(|(_, text)| text.contains("--")))
        {
            ids.extend(slug::ids(slug::in_markdown(headings), |heading| {
                slug::github(&heading.text_with(smartened))
            }));
        }
        let trimmed: Vec<String> = ids
            .iter()
            .filter_map(|id| id.strip_suffix('-'))
            .map(str::to_owned)
            .collect();
        ids.extend(trimmed);
        ids
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        let inside = path::within(&self.root, path).unwrap_or(path);
        let slugged = path::without_extension(inside)
            .split('/')
            .map(slug::github)
            .collect::<Vec<_>>()
            .join("/");
        let own = url::of(&[page.frontmatter.get("slug").text().unwrap_or(&slugged)]);
        let has_no_slash = self.config.get("trailingSlash").text() == Some("never")
            || self.config.at(&["build", "format"]).text() == Some("file");
        description.is_partial = path::file_name(inside).starts_with('_');
        if !description.is_partial {
            description
                .urls
                .push(url::without_html(&own).to_owned() + if has_no_slash { "" } else { "/" });
        }
        description.anchors.push("_top".to_owned());
        description.include_imports(path, page, |_| None);
        description.doubt_components(page, &PLAIN_COMPONENTS);
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        let is_rooted = request.path.starts_with('/');
        if request.kind == LinkKind::Import {
            return lookup.module(request, |_| None);
        }
        if request.path.starts_with(['~', '@']) {
            return Target::unknown("the site's build may resolve this alias");
        }
        if request.kind == LinkKind::Image && !is_rooted {
            return lookup
                .beside(request)
                .or(|| lookup.file(path::join(&self.folder, request.path)));
        }
        let Some(url) = url::requested(request) else {
            return Target::unknown(url::NO_OWN_URL);
        };
        let has_plugins = [self.config.at(&["markdown"]), self.options.get("plugins")]
            .iter()
            .any(|node| node.has_computed_part());
        let unbased = if is_rooted {
            url::without_base(&self.base, &url)
        } else {
            Some(url.as_str())
        };
        let Some(url) = unbased else {
            let help = Some(format!(
                "Starlight does not add `base`, so start the link with `/{}/`",
                self.base
            ));
            let is_ours = !self.find(&url, lookup).is_missing();
            let missing = Target::Missing(Missing {
                help,
                ..Missing::default()
            });
            return missing
                .or_unknown_if(has_plugins, "it lacks `base`, which a plugin may add")
                .or_unknown_if(!is_ours, "it is outside `base`");
        };
        let target = self
            .find(url, lookup)
            .or(|| {
                lookup
                    .file((request.kind == LinkKind::Image).then(|| path::child(&self.folder, url)))
            })
            .or(|| {
                if has_plugins && path::is_page(request.path) {
                    lookup.beside(request)
                } else {
                    Target::missing()
                }
            })
            .at_url(url);
        let under_base = || {
            url.split_once('/')
                .is_some_and(|(_, rest)| !self.find(rest, lookup).is_missing())
        };
        let is_doubtful =
            target.is_missing() && self.config.get("base").is_computed() && under_base();
        target.or_unknown_if(is_doubtful, "the site's configuration computes `base`")
    }

    fn served(&self, files: &dyn Files) -> Served {
        let mut served = Served::by_host(files, &[&self.public]);
        served.build_products("");
        let redirects = self.config.get("redirects");
        redirects
            .entries()
            .iter()
            .for_each(|entry| served.redirect(&entry.key));
        if redirects.has_computed_part() {
            served.plugin("a computed redirect");
        }
        for template in files
            .under(&self.pages)
            .iter()
            .filter(|file| file.contains('['))
        {
            let route = url::without_html(path::without_extension(
                path::within(&self.pages, template).unwrap_or(template),
            ));
            if route.split('/').all(|segment| segment.starts_with('[')) {
                served.plugin(template);
            } else {
                served.unknown(route, format!("{template} makes these routes"));
            }
        }
        let lists = [self.options.get("plugins"), self.config.get("integrations")];
        for plugin in lists
            .into_iter()
            .flat_map(Node::one_or_many)
            .filter(|plugin| !plugin.is_null())
        {
            let is_plain = |node: &&Node| match &node.value {
                Value::Call(name, _) if name != "?" => {
                    name == "starlight" || PLAIN_PLUGINS.iter().any(|plain| name.contains(plain))
                }
                _ => false,
            };
            if !plugin.descendants().iter().any(is_plain) {
                served.plugin("a plugin");
                served.mounts(plugin);
            }
            if matches!(&plugin.value, Value::Call(name, _) if name.to_lowercase().contains("blog"))
            {
                for route in ["blog/:page", "blog/tags/*", "blog/authors/*"] {
                    served.unknown(route, "the blog plugin makes these routes");
                }
            }
        }
        served
    }

    fn base(&self) -> &str {
        &self.base
    }
}
