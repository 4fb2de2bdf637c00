//! The `$docsify` object in `index.html`.

use std::sync::OnceLock;

use regex_lite::Regex;

use crate::data::{self, Node, javascript};
use crate::site::reach::Reach;
use crate::site::setup::Setup;
use crate::text::path;

pub struct Settings {
    pub config: Node,
    pub root: String,
    /// The file that is shown at `/`.
    pub homepage: String,
    /// `relativePath`.
    pub has_relative_links: bool,
    pub has_sidebar: bool,
    /// The names of the files that are shown around each page.
    menus: Vec<String>,
    /// The keys of `alias` and `routes`, and `noCompileLinks`.
    special_routes: OnceLock<Vec<Regex>>,
}

/// What is assigned to `$docsify`.
fn assigned_object(html: &str) -> Node {
    let mut assignments = html.match_indices("$docsify").filter_map(|(at, name)| {
        let value = html[at + name.len()..].trim_start().strip_prefix('=')?;
        Some(html.len() - value.len())
    });
    let (Some(start), None) = (assignments.next(), assignments.next()) else {
        return data::COMPUTED.clone();
    };
    let end = html[start..]
        .find("</script")
        .map_or(html.len(), |it| start + it);
    javascript::literal(html, start..end)
}

impl Settings {
    pub fn read(setup: &mut Setup) -> Self {
        let html = setup.files.read(&setup.path("index.html"));
        let config = html.as_deref().map_or(data::NULL.clone(), assigned_object);
        let is_changed_later = ["alias", "basePath", "relativePath"].iter().any(|key| {
            html.iter()
                .any(|it| it.contains(&format!("$docsify.{key}")))
        });
        let is_computed = ["alias", "relativePath"]
            .iter()
            .any(|key| config.get(key).get("any").is_computed());
        if is_changed_later || is_computed || config.get("ext").text_or(".md") != Some(".md") {
            setup.doubt(
                Reach::ALL,
                "the site's configuration changes how links are read",
            );
        }
        review_renderer(config.at(&["markdown", "renderer"]), setup);

        let mut menus = Vec::new();
        for (key, usual) in [
            ("loadSidebar", "_sidebar.md"),
            ("loadNavbar", "_navbar.md"),
            ("coverpage", "_coverpage.md"),
        ] {
            let setting = config.get(key);
            if !setting.is_null() && !setting.is(false) {
                menus.push(path::file_name(setting.text().unwrap_or(usual)).to_owned());
            }
        }
        let sidebar = config.get("loadSidebar");
        Self {
            root: content_folder(&config, setup),
            homepage: config
                .get("homepage")
                .text()
                .unwrap_or("README.md")
                .to_owned(),
            has_relative_links: config.get("relativePath").is(true),
            has_sidebar: sidebar.is(true) || sidebar.text().is_some(),
            menus,
            special_routes: OnceLock::new(),
            config,
        }
    }

    pub fn is_menu(&self, file: &str) -> bool {
        self.menus.iter().any(|name| name == path::file_name(file))
    }

    /// Whether the configuration gives this route, with its leading slash, a meaning of its own.
    pub fn is_special(&self, route: &str) -> bool {
        let patterns = self.special_routes.get_or_init(|| {
            let keys = ["alias", "routes"].map(|key| self.config.get(key).entries());
            let keys = keys.into_iter().flatten().map(|entry| entry.key.as_str());
            keys.chain(self.config.get("noCompileLinks").texts())
                // A pattern that only JavaScript reads may match anything.
                .filter_map(|it| Regex::new(&format!("^(?:{it})$")).or(Regex::new("")).ok())
                .collect()
        });
        patterns.iter().any(|pattern| pattern.is_match(route))
    }
}

/// `basePath` is a folder beside `index.html`, or else an address that we cannot place.
fn content_folder(config: &Node, setup: &mut Setup) -> String {
    let base = config.get("basePath").text_or("");
    let folder = setup.path(base.unwrap_or_default());
    if base.is_some_and(|it| !it.starts_with('/')) && setup.files.is_folder(&folder) {
        return folder;
    }
    if base != Some("") {
        setup.doubt(Reach::ALL, "the site loads its pages from `basePath`");
    }
    setup.folder.to_owned()
}

fn review_renderer(renderer: &Node, setup: &mut Setup) {
    const REASON: &str = "the site has its own Markdown renderer";
    if renderer.entry("heading").is_some() {
        setup.doubt(&[Reach::HeadingIds], REASON);
    }
    if renderer.entry("link").or(renderer.entry("image")).is_some() {
        setup.doubt(Reach::ALL, REASON);
    }
}
