//! The URLs of Jekyll's pages, and those that its other files, its theme and its plugins add.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::permalink::{Rendered, served_at};
use super::settings::{Settings, Source};
use crate::data::Node;
use crate::page::Dialect;
use crate::page::frontmatter::{self, Frontmatter};
use crate::site::catalogue::{Catalogue, Effect};
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::reach::Reach;
use crate::site::served::Served;
use crate::site::url;
use crate::text::{BOM, path};

const PLUGINS: Catalogue = Catalogue {
    noun: "plugin",
    entries: &[
        (
            Effect::Modelled,
            "jekyll-redirect-from jekyll-relative-links jekyll-optional-front-matter \
             jekyll-readme-index jekyll-paginate jekyll-feed jekyll-sitemap",
        ),
        (
            Effect::Harmless,
            "jekyll-seo-tag jekyll-github-metadata jekyll-include-cache jekyll-remote-theme \
             jekyll-theme-* jekyll-default-layout jekyll-titles-from-headings jekyll-avatar \
             jekyll-gist jekyll-mentions jemoji jekyll-octicons jekyll-coffeescript \
             jekyll-sass-converter jekyll-watch jekyll-compose jekyll-last-modified-at \
             jekyll-toc jekyll-minifier jekyll-algolia jekyll-commonmark* jekyll-spaceship \
             jekyll-target-blank jekyll-email-protect github-pages",
        ),
    ],
    otherwise: Reach::UNHEARD_OF,
};

/// Files besides Markdown pages that are rendered if they open with frontmatter.
const RENDERED_EXTENSIONS: [&str; 12] = [
    "html", "htm", "xml", "json", "txt", "mkd", "mkdn", "mkdown", "adoc", "textile", "haml",
    "liquid",
];

pub fn describe(
    settings: &Settings,
    inside: &str,
    frontmatter: &Frontmatter,
    description: &mut Description,
) {
    let fields = frontmatter.fields();
    let page = Rendered {
        settings,
        inside,
        fields,
    };
    let mut urls = page.urls();
    let source = settings.source(inside);
    let is_readme = path::stem(inside).eq_ignore_ascii_case("readme");
    if is_readme && matches!(source, Source::Page) && fields.get("permalink").is_null() {
        // GitHub Pages makes it the folder's page, where there is no other.
        urls.insert(0, url::of(&[path::parent(inside)]) + "/");
    }
    description.urls = urls;
    description.other_urls.extend(redirects(fields));
    if settings.field(inside, fields, "published").says(false) {
        description.unpublished = Some("that page has `published: false`".into());
    }
    // Its documents are shown inside the pages that list them.
    description.is_partial = !is_written(settings, source);
    if description.is_partial {
        description.urls.clear();
    }
}

fn redirects(fields: &Node) -> impl Iterator<Item = String> {
    fields.get("redirect_from").texts().map(served_at)
}

/// Only a collection with `output: true` gets pages.
pub fn is_written(settings: &Settings, source: Source) -> bool {
    let Source::Document { collection, .. } = source else {
        return true;
    };
    let output = settings.config.at(&["collections", collection, "output"]);
    !output.is_null() && !output.says(false)
}

pub fn served(settings: &Settings, files: &dyn Files) -> Served {
    let config = &settings.config;
    let mut served = Served::by_host(files, &[&settings.root]);
    served.build_products("");
    served.unknown_unless_source("redirects.json", "the build may write it");
    if let Some(feed) = config.at(&["feed", "path"]).text() {
        served.redirect(feed);
    }
    if !config.get("paginate").is_null() {
        let pattern = config.get("paginate_path").text().unwrap_or("page:num");
        served.unknown_unless_source(pattern, "Jekyll numbers the pages of the blog");
    }
    add_patterns_with_times(settings, &mut served);
    add_plugins(settings, files, &mut served);
    served
}

/// The URLs of the pages that are not Markdown. They are read when a link first misses.
#[derive(Default)]
pub struct OtherPages(OnceLock<FxHashMap<String, String>>);

impl OtherPages {
    pub fn at(&self, url: &str, settings: &Settings, files: &dyn Files) -> Option<&str> {
        let pages = self.0.get_or_init(|| read_other_pages(settings, files));
        pages.get(url::without_html(url)).map(String::as_str)
    }
}

fn read_other_pages(settings: &Settings, files: &dyn Files) -> FxHashMap<String, String> {
    let mut pages = FxHashMap::default();
    for file in files.under(&settings.root) {
        let inside = path::within(&settings.root, file).unwrap_or(file);
        if !path::has_extension(file, &RENDERED_EXTENSIONS) || !settings.reads(inside) {
            continue;
        }
        let source = files.read(file).unwrap_or_default();
        let Ok(frontmatter) = frontmatter::split(&source, Dialect::default()) else {
            continue;
        };
        if !source.trim_start_matches(BOM).starts_with("---") {
            continue;
        }
        let fields = frontmatter.fields();
        let page = Rendered {
            settings,
            inside,
            fields,
        };
        for address in page.urls().into_iter().chain(redirects(fields)) {
            let own = url::without_html(address.trim_end_matches('/'));
            pages.insert(own.to_owned(), file.clone());
        }
    }
    pages
}

/// We give no URL to a page whose pattern holds the time of day.
fn add_patterns_with_times(settings: &Settings, served: &mut Served) {
    let nodes = settings.config.descendants();
    let patterns = nodes.iter().filter_map(|node| node.get("permalink").text());
    for pattern in patterns {
        if [":hour", ":minute", ":second"]
            .iter()
            .any(|time| pattern.contains(time))
        {
            served.doubt(&[Reach::Routes], "a permalink holds the time of day");
        }
    }
}

fn add_plugins(settings: &Settings, files: &dyn Files, served: &mut Served) {
    let config = &settings.config;
    let gemfile = files.read(&path::child(&settings.folder, "Gemfile"));
    let gems = gemfile
        .iter()
        .flat_map(|source| source.lines())
        .filter(|line| line.trim_start().starts_with("gem "))
        .filter_map(|line| line.split(['"', '\'']).nth(1))
        .filter(|gem| gem.starts_with("jekyll-"));
    let listed = ["plugins", "gems"].map(|key| config.get(key));
    served.review_names(
        &PLUGINS,
        listed.into_iter().flat_map(Node::texts).chain(gems),
    );

    let folder = config.get("plugins_dir").text().unwrap_or("_plugins");
    for file in files.under(&url::of(&[&settings.root, folder])) {
        let source = files.read(file).unwrap_or_default();
        if source.contains("Generator") || source.contains("Hooks") {
            served.doubt(Reach::UNHEARD_OF, format!("{file} may add or move pages"));
        }
    }
}
