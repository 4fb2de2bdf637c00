//! Everything in the repository that a move may touch, hidden or not.

use crate::config::BASELINE_NAME;
use crate::text::{nfc, path};
use crate::workspace::{Kind, Scratch, Tree};

#[derive(Default)]
pub struct Survey {
    /// Those that git does not ignore, sorted.
    pub files: Vec<String>,
    pub symlinks: Vec<String>,
    /// What git ignores, without what lies inside it.
    pub ignored: Vec<Ignored>,
    /// Folders that are repositories of their own.
    pub repositories: Vec<String>,
}

pub struct Ignored {
    pub name: String,
    pub kind: Kind,
}

pub fn is_ignored(tree: &Tree, name: &str, kind: Kind) -> bool {
    match kind {
        Kind::Folder => tree.is_ignored_folder(name),
        _ => tree.is_ignored(name),
    }
}

impl Survey {
    /// Whether a path lies below a folder that git ignores.
    pub fn lies_in_ignored(&self, name: &str) -> bool {
        self.ignored
            .iter()
            .any(|ignored| path::within(&ignored.name, path::parent(name)).is_some())
    }
    pub fn of(tree: &Tree) -> Self {
        let mut survey = Self::default();
        let mut folders = vec![String::new()];
        while let Some(folder) = folders.pop() {
            let entries = tree.root.storage.list(&tree.path(&folder));
            for entry in entries.into_iter().flatten().flatten() {
                let own = entry.name.to_string_lossy();
                let (name, kind) = (path::child(&folder, &nfc(&own)), entry.kind);
                match kind {
                    _ if Scratch::is_named(&own) => {}
                    _ if own == ".git" => survey.repositories.push(folder.clone()),
                    _ if is_ignored(tree, &name, kind) => {
                        survey.ignored.push(Ignored { name, kind })
                    }
                    _ if ["node_modules", ".obsidian", BASELINE_NAME].contains(&&*own) => {}
                    Kind::Folder => folders.push(name),
                    Kind::File => survey.files.push(name),
                    Kind::Symlink => survey.symlinks.push(name),
                    Kind::Special => {}
                }
            }
        }
        survey.repositories.retain(|folder| !folder.is_empty());
        survey.files.sort_unstable();
        survey
    }
}
