//! The URLs of Starlight's pages, and those that Astro and plugins add.

use super::settings::Settings;
use crate::data::{Node, Value};
use crate::page::Page;
use crate::site::files::Files;
use crate::site::served::Served;
use crate::site::{slug, url};
use crate::text::path;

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

pub fn url_of(settings: &Settings, inside: &str, page: &Page) -> String {
    let segments: Vec<String> = path::without_extension(inside)
        .split('/')
        .map(slug::github)
        .collect();
    let slugged = segments.join("/");
    let own = url::of(&[page.frontmatter.get("slug").text().unwrap_or(&slugged)]);
    let has_no_slash = settings.config.get("trailingSlash").text() == Some("never")
        || settings.config.at(&["build", "format"]).text() == Some("file");
    let slash = if has_no_slash { "" } else { "/" };
    url::without_html(&own).to_owned() + slash
}

pub fn served(settings: &Settings, files: &dyn Files) -> Served {
    let mut served = Served::by_host(files, &[&settings.public]);
    served.build_products("");
    let redirects = settings.config.get("redirects");
    for entry in redirects.entries() {
        served.redirect(&entry.key);
    }
    if redirects.has_computed_part() {
        served.plugin("a computed redirect");
    }
    for file in files.under(&settings.pages) {
        if file.contains('[') {
            add_template(settings, file, &mut served);
        }
    }
    let lists = [
        settings.options.get("plugins"),
        settings.config.get("integrations"),
    ];
    for plugin in lists.into_iter().flat_map(Node::one_or_many) {
        if !plugin.is_null() {
            add_plugin(plugin, &mut served);
        }
    }
    served
}

/// A page such as `blog/[slug].astro`.
fn add_template(settings: &Settings, template: &str, served: &mut Served) {
    let inside = path::within(&settings.pages, template).unwrap_or(template);
    let route = url::without_html(path::without_extension(inside));
    if route.split('/').all(|segment| segment.starts_with('[')) {
        // As a pattern, it would excuse every broken link.
        served.plugin(template);
    } else {
        served.unknown(route, format!("{template} makes these routes"));
    }
}

fn called_name(node: &Node) -> Option<&str> {
    match &node.value {
        Value::Call(name, _) => Some(name),
        _ => None,
    }
}

fn add_plugin(plugin: &Node, served: &mut Served) {
    let is_plain =
        |name: &str| name == "starlight" || PLAIN_PLUGINS.iter().any(|part| name.contains(part));
    let mut calls = plugin.descendants().into_iter().filter_map(called_name);
    if !calls.any(is_plain) {
        served.plugin("a plugin");
        served.mounts(plugin);
    }
    if called_name(plugin).is_some_and(|name| name.to_lowercase().contains("blog")) {
        for route in ["blog/:page", "blog/tags/*", "blog/authors/*"] {
            served.unknown(route, "the blog plugin makes these routes");
        }
    }
}
