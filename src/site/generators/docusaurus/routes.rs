//! The URLs that Docusaurus and its plugins serve without a page.

use super::catalogue::PLUGINS;
use super::docs::Docs;
use super::plugins::{self, Plugin};
use super::settings::Settings;
use super::sidebars::{self, Sidebars};
use crate::data::Node;
use crate::site::catalogue::Effect;
use crate::site::files::Files;
use crate::site::reach::Reach;
use crate::site::served::{Served, read_data};
use crate::site::url;
use crate::text::path;

pub fn served(settings: &Settings, files: &dyn Files) -> Served {
    let mut served = Served::by_host(files, &settings.statics);
    served.build_products("");
    served.unknown("search", "the theme may add this route");
    for blog in &settings.blogs {
        blog.add_lists(&mut served);
    }
    for docs in &settings.docs {
        add_index_pages(docs, files, &mut served);
    }
    for key in ["plugins", "themes", "presets"] {
        for plugin in plugins::listed(&settings.config, key) {
            add_plugin(&plugin, settings, &mut served);
        }
    }
    served
}

fn add_index_pages(docs: &Docs, files: &dyn Files, served: &mut Served) {
    for route in &docs.routes {
        for name in ["category", &docs.tags] {
            served.unknown_unless_source(
                &url::of(&[route, name, "*"]),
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
        .chain(sidebars::read(docs, files).map(Sidebars::into_value))
        .collect();
    let nodes = sources.iter().flat_map(Node::descendants);
    for slug in nodes.filter_map(|node| node.get("slug").text()) {
        for route in &docs.routes {
            served.redirect(&url::of(&[route, slug]));
        }
    }
}

fn add_plugin(plugin: &Plugin, settings: &Settings, served: &mut Served) {
    if plugin.name.contains("client-redirects") {
        let redirects = plugin.options.get("redirects");
        served.redirects(redirects.items(), "from");
        // A client redirect is no route, so by default a link to one stops the build.
        let is_lenient = settings.config.get("onBrokenLinks").text_or("throw") != Some("throw");
        let is_computed =
            redirects.has_computed_part() || !plugin.options.get("createRedirects").is_null();
        if is_computed && is_lenient {
            let reach = &[Reach::NewRoutes, Reach::MovedRoutes];
            served.doubt(reach, "a computed redirect may add this route");
        }
    } else if let Effect::Unknown(_) = PLUGINS.effect(plugin.name) {
        match plugin.name {
            "" => served.plugin("a plugin of the site's own"),
            name => served.review_names(&PLUGINS, [name]),
        }
        served.mounts(plugin.options);
    }
}
