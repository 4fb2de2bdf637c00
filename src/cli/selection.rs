//! The KBs that a command line names.

use std::path::{Path, PathBuf};

use super::output;
use crate::error::Result;
use crate::workspace::{self, Root, Tree};

pub fn working_directory() -> Result<PathBuf> {
    workspace::canonical(Path::new("."))
}

/// A KB that the command line names, with the part of it that was asked for.
pub struct SelectedKb {
    pub root: Root,
    /// The paths that were named in it, canonical. Empty for all of it.
    pub scope: Vec<PathBuf>,
}

/// Each KB that the paths lie in. With none given, the whole KB around the working directory.
pub fn kbs(paths: &[PathBuf], config: Option<&Path>) -> Result<Vec<SelectedKb>> {
    if paths.is_empty() {
        let root = Root::find(&working_directory()?, None, config)?;
        return Ok(vec![SelectedKb {
            root,
            scope: Vec::new(),
        }]);
    }
    let mut kbs: Vec<SelectedKb> = Vec::new();
    for path in paths {
        let path = workspace::canonical(path)?;
        let root = Root::locate(&path, None);
        match kbs
            .iter_mut()
            .find(|known| known.root.path() == root.path())
        {
            Some(known) => known.scope.push(path),
            None => kbs.push(SelectedKb {
                root: root.configured(config)?,
                scope: vec![path],
            }),
        }
    }
    Ok(kbs)
}

impl SelectedKb {
    /// The root stands for everything, since a site's navigation may lie outside it.
    pub fn holds(&self, file: &Path) -> bool {
        let covers =
            |scope: &PathBuf| file.starts_with(scope) || self.root.path().starts_with(scope);
        self.scope.is_empty() || self.scope.iter().any(covers)
    }

    /// Says so when a path that was named holds nothing that we read.
    pub fn warn_of_non_pages(&self, cwd: &Path) {
        let tree = Tree::unwalked(&self.root);
        for path in self.scope.iter().filter(|path| **path != self.root.path()) {
            let probe = if path.is_dir() {
                path.join("index.md")
            } else {
                path.clone()
            };
            if tree.page_at(&probe).is_none() {
                output::warn(&format!(
                    "warning: {} is left out: it is excluded, git-ignored, hidden or not Markdown",
                    workspace::shown(path, cwd)
                ));
            }
        }
    }
}
