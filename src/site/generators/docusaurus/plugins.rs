//! The `plugins`, `presets` and `themes` of `docusaurus.config`.

use crate::data::{self, Node, javascript};

pub struct Plugin<'a> {
    /// Empty if it is the site's own code.
    pub name: &'a str,
    pub options: &'a Node,
    pub entry: &'a Node,
}

impl<'a> Plugin<'a> {
    /// An entry is a name, or a list of a name and options.
    fn of(entry: &'a Node) -> Self {
        let module = entry.items().first().unwrap_or(entry);
        let name = module.text().or(javascript::origin(module));
        Self {
            name: name.unwrap_or_default(),
            options: entry.items().get(1).unwrap_or(&data::NULL),
            entry,
        }
    }
}

/// The entries under `key`. A computed list counts as one without a name.
pub fn listed<'a>(config: &'a Node, key: &str) -> Vec<Plugin<'a>> {
    let entries = javascript::possible_items(config.get(key));
    entries.into_iter().map(Plugin::of).collect()
}

/// The options of each instance of `docs`, `blog` or `pages`, from the preset and from plugins.
pub fn instances<'a>(config: &'a Node, content: &str) -> Vec<&'a Node> {
    let mut found = Vec::new();
    for preset in listed(config, "presets") {
        if preset.name.is_empty() || preset.name.contains("classic") {
            found.push(preset.options.get(content));
        } else if let Some(entry) = preset.options.entry(content) {
            found.push(&entry.node);
        }
    }
    for plugin in listed(config, "plugins") {
        if plugin.name.ends_with(&format!("content-{content}")) {
            found.push(plugin.options);
        }
    }
    if found.is_empty() {
        return vec![config.get(content)];
    }
    found.retain(|options| !options.is(false));
    found
}
