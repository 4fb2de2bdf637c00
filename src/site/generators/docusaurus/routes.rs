//! The URLs that Docusaurus and its plugins serve without a page.

use super::docs::Docs;
use super::plugins::{self, Plugin};
use super::settings::Settings;
use super::sidebars;
use crate::data::Node;
use crate::site::files::Files;
use crate::site::served::{Served, read_data};
use crate::site::url;
use crate::text::path;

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

pub fn served(settings: &Settings, files: &dyn Files) -> Served {
    let mut served = Served::by_host(files, &settings.statics);
    served.build_products("");
    served.unknown("search", "the theme may add this route");
    for blog in &settings.blogs {
        served.unknown(
            &url::of(&[&blog.route, "*"]),
            "the blog plugin makes these routes",
        );
    }
    for docs in &settings.docs {
        add_index_pages(docs, files, &mut served);
    }
    for key in ["plugins", "themes"] {
        for plugin in plugins::listed(&settings.config, key) {
            add_plugin(&plugin, &mut served);
        }
    }
    let presets = plugins::listed(&settings.config, "presets");
    if presets
        .iter()
        .any(|preset| !preset.name.ends_with("classic"))
    {
        served.plugin("a preset");
    }
    served
}

fn add_index_pages(docs: &Docs, files: &dyn Files, served: &mut Served) {
    for route in &docs.routes {
        for name in ["category/*", "tags/*"] {
            served.unknown(
                &url::of(&[route, name]),
                "Docusaurus generates these index pages",
            );
        }
    }
    // A generated index may set its own slug, in a `_category_` file or a sidebar.
    let sources: Vec<Node> = files
        .under(&docs.folder)
        .iter()
        .filter(|file| path::stem(file) == "_category_")
        .map(|file| read_data(files, file))
        .chain(sidebars::read(docs, files))
        .collect();
    let nodes = sources.iter().flat_map(Node::descendants);
    for slug in nodes.filter_map(|node| node.get("slug").text()) {
        for route in &docs.routes {
            served.redirect(&url::of(&[route, slug]));
        }
    }
}

fn add_plugin(plugin: &Plugin, served: &mut Served) {
    if plugin.name.contains("client-redirects") {
        let redirects = plugin.options.get("redirects");
        served.redirects(redirects.items(), "from");
        if redirects.has_computed_part() || !plugin.options.get("createRedirects").is_null() {
            served.plugin("a computed redirect");
        }
    } else if !PLAIN_PLUGINS.iter().any(|part| plugin.name.contains(part)) {
        served.plugin("a plugin");
        served.mounts(plugin.options);
    }
}
