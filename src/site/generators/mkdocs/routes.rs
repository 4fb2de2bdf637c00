//! The URLs of MkDocs pages, and those that plugins and hooks add.

use super::catalogue::{NEW_PAGES, PLUGINS};
use super::settings::{Addon, Settings};
use crate::data::Node;
use crate::site::catalogue::Effect;
use crate::site::files::Files;
use crate::site::reach::Reach;
use crate::site::served::Served;
use crate::site::url;
use crate::text::path;

/// The URL of the page at this path in the docs, with its trailing slash.
pub fn url_of(settings: &Settings, inside: &str) -> String {
    let folder = path::parent(inside);
    match path::stem(inside) {
        "index" | "README" => url::of(&[folder]) + "/",
        stem if settings.config.get("use_directory_urls").says(false) => url::of(&[folder, stem]),
        stem => url::of(&[folder, stem]) + "/",
    }
}

pub fn served(settings: &Settings, files: &dyn Files) -> Served {
    let mut served = Served::by_host(files, &[&settings.root]);
    served.build_products("");
    if let Some(options) = settings.plugin("redirects") {
        for moved in options.get("redirect_maps").entries() {
            served.redirect(&url_of(settings, &moved.key));
        }
    }
    if let Some(blog) = settings.blog() {
        for route in ["", ":page", ":folder/*"] {
            served.unknown_unless_source(
                &url::of(&[blog, route]),
                "the blog plugin makes these routes",
            );
        }
        served.redirect(blog);
    }
    for locale in settings.locales() {
        served.unknown_unless_source(
            &url::of(&[locale, "*"]),
            "the i18n plugin makes these routes",
        );
    }
    served.doubt_under(
        "assets/images/favicon.png",
        Reach::ALL,
        "the theme may supply it",
    );
    for plugin in settings.plugins() {
        if matches!(PLUGINS.effect(plugin.name), Effect::Unknown(_)) {
            add_plugin(settings, &plugin, files, &mut served);
        }
    }
    for hook in settings.config.get("hooks").texts() {
        let source = read_python(settings, hook, files).unwrap_or_default();
        if source.contains("def on_files") || source.contains("def on_post_build") {
            served.doubt(NEW_PAGES, format!("{hook} may add this page"));
            add_pages_named_in(settings, &source, hook, &mut served);
        }
    }
    served
}

fn read_python(settings: &Settings, file: &str, files: &dyn Files) -> Option<String> {
    if !file.ends_with(".py") {
        return None;
    }
    files.read(&path::join(&settings.folder, file)?)
}

/// A plugin's page is named after it, by one of its options, or in a script that it runs.
fn add_plugin(settings: &Settings, plugin: &Addon, files: &dyn Files, served: &mut Served) {
    let maker = format!("the {} plugin", plugin.name);
    let options = plugin.options.descendants().into_iter();
    for text in options.filter_map(Node::text).chain([plugin.name]) {
        let source = read_python(settings, text, files)
            .unwrap_or_else(|| format!("{}.md", text.trim_end_matches(".md")));
        add_pages_named_in(settings, &source, &maker, served);
    }
}

/// Takes each quoted name in Python source for a page that it may write. `{…}` in one stands for anything.
fn add_pages_named_in(settings: &Settings, source: &str, maker: &str, served: &mut Served) {
    for name in source.split(['"', '\'']) {
        if name.is_empty() || name.contains([' ', '\n', '*', ':', '(', '[']) {
            continue;
        }
        let pattern = match name.split_once('{') {
            Some((start, _)) if start.len() < 2 || !path::is_page(name) => continue,
            Some((start, _)) => format!("{start}*"),
            None if path::extension(name).is_some() && !path::is_page(name) => name.to_owned(),
            None => url_of(settings, name),
        };
        served.doubt_under(&pattern, Reach::ALL, format!("{maker} may write it"));
    }
}
