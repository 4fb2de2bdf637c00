//! The URLs of Hugo's pages, and those that it adds by itself.

use super::config::{at, text_or};
use super::settings::{Place, Settings};
use crate::page::Page;
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::served::Served;
use crate::site::{slug, url};
use crate::text::{path, script};

fn urlized(settings: &Settings, text: &str) -> String {
    let is_kept = |c: char| {
        c.is_alphanumeric() || script::is_mark(c) || c.is_whitespace() || "./\\_#+~-@".contains(c)
    };
    let mut url: String = text.chars().filter(|&c| is_kept(c)).collect();
    if url.contains(char::is_whitespace) {
        url = slug::hyphenated(&url.replace(" - ", "-"), char::is_whitespace);
    }
    if settings.is_on("disablePathToLower") {
        return url;
    }
    url.to_lowercase()
}

/// The URL that frontmatter's `url` gives a page.
fn explicit_url(language_prefix: &str, written: &str) -> String {
    let prefix = if written.starts_with('/') {
        ""
    } else {
        language_prefix
    };
    let slash = if written.ends_with(".html") { "" } else { "/" };
    url::without_html(&url::of(&[prefix, written])).to_owned() + slash
}

pub fn describe(settings: &Settings, place: &Place, page: &Page, description: &mut Description) {
    let fields = page.frontmatter.fields();
    let prefix = settings.prefix(place.language);
    let folder = path::parent(&place.logical);
    let own = match path::file_name(&place.logical) {
        "index" | "_index" => folder,
        _ => &place.logical,
    };
    let slug = text_or(fields, "slug", "");
    let natural = if slug.is_empty() {
        urlized(settings, own)
    } else {
        urlized(settings, &path::child(path::parent(own), slug))
    };

    let explicit = text_or(fields, "url", "");
    if !explicit.is_empty() {
        description.urls.push(explicit_url(&prefix, explicit));
    } else if place.is_section() || !settings.has_permalink(path::first_segment(own)) {
        let is_file = settings.is_on("uglyURLs") && !place.is_section();
        let slash = if is_file { "" } else { "/" };
        description.urls.push(url::of(&[&prefix, &natural]) + slash);
    }
    if place.is_section() && !slug.is_empty() {
        description
            .urls
            .push(url::of(&[&prefix, &urlized(settings, own)]));
    }
    for alias in at(fields, &["aliases"]).texts() {
        let alias = url::follow(&natural, alias);
        let alias = url::without_html(&alias);
        description
            .other_urls
            .extend([url::of(&[&prefix, alias]), alias.to_owned()]);
    }
    description.is_partial =
        at(fields, &["headless"]).is(true) || folder.split('/').any(|name| name.starts_with('_'));
}

/// The plural names, which their URLs start with.
fn taxonomies(settings: &Settings) -> Vec<&str> {
    let configured = at(&settings.config, &["taxonomies"]);
    if configured.is_null() {
        return vec!["tags", "categories"];
    }
    let entries = configured.entries().iter();
    entries.filter_map(|entry| entry.node.text()).collect()
}

fn add_generated(settings: &Settings, prefix: &str, files: &dyn Files, served: &mut Served) {
    served.build_products(prefix);
    let mut unknown =
        |route: &str, reason: &str| served.unknown(&url::of(&[prefix, route]), reason);
    for plural in taxonomies(settings) {
        unknown(&format!("{plural}/*"), "Hugo generates taxonomy pages");
    }
    for folder in ["", ":section", ":section/:folder"] {
        for name in ["index.xml", "index.json", "page/:number"] {
            unknown(
                &path::child(folder, name),
                "Hugo generates feeds and list pages",
            );
        }
    }
    for permalink in settings.permalinks() {
        let route = permalink.pattern.replace(":sections", "*");
        unknown(&route, "`permalinks` makes such URLs");
    }
    for content in &settings.contents {
        for file in files.under(&content.folder) {
            if path::file_name(file).starts_with("_content.") {
                let inside = path::within(&content.folder, file).unwrap_or_default();
                let route = url::of(&[&content.section, path::parent(inside), "*"]);
                unknown(&route, "a content adapter makes pages there");
            }
        }
    }
}

pub fn served(settings: &Settings, files: &dyn Files) -> Served {
    let mut served = Served::by_host(files, &settings.statics);
    for language in &settings.languages {
        add_generated(settings, &language.to_lowercase(), files, &mut served);
    }
    add_generated(settings, "", files, &mut served);
    if settings.has_unseen_parts {
        served.plugin("a theme or module");
    }
    served
}
