//! Hugo's configuration files, merged into one tree.

use crate::data::{self, Node, Value};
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

fn find(setup: &Setup, stem: &str) -> Option<String> {
    setup.find(FORMATS.map(|format| format!("{stem}.{format}")))
}

/// Hugo merges keys that differ only in letter case.
fn lower_case_keys(node: &mut Node) {
    if let Value::Map(entries) = &mut node.value {
        for entry in entries {
            entry.key.make_ascii_lowercase();
        }
    }
}

fn overlay_file(config: &mut Node, setup: &mut Setup, file: &str) {
    let mut settings = setup.data(Some(file));
    if settings.is_map() {
        lower_case_keys(&mut settings);
        config.overlay(settings);
    }
}

/// A folder with one file for each top-level key. The others have no bearing on links.
fn overlay_folder(config: &mut Node, setup: &mut Setup, folder: &str) {
    const KEYS: &str = "cascade frontmatter languages markup module outputformats outputs pagination \
        permalinks taxonomies";
    let folder = setup.path(folder);
    for name in setup.files.list(&folder) {
        if !path::has_extension(&name, &FORMATS) {
            continue;
        }
        let file = path::child(&folder, &name);
        let stem = path::without_extension(&name).to_ascii_lowercase();
        if stem == "hugo" || stem == "config" {
            overlay_file(config, setup, &file);
        } else if KEYS.split(' ').any(|key| key == stem) {
            let settings = setup.data(Some(&file));
            // The file may repeat its own key.
            let own = get(&settings, &stem).unwrap_or(&settings).clone();
            config.overlay(Node::map([(stem.as_str(), own)]));
        } else if let Some(code) = stem.strip_prefix("languages.") {
            // Themes often keep each language in a file such as `languages.ja.toml`.
            let language = setup.data(Some(&file));
            config.overlay(Node::map([("languages", Node::map([(code, language)]))]));
        }
    }
}

pub fn read(setup: &mut Setup) -> Node {
    let mut config = Node::map([]);
    if let Some(file) = find(setup, "hugo").or_else(|| find(setup, "config")) {
        overlay_file(&mut config, setup, &file);
    }
    for folder in [SPLIT_FOLDER, "config/production"] {
        overlay_folder(&mut config, setup, folder);
    }
    config
}
