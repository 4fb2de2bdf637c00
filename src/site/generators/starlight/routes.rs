//! The URLs of Starlight's pages, and those that Astro and plugins add.

use super::catalogue::PLUGINS;
use super::settings::{self, Settings};
use crate::data::{Node, javascript};
use crate::page::Page;
use crate::site::catalogue::Effect;
use crate::site::files::Files;
use crate::site::served::Served;
use crate::site::{slug, url};
use crate::text::path;

pub fn url_of(settings: &Settings, inside: &str, page: &Page) -> String {
    let segments: Vec<String> = path::without_extension(inside)
        .split('/')
        .map(slug::github)
        .collect();
    let slugged = segments.join("/");
    let own = url::of(&[page.frontmatter.get("slug").text().unwrap_or(&slugged)]);
    let has_no_slash = settings.config().get("trailingSlash").text() == Some("never")
        || settings.config().at(&["build", "format"]).text() == Some("file");
    let slash = if has_no_slash { "" } else { "/" };
    url::without_html(&own).to_owned() + slash
}

pub fn served(settings: &Settings, files: &dyn Files) -> Served {
    let mut served = Served::by_host(files, &[&settings.public]);
    served.build_products("");
    let redirects = settings.config().get("redirects");
    for entry in redirects.entries() {
        served.redirect_to(&entry.key, entry.node.text().unwrap_or_default());
    }
    if redirects.has_computed_part() {
        served.plugin("a computed redirect");
    }
    for file in files.under(&settings.pages) {
        if file.contains('[') {
            add_template(settings, file, &mut served);
        }
    }
    for plugin in settings::plugins(settings.config()) {
        add_plugin(plugin, &mut served);
    }
    for collection in settings.collections.value.entries() {
        let nodes = collection.node.descendants();
        let is_plugin = |name: &str| name.contains("starlight-");
        if nodes
            .into_iter()
            .filter_map(javascript::origin)
            .any(is_plugin)
        {
            served.mounts(&collection.node);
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

fn add_plugin(plugin: &Node, served: &mut Served) {
    let Some(name) = javascript::origin(plugin) else {
        return served.plugin("a plugin of the site's own");
    };
    if PLUGINS.effect(name) != Effect::Harmless {
        served.review_names(&PLUGINS, [name]);
        served.mounts(plugin);
    }
    if name.to_lowercase().contains("blog") {
        for route in ["blog/:page", "blog/tags/*", "blog/authors/*"] {
            served.unknown(route, "the blog plugin makes these routes");
        }
    }
}
