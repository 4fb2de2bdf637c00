//! The versions of one instance of the docs plugin: where each is kept, and where it is served.

use super::docs::Docs;
use crate::data::{Node, Value};
use crate::site::served::read_data;
use crate::site::setup::Setup;
use crate::site::url;

/// The name of the working copy.
const CURRENT: &str = "current";

/// The last literal of `./a.json`, `require.resolve('./a.json')` or `path.join(__dirname, 'a.json')`.
fn file_setting(node: &Node) -> Option<&str> {
    match &node.value {
        Value::Call(_, arguments) if arguments.iter().filter_map(Node::text).count() == 1 => {
            arguments.last()?.text()
        }
        _ => node.text(),
    }
}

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
    let route = setup.setting(options, "routeBasePath", "docs");
    let working_copy = match file_setting(options.get("path")) {
        Some(folder) => folder.to_owned(),
        None => setup.setting(options, "path", "docs"),
    };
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
            folder = setup.content(&working_copy);
            sidebars = file_setting(options.get("sidebarPath")).map(str::to_owned);
        } else {
            version = format!("version-{name}");
            folder = setup.path(&format!("{prefix}versioned_docs/{version}"));
            sidebars = Some(format!(
                "{prefix}versioned_sidebars/{version}-sidebars.json"
            ));
        }
        let paths = version_paths(options, name, latest);
        versions.push(Docs {
            folder,
            locale: None,
            original: None,
            sidebars: sidebars.map(|file| setup.path(&file)),
            routes: paths.iter().map(|path| url::of(&[&route, path])).collect(),
            folder_in_locale: format!("docusaurus-plugin-content-docs{suffix}/{version}"),
            keeps_numbers: options.get("numberPrefixParser").is(false),
            has_trailing_slash: config.get("trailingSlash").is(true),
        });
    }
    versions
}
