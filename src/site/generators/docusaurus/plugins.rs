//! The `plugins`, `presets` and `themes` of `docusaurus.config`.

use crate::data::{self, Node, Value};

pub struct Plugin<'a> {
    /// Empty if code computes it.
    pub name: &'a str,
    pub options: &'a Node,
}

impl<'a> Plugin<'a> {
    /// An entry is a name, or a list of a name and options.
    fn of(entry: &'a Node) -> Self {
        let parts = entry.one_or_many();
        Self {
            name: parts.first().and_then(module_name).unwrap_or_default(),
            options: parts.get(1).unwrap_or(&data::NULL),
        }
    }
}

fn module_name(node: &Node) -> Option<&str> {
    match &node.value {
        Value::Call(call, arguments) if call == "require.resolve" => arguments.first()?.text(),
        _ => node.text(),
    }
}

/// The entries under `key`. A computed list counts as one without a name.
pub fn listed<'a>(config: &'a Node, key: &str) -> Vec<Plugin<'a>> {
    let list = config.get(key);
    let mut entries: Vec<&Node> = list.items().iter().collect();
    if list.is_computed() {
        entries.push(list);
    }
    entries.retain(|entry| !entry.is_null());
    entries.into_iter().map(Plugin::of).collect()
}

/// The options of each instance of `docs`, `blog` or `pages`, from the preset and from plugins.
pub fn instances<'a>(config: &'a Node, content: &str) -> Vec<&'a Node> {
    let mut found = Vec::new();
    for preset in listed(config, "presets") {
        found.push(preset.options.get(content));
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
