//! Hugo: a URL is the lower-cased path, unless frontmatter, `permalinks` or a render hook says otherwise.

mod settings;

use std::sync::OnceLock;

use crate::data::Node;
use crate::page::heading::{self, Heading};
use crate::page::{BlockKind, Dialect, LinkKind, Page};
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::{Generator, SuggestedSetting};
use crate::site::kind::{Kind, Marker};
use crate::site::lookup::Lookup;
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::target::{Request, Target};
use crate::site::{slug, url};
use crate::text::{path, script};
use settings::{Content, Settings, at};

pub(super) const KIND: Kind = Kind {
    name: "hugo",
    link_style: "URLs from the site's root, as in `/guide/setup/#install`, or `ref` shortcodes",
    markers: &[
        Marker::File("hugo.toml"),
        Marker::File("hugo.yaml"),
        Marker::File("hugo.yml"),
        Marker::File("hugo.json"),
        Marker::File("config.toml"),
        Marker::File("config.yaml"),
        Marker::File("config.yml"),
        Marker::File("config.json"),
        Marker::SettingsFolder("config/_default"),
    ],
    confirm,
    open,
};

/// Built-in shortcodes that make no anchors.
const PLAIN_SHORTCODES: [&str; 8] = [
    "ref",
    "relref",
    "figure",
    "highlight",
    "param",
    "youtube",
    "vimeo",
    "qr",
];

const CONTENT_EXTENSIONS: [&str; 5] = ["html", "adoc", "org", "rst", "md"];

/// Many tools have a `config.toml`; Hugo's sets `baseURL`.
fn confirm<'a>(marker: &'a str, files: &dyn Files) -> Option<&'a str> {
    let folder = path::parent(marker);
    if path::file_name(folder) == "_default" && path::file_name(path::parent(folder)) == "config" {
        return Some(path::parent(path::parent(folder)));
    }
    let sets_address = || {
        files
            .read(marker)
            .is_some_and(|source| source.to_ascii_lowercase().contains("baseurl"))
    };
    (path::stem(marker) == "hugo"
        || files.is_folder(&path::child(folder, "content")) && sets_address())
    .then_some(folder)
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    let settings = Settings::read(setup);
    Box::new(Hugo {
        trusts_hook: setup.options.trust_render_hook,
        settings,
        has_other_formats: OnceLock::new(),
    })
}

struct Hugo {
    settings: Settings,
    trusts_hook: bool,
    /// Some content is not Markdown.
    has_other_formats: OnceLock<bool>,
}

fn slug(text: &str) -> String {
    let kept = text
        .trim()
        .chars()
        .filter(|&c| c.is_alphanumeric() && !script::is_mark(c) || matches!(c, '_' | '-' | ' '));
    let slug = slug::github(&kept.collect::<String>());
    if slug.is_empty() {
        "heading".to_owned()
    } else {
        slug
    }
}

impl Hugo {
    fn urlized(&self, text: &str) -> String {
        let kept: String = text
            .chars()
            .filter(|&c| {
                c.is_alphanumeric()
                    || script::is_mark(c)
                    || c.is_whitespace()
                    || "./\\_#+~-@".contains(c)
            })
            .collect();
        let hyphenated = || {
            kept.replace(" - ", "-")
                .split_whitespace()
                .collect::<Vec<_>>()
                .join("-")
        };
        let joined = if kept.contains(char::is_whitespace) {
            hyphenated()
        } else {
            kept
        };
        if at(&self.settings.config, &["disablePathToLower"]).is(true) {
            joined
        } else {
            joined.to_lowercase()
        }
    }

    /// The page's language, and its path in the site without language or extension.
    fn place<'a>(&'a self, content: &'a Content, page: &'a str) -> (&'a str, String) {
        let stem = path::without_extension(path::within(&content.folder, page).unwrap_or(page));
        let suffix = path::extension(stem).filter(|suffix| {
            self.settings
                .languages
                .iter()
                .any(|code| code.eq_ignore_ascii_case(suffix))
        });
        let stem = if suffix.is_some() {
            path::without_extension(stem)
        } else {
            stem
        };
        (
            suffix.unwrap_or(&content.language),
            path::child(&content.section, stem),
        )
    }

    /// The files that Hugo would find under this path in the site, whatever their URLs.
    fn sources(&self, logical: &str, language: &str, files: &dyn Files) -> Vec<String> {
        let logical = logical.strip_suffix(".md").unwrap_or(logical);
        let mut contents: Vec<&Content> = self.settings.contents.iter().collect();
        contents.sort_by_key(|content| content.language != language);
        let has_other_formats = self.has_other_formats.get_or_init(|| {
            let mut all = contents
                .iter()
                .flat_map(|content| files.under(&content.folder));
            all.any(|file| !path::is_page(file) && path::has_extension(file, &CONTENT_EXTENSIONS))
        });
        let extensions = if *has_other_formats {
            &CONTENT_EXTENSIONS[..]
        } else {
            &["md"]
        };
        let mut sources = Vec::new();
        for place in contents.iter().filter_map(|content| content.file(logical)) {
            let stems = match files.is_folder(&place) {
                true => vec![
                    place.clone(),
                    path::child(&place, "_index"),
                    path::child(&place, "index"),
                ],
                false => vec![place],
            };
            let translations = stems.iter().filter(|_| !language.is_empty());
            sources.extend(translations.map(|stem| [stem, ".", language, ".md"].concat()));
            sources.extend(stems.iter().flat_map(|stem| {
                extensions
                    .iter()
                    .map(move |extension| [stem, ".", extension].concat())
            }));
        }
        sources
    }

    fn find(&self, url: &str, lookup: &Lookup) -> Target {
        let settings = &self.settings;
        let route = url::without_html(url);
        let inside = settings
            .languages
            .iter()
            .find_map(|code| path::within(&code.to_lowercase(), route))
            .unwrap_or(route);
        let in_content = |name: &str| {
            settings
                .contents
                .iter()
                .filter_map(|content| content.file(name))
                .collect::<Vec<_>>()
        };
        let is_section = || {
            inside.is_empty()
                || !inside.contains('/')
                    && in_content(inside)
                        .iter()
                        .any(|folder| lookup.files.is_folder(folder))
        };
        let other_formats = || {
            self.sources(inside, "", lookup.files)
                .into_iter()
                .filter(|file| !path::is_page(file) || !lookup.files.is_file(file))
        };
        lookup
            .route(route)
            .or(|| lookup.asset(&settings.statics, url))
            .or(|| Self::in_bundle(url, lookup))
            .or(|| {
                let names = std::iter::once(url).chain((inside != url).then_some(inside));
                lookup.file(
                    names
                        .flat_map(in_content)
                        .filter(|file| !path::is_page(file)),
                )
            })
            .or(|| {
                let in_any_case = || {
                    lookup
                        .ending_with(inside)
                        .any(|file| !path::is_page(file) && self.claim(file).is_some())
                };
                if is_section() || path::extension(inside).is_some() && in_any_case() {
                    Target::Exists
                } else {
                    lookup.file(other_formats())
                }
            })
    }

    /// A bundle's files are published below its page's URL, wherever `slug` or `url` puts that.
    fn in_bundle(url: &str, lookup: &Lookup) -> Target {
        let owners = path::ancestors(url).flat_map(|folder| {
            lookup
                .routes
                .pages_at(folder)
                .iter()
                .map(move |page| (folder, page))
        });
        let bundles = owners.filter(|(_, page)| {
            path::file_name(page)
                .trim_start_matches('_')
                .starts_with("index.")
        });
        let files = bundles.filter_map(|(folder, page)| {
            Some(path::child(path::parent(page), path::within(folder, url)?))
        });
        lookup.file(files.filter(|file| path::extension(file).is_some() && !path::is_page(file)))
    }

    /// Finds a page as a render hook does: by its path from the page or the content root, or by its name.
    fn get_page(&self, request: Request, lookup: &Lookup) -> Target {
        let Some(content) = self.settings.content_of(request.from) else {
            return Target::missing();
        };
        let (language, own) = self.place(content, request.from);
        let starts = [path::parent(&own), ""];
        let logical = starts[usize::from(request.path.starts_with('/'))..]
            .iter()
            .filter_map(|start| path::join(start, request.path));
        lookup
            .file(logical.flat_map(|logical| self.sources(&logical, language, lookup.files)))
            .or(|| {
                let name = format!(
                    "{}.md",
                    request.path.strip_suffix(".md").unwrap_or(request.path)
                );
                let named = lookup
                    .ending_with(&name)
                    .find(|file| self.claim(file).is_some())
                    .filter(|_| !name.contains('/'));
                named.map_or_else(Target::missing, |file| Target::File(file.to_owned()))
            })
    }
}

impl Generator for Hugo {
    fn claim(&self, page: &str) -> Option<&str> {
        self.settings
            .content_of(page)
            .map(|content| content.folder.as_str())
    }

    fn dialect(&self, _: &str) -> Dialect {
        Dialect {
            attributes: true,
            definition_lists: true,
            shortcodes: true,
            ..Dialect::default()
        }
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<String> {
        let mut ids = slug::ids_of_readings(slug::in_markdown(headings), slug);
        if headings
            .iter()
            .any(|heading| heading.runs.iter().any(|(_, text)| text.contains("--")))
        {
            ids.extend(slug::ids(slug::in_markdown(headings), |heading| {
                slug(&heading.text_with(slug::without_dashes))
            }));
        }
        ids
    }

    fn knows_its_slugs(&self) -> bool {
        let kind = |key| {
            at(
                &self.settings.config,
                &["markup", "goldmark", "parser", key],
            )
            .text()
        };
        kind("autoIDType")
            .or(kind("autoHeadingIDType"))
            .is_none_or(|kind| kind == "github")
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        let Some(content) = self.settings.content_of(path) else {
            return;
        };
        let field = |key| {
            page.frontmatter
                .fields()
                .entries()
                .iter()
                .find(|entry| entry.key.eq_ignore_ascii_case(key))
                .map(|entry| &entry.node)
        };
        let (language, logical) = self.place(content, path);
        let prefix = self.settings.prefix(language);
        let (own, is_section) = match path::file_name(&logical) {
            name @ ("index" | "_index") => (path::parent(&logical), name == "_index"),
            _ => (logical.as_str(), false),
        };
        let slugged = field("slug")
            .and_then(Node::text)
            .filter(|slug| !slug.is_empty())
            .map(|slug| path::child(path::parent(own), slug));
        let natural = self.urlized(slugged.as_deref().unwrap_or(own));
        let slash = if at(&self.settings.config, &["uglyURLs"]).is(true) && !is_section {
            ""
        } else {
            "/"
        };
        match field("url")
            .and_then(Node::text)
            .filter(|url| !url.is_empty())
        {
            Some(url) => {
                let prefix = if url.starts_with('/') { "" } else { &prefix };
                description.urls.push(
                    url::without_html(&url::of(&[prefix, url])).to_owned()
                        + if url.ends_with(".html") { "" } else { "/" },
                );
            }
            None if !is_section && self.settings.has_permalink(path::first_segment(own)) => {}
            None => description.urls.push(url::of(&[&prefix, &natural]) + slash),
        }
        if is_section && slugged.is_some() {
            description
                .urls
                .push(url::of(&[&prefix, &self.urlized(own)]));
        }
        for alias in field("aliases").iter().flat_map(|aliases| aliases.texts()) {
            let alias = url::follow(&natural, alias);
            description.other_urls.extend([
                url::of(&[&prefix, url::without_html(&alias)]),
                url::without_html(&alias).to_owned(),
            ]);
        }
        description.is_partial = field("headless").is_some_and(|flag| flag.is(true))
            || path::parent(&logical)
                .split('/')
                .any(|name| name.starts_with('_'));

        let has_terms = page
            .blocks
            .iter()
            .any(|block| block.kind == BlockKind::Term);
        if has_terms
            && at(
                &self.settings.config,
                &["markup", "goldmark", "parser", "autoDefinitionTermID"],
            )
            .is(true)
        {
            let titled = page
                .blocks
                .iter()
                .filter(|block| matches!(block.kind, BlockKind::Term | BlockKind::Heading(_)));
            let titles: Vec<Heading> = titled
                .map(|block| heading::of_block(page, block, 2))
                .collect();
            description.anchors.extend(self.heading_ids(&titles));
        }
        let mut shortcodes = page
            .templates
            .iter()
            .filter(|text| !text.contains("/*"))
            .filter_map(|text| {
                text.trim_matches(['<', '>', '%', '/', ' '])
                    .split(' ')
                    .next()
            });
        if shortcodes.any(|name| !PLAIN_SHORTCODES.contains(&name)) {
            description.doubt_all("a shortcode there may add anchors");
        }
        if is_section || field("layout").is_some() {
            description.doubt_all("a template may add anchors to that page");
        }
        if !self.knows_its_slugs() {
            description.doubt_all("the site's configuration picks another kind of id");
        }
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        let settings = &self.settings;
        let is_markdown = matches!(request.kind, LinkKind::Markdown | LinkKind::Image);
        let as_url = || {
            let Some(url) = url::requested(request) else {
                return Target::unknown(url::NO_OWN_URL);
            };
            let unbased = url::without_base(&settings.base, &url)
                .filter(|_| request.path.starts_with('/'))
                .unwrap_or(&url);
            let target = self.find(&url, lookup);
            if unbased == url {
                target
            } else {
                target.or(|| self.find(unbased, lookup))
            }
            .at_url(unbased)
        };
        let by_hook = || {
            let applies = is_markdown && (settings.may_have_hooks || path::is_page(request.path));
            if applies {
                self.get_page(request, lookup).or(|| lookup.beside(request))
            } else {
                Target::missing()
            }
        };
        let target = if path::is_page(request.path) && is_markdown {
            by_hook()
        } else {
            as_url().or(by_hook)
        };
        let is_hooked = match request.kind {
            LinkKind::Markdown => settings.has_link_hook,
            LinkKind::Image => settings.has_image_hook,
            _ => false,
        };
        let is_plain_path = request.path.starts_with('/') || path::is_page(request.path);
        target.or_unknown_if(
            is_hooked && !(self.trusts_hook && is_plain_path),
            "the site's render hook may rewrite it",
        )
    }

    fn served(&self, files: &dyn Files) -> Served {
        self.settings.served(files)
    }

    fn suggested_settings(&self) -> &[SuggestedSetting] {
        if !self.settings.has_link_hook {
            return &[];
        }
        &[SuggestedSetting {
            table: "links",
            line: "trust-render-hook = true   # false if the site's render hook sends paths elsewhere than to their pages",
        }]
    }

    fn base(&self) -> &str {
        &self.settings.base
    }
}
