//! Names that stand for folders in imports, such as `@components/`.

use crate::data::{Node, javascript};
use crate::site::files::Files;
use crate::text::{bom_length, path};

#[derive(Clone, Default)]
pub struct Aliases(Vec<Alias>);

#[derive(Clone)]
struct Alias {
    name: String,
    folder: String,
}

impl Aliases {
    pub fn add(&mut self, name: &str, folder: String) {
        let name = name.trim_end_matches(['*', '/']).to_owned();
        self.0.push(Alias { name, folder });
    }

    /// The `paths` of the `tsconfig.json` in `folder`.
    pub fn add_typescript(&mut self, folder: &str, files: &dyn Files) {
        let Some(source) = files.read(&path::child(folder, "tsconfig.json")) else {
            return;
        };
        let config = javascript::literal(&source, bom_length(&source)..source.len());
        let options = config.get("compilerOptions");
        let base = options.get("baseUrl").text().unwrap_or(".");
        for entry in options.get("paths").entries() {
            if let Some(target) = entry.node.texts().next()
                && let Some(target) =
                    path::join(folder, &format!("{base}/{}", target.trim_end_matches('*')))
            {
                self.add(&entry.key, target);
            }
        }
    }

    /// The `resolve.alias` of a Vite config, as a map or as a list.
    pub fn add_vite(&mut self, vite: &Node, folder: &str) {
        let aliases = vite.at(&["resolve", "alias"]);
        for entry in aliases.entries() {
            if let Some(target) = javascript::file_path(&entry.node, folder) {
                self.add(&entry.key, target);
            }
        }
        for rule in aliases.items() {
            if let Some(name) = rule.get("find").text()
                && let Some(target) = javascript::file_path(rule.get("replacement"), folder)
            {
                self.add(name, target);
            }
        }
    }

    /// The path that the longest matching alias makes of `module`.
    pub fn file(&self, module: &str) -> Option<String> {
        let matching = self
            .0
            .iter()
            .filter(|alias| path::within(&alias.name, module).is_some());
        let alias = matching.max_by_key(|alias| alias.name.len())?;
        path::join(&alias.folder, path::within(&alias.name, module)?)
    }
}
