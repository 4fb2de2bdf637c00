//! The URLs of Hugo's pages, and those that it adds by itself.

use unicode_normalization::UnicodeNormalization;

use super::config::{at, text_or};
use super::permalinks::{Tokens, ends_with_name};
use super::settings::{ContentPath, Settings, UNKNOWN_PATTERN};
use crate::data::Node;
use crate::page::Page;
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::reach::Reach;
use crate::site::served::Served;
use crate::site::{plain, slug, url};
use crate::text::{date, path, script};

/// What Hugo keeps of a path. Runs of spaces become one hyphen.
fn urlized(settings: &Settings, text: &str) -> String {
    let is_kept = |c: char| {
        c.is_alphanumeric() || script::is_mark(c) || c.is_whitespace() || "./\\_#+~-@".contains(c)
    };
    let mut url: String = text.chars().filter(|&c| is_kept(c)).collect();
    if url.contains(char::is_whitespace) {
        url = slug::hyphenated(&url.replace(" - ", "-"), char::is_whitespace);
    }
    if settings.is_on("removePathAccents") {
        url = url.nfd().filter(|&c| !script::is_mark(c)).collect();
    }
    if settings.is_on("disablePathToLower") {
        return url;
    }
    slug::lower_case_by_letter(&url)
}

/// The URL of a path in the content, where nothing sets another.
pub fn of_path(settings: &Settings, logical: &str) -> String {
    urlized(settings, &logical.replace(' ', "-"))
}

/// Whether pages of this section are `name.html`, so that their relative links start a level higher.
fn is_ugly(settings: &Settings, section: &str) -> bool {
    settings.is_on("uglyURLs") || at(&settings.config, &["uglyURLs", section]).is(true)
}

/// Frontmatter's slug, or what follows the date in a name that the site takes dates from.
fn slug_of<'a>(settings: &Settings, fields: &'a Node, own: &'a str) -> &'a str {
    let written = text_or(fields, "slug", "");
    let sources = at(&settings.config, &["frontmatter"]).descendants();
    let reads_names = sources
        .iter()
        .any(|source| source.text() == Some(":filename"));
    match path::file_name(own).split_at_checked("2000-01-01".len()) {
        Some((day, rest)) if written.is_empty() && reads_names && date::is_iso(day) => {
            rest.trim_matches([' ', '-', '_'])
        }
        _ => written,
    }
}

/// One page's part in the site's routes.
struct Routed<'a> {
    settings: &'a Settings,
    fields: &'a Node,
    place: &'a ContentPath<'a>,
    prefix: String,
    /// Its path in the site, without `index`.
    own: &'a str,
    slug: &'a str,
}

impl Routed<'_> {
    fn slash(&self, url: &str) -> &'static str {
        let is_ugly = is_ugly(self.settings, path::first_segment(self.own));
        if url.ends_with(".html") || is_ugly && !self.place.is_section() {
            ""
        } else {
            "/"
        }
    }

    fn expand(&self, pattern: &str) -> String {
        let tokens = Tokens {
            fields: self.fields,
            logical: self.own,
            slug: self.slug,
        };
        tokens.expand(pattern)
    }

    fn add_explicit(&self, written: &str, description: &mut Description) {
        if written.contains(':') && !written.contains("\\:") {
            return self.add_pattern(written, description);
        }
        let written = written.replace('\\', "");
        let prefix = if written.starts_with('/') {
            ""
        } else {
            &self.prefix
        };
        let is_file = path::extension(&written).is_some();
        let slash = if is_file { "" } else { "/" };
        let url = url::of(&[prefix, &written]);
        description
            .urls
            .push(url::without_html(&url).to_owned() + slash);
    }

    fn add_pattern(&self, pattern: &str, description: &mut Description) {
        let expanded = self.expand(pattern);
        let url = url::of(&[&self.prefix, &urlized(self.settings, &expanded)]);
        let route = url::without_html(&url).to_owned();
        if expanded.contains(':') {
            // Only its last segment is known, which is enough to tell a link to it from a broken one.
            description.other_urls.push(format!(":/{route}"));
        } else {
            description.urls.push(route + self.slash(&url));
        }
    }

    fn natural(&self) -> String {
        if self.slug.is_empty() {
            return of_path(self.settings, self.own);
        }
        let folder = path::parent(self.own).replace(' ', "-");
        urlized(self.settings, &path::child(&folder, self.slug))
    }

    fn add_natural(&self, description: &mut Description) {
        let url = url::of(&[&self.prefix, &self.natural()]);
        description.urls.push(url + self.slash(""));
        // Older releases ignore a section's slug, and join runs of spaces in a file's name.
        if self.place.is_section() && !self.slug.is_empty()
            || self.slug.is_empty() && self.own.contains(' ')
        {
            let former = urlized(self.settings, self.own);
            if former != self.natural() {
                description
                    .other_urls
                    .push(url::of(&[&self.prefix, &former]));
            }
        }
    }

    fn add_aliases(&self, description: &mut Description) {
        for alias in at(self.fields, &["aliases"]).texts() {
            let own_url = description
                .urls
                .first()
                .map(|url| url.trim_end_matches('/'));
            let from_url = own_url.map(|url| url::follow(url, alias));
            let from_path = url::follow(&self.natural(), alias);
            let mut urls = vec![url::of(&[&self.prefix, &from_path]), from_path];
            urls.extend(from_url);
            urls.dedup();
            let routes = urls.iter().map(|url| url::without_html(url).to_owned());
            description.other_urls.extend(routes);
        }
    }

    /// Where a section hands a URL pattern down, it stands for all below itself and below that pattern.
    fn add_cascade(&self, description: &mut Description) {
        let rules = at(self.fields, &["cascade"]).one_or_many().iter();
        for pattern in rules.filter_map(|rule| at(rule, &["url"]).text()) {
            let literal = path::parent(pattern.split(':').next().unwrap_or_default());
            for folder in [literal, &self.natural()] {
                description
                    .other_urls
                    .push(url::of(&[&self.prefix, folder, HANDED_DOWN]));
            }
        }
    }

    fn why_unpublished(&self) -> Option<&'static str> {
        let is_never_rendered = ["build", "_build"].into_iter().any(|key| {
            let render = at(self.fields, &[key, "render"]);
            render.is(false) || render.text() == Some("never")
        });
        if self.place.is_section() {
            None
        } else if at(self.fields, &["draft"]).is(true) && !self.settings.is_on("buildDrafts") {
            Some(plain::DRAFT)
        } else if is_never_rendered {
            Some("that page's `build` options keep Hugo from rendering it")
        } else {
            None
        }
    }
}

/// The last segment of the routes that `add_cascade` makes.
pub const HANDED_DOWN: &str = "*";

pub fn describe(
    settings: &Settings,
    place: &ContentPath,
    page: &Page,
    description: &mut Description,
) {
    let fields = page.frontmatter.fields();
    let folder = path::parent(&place.logical);
    let own = match path::file_name(&place.logical) {
        "index" | "_index" => folder,
        _ => &place.logical,
    };
    let routed = Routed {
        settings,
        fields,
        place,
        prefix: settings.prefix(place.language),
        own,
        slug: slug_of(settings, fields, own),
    };
    match (
        text_or(fields, "url", ""),
        settings.permalink_of(place, own),
    ) {
        ("", None) => routed.add_natural(description),
        ("", Some(UNKNOWN_PATTERN)) => {
            let natural = url::of(&[&routed.prefix, &routed.natural()]);
            description.other_urls.push(natural);
        }
        ("", Some(pattern)) => routed.add_pattern(pattern, description),
        (written, _) => routed.add_explicit(written, description),
    }
    routed.add_aliases(description);
    routed.add_cascade(description);
    description.unpublished = routed.why_unpublished().map(Into::into);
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
    let under = |route: &str| url::of(&[prefix, route]);
    for plural in taxonomies(settings) {
        served.unknown(
            &under(&format!("{plural}/*")),
            "Hugo generates taxonomy pages",
        );
    }
    for permalink in settings.permalinks() {
        let reach: &[Reach] = if permalink.is_for_pages && ends_with_name(permalink.pattern) {
            &[Reach::MovedRoutes]
        } else {
            &[Reach::Routes]
        };
        let route = permalink.pattern.replace(":sections", "*");
        served.doubt_under(&under(&route), reach, "`permalinks` makes such URLs");
    }
    for format in at(&settings.config, &["outputFormats"]).entries() {
        if let Some(folder) = at(&format.node, &["path"])
            .text()
            .filter(|it| !it.is_empty())
        {
            let route = under(&path::child(folder, "*"));
            served.unknown_unless_source(&route, "an output format is published there");
        }
    }
    for content in &settings.contents {
        for file in files.under(&content.folder) {
            if path::file_name(file).starts_with("_content.") {
                const REASON: &str = "a content adapter makes pages there";
                let inside = path::within(&content.folder, file).unwrap_or_default();
                let folder = under(&path::child(&content.section, path::parent(inside)));
                served.unknown(&path::child(&folder, ":page"), REASON);
                let reach = &[Reach::NewRoutes, Reach::NewSources];
                served.doubt_under(&path::child(&folder, "*"), reach, REASON);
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
        let reach = &[Reach::NewRoutes, Reach::NewSources];
        served.doubt(reach, "a theme or module may add it");
    }
    for section in &settings.imported_sections {
        served.doubt_under(
            &path::child(section, "*"),
            Reach::ALL,
            "a module is mounted there",
        );
    }
    served
}
