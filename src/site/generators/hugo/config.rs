//! Hugo's configuration files, merged into one tree.

use crate::data::{self, Node};
use crate::site::setup::Setup;
use crate::text::path;

/// Where a site may keep its configuration, one file for each top-level key.
pub const SPLIT_FOLDER: &str = "config/_default";

const FORMATS: [&str; 4] = ["toml", "yaml", "yml", "json"];

/// Hugo ignores the letter case of keys, in frontmatter too.
pub fn get<'a>(node: &'a Node, key: &str) -> Option<&'a Node> {
    let mut entries = node.entries().iter();
    let entry = entries.find(|entry| entry.key.eq_ignore_ascii_case(key))?;
    Some(&entry.node)
}

pub fn at<'a>(node: &'a Node, keys: &[&str]) -> &'a Node {
    keys.iter()
        .try_fold(node, |node, key| get(node, key))
        .unwrap_or(&data::NULL)
}

pub fn text_or<'a>(node: &'a Node, key: &str, default: &'a str) -> &'a str {
    at(node, &[key]).text().unwrap_or(default)
}

fn find(setup: &Setup, folder: &str, stem: &str) -> Option<String> {
    let stem = path::child(folder, stem);
    setup.find(FORMATS.map(|format| format!("{stem}.{format}")))
}

pub fn read(setup: &mut Setup) -> Node {
    let mut config = Node::map([]);
    for folder in [SPLIT_FOLDER, ""] {
        if let Some(file) = find(setup, folder, "hugo").or_else(|| find(setup, folder, "config")) {
            config.overlay(setup.data(Some(&file)));
        }
    }
    for key in ["languages", "markup", "module", "permalinks", "taxonomies"] {
        if let Some(file) = find(setup, SPLIT_FOLDER, key) {
            config.overlay(Node::map([(key, setup.data(Some(&file)))]));
        }
    }
    // Themes often keep each language in a file such as `languages.ja.toml`.
    let folder = setup.path(SPLIT_FOLDER);
    for name in setup.files.list(&folder) {
        if let Some(code) = path::without_extension(&name).strip_prefix("languages.") {
            let language = setup.data(Some(&path::child(&folder, &name)));
            config.overlay(Node::map([("languages", Node::map([(code, language)]))]));
        }
    }
    config
}
