//! The versions of one instance of the docs plugin: where each is kept, and where it is served.

use globset::{Glob, GlobSet};

use super::docs::{Docs, TrailingSlash};
use crate::data::{Node, javascript};
use crate::site::reach::Reach;
use crate::site::served::read_data;
use crate::site::setup::Setup;
use crate::site::url;

/// The name of the working copy.
const CURRENT: &str = "current";

/// What a version adds to the plugin's route. There are several answers where code decides.
fn version_paths<'a>(options: &'a Node, name: &'a str, latest: &str) -> Vec<&'a str> {
    let usual = if name == CURRENT { "next" } else { name };
    let default = if name == latest { "" } else { usual };
    let configured = options.at(&["versions", name, "path"]);
    let mut paths = vec![configured.text().unwrap_or(default)];
    let is_latest_computed = ["lastVersion", "disableVersioning", "onlyIncludeVersions"]
        .iter()
        .any(|key| options.get(key).has_computed_part());
    if is_latest_computed || configured.is_computed() {
        paths.extend(["", usual]);
    }
    paths
}

pub fn read(setup: &mut Setup, config: &Node, options: &Node) -> Vec<Docs> {
    let (prefix, suffix) = match options.get("id").text() {
        None | Some("default") => (String::new(), String::new()),
        Some(id) => (format!("{id}_"), format!("-{id}")),
    };
    let moves = &[Reach::MovedRoutes, Reach::NewRoutes];
    let route = setup.setting_for(moves, options, "routeBasePath", "docs");
    let mut working_copy = setup.folder_setting(moves, options, "path", "docs");
    if options.get("path").is_null() {
        working_copy = setup.content("docs");
    }
    if options.get("numberPrefixParser").is_computed()
        && options.entry("numberPrefixParser").is_some()
    {
        setup.doubt(
            &[Reach::Routes],
            "the site's `numberPrefixParser` computes its URLs",
        );
    }
    let excluded = options.entry("exclude").map(|entry| {
        let globs = entry.node.texts().filter_map(|glob| Glob::new(glob).ok());
        GlobSet::new(globs).unwrap_or_default()
    });
    let listed = read_data(setup.files, &setup.path(&format!("{prefix}versions.json")));
    let mut names = Vec::new();
    if !options.get("disableVersioning").is(true) {
        names.extend(listed.texts());
    }
    names.push(CURRENT);
    let latest = options.get("lastVersion").text().unwrap_or(names[0]);

    let mut versions = Vec::new();
    for name in names {
        let (version, folder, sidebars);
        if name == CURRENT {
            version = name.to_owned();
            folder = working_copy.clone();
            sidebars = javascript::file_path(options.get("sidebarPath"), setup.folder);
        } else {
            version = format!("version-{name}");
            folder = setup.path(&format!("{prefix}versioned_docs/{version}"));
            sidebars = Some(setup.path(&format!(
                "{prefix}versioned_sidebars/{version}-sidebars.json"
            )));
        }
        let paths = version_paths(options, name, latest);
        versions.push(Docs {
            folder,
            locale: None,
            original: None,
            sidebars,
            routes: paths.iter().map(|path| url::of(&[&route, path])).collect(),
            folder_in_locale: format!("docusaurus-plugin-content-docs{suffix}/{version}"),
            keeps_numbers: options.get("numberPrefixParser").is(false),
            tags: options
                .get("tagsBasePath")
                .text()
                .unwrap_or("tags")
                .to_owned(),
            excluded: excluded.clone(),
            slash: TrailingSlash::of(config),
        });
    }
    versions
}
