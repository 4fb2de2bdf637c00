//! Whether git ignores a path, which need not exist.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;

use super::root::Root;
use super::storage::Kind;
use super::tracked::{Tracked, common_folder};
use crate::text::{path, without_bom};

pub const FILE_NAME: &str = ".gitignore";

/// The user's own, as git's config names it.
pub fn global_ignore_file() -> Option<PathBuf> {
    ignore::gitignore::gitconfig_excludes_path()
}

/// The rules of one ignore file.
struct Rules {
    /// Where their patterns start.
    folder: String,
    patterns: Gitignore,
}

/// The rules in force in one folder. Later ones win.
#[derive(Clone)]
pub struct InForce(Vec<Arc<Rules>>);

struct KnownFolder {
    rules: InForce,
    /// Git ignores it, or a folder above it.
    is_ignored: bool,
}

impl InForce {
    /// The user's own rules, and those of this clone.
    fn personal(root: &Root, tracked: &Tracked) -> Self {
        let files = tracked
            .own_excludes_file(root)
            .or_else(global_ignore_file)
            .into_iter();
        let files = files.chain([common_folder(root).join("info/exclude")]);
        files.fold(Self(Vec::new()), |rules, file| rules.with(root, "", &file))
    }

    /// Adds the rules in `file`, if there is one. They start at `folder`.
    pub fn with(mut self, root: &Root, folder: &str, file: &Path) -> Self {
        let Ok(bytes) = root.storage.bytes(file) else {
            return self;
        };
        let mut builder = GitignoreBuilder::new(root.base.join(folder));
        for line in without_bom(&String::from_utf8_lossy(&bytes)).lines() {
            // Like git, pass over a pattern that cannot be read.
            let _ = builder.add_line(None, line);
        }
        if let Ok(patterns) = builder.build() {
            let folder = folder.to_owned();
            self.0.push(Arc::new(Rules { folder, patterns }));
        }
        self
    }

    /// For something directly in the folder.
    pub fn ignores(&self, file: &str, kind: Kind) -> bool {
        for rules in self.0.iter().rev() {
            let Some(inside) = path::within(&rules.folder, file) else {
                continue;
            };
            let verdict = rules.patterns.matched(inside, kind == Kind::Folder);
            if !verdict.is_none() {
                return verdict.is_ignore();
            }
        }
        false
    }
}

/// Each folder's rules are read once, when first needed.
#[derive(Default)]
pub struct Ignores {
    folders: Mutex<FxHashMap<String, Arc<KnownFolder>>>,
    pub tracked: Tracked,
}

impl Ignores {
    /// Whether git ignores the path or a folder above it. It ignores nothing that it tracks.
    pub fn covers(&self, root: &Root, file: &str, kind: Kind) -> bool {
        let folder = self.folder(root, path::parent(file));
        (folder.is_ignored || folder.rules.ignores(file, kind)) && !self.tracked.has(root, file)
    }

    pub fn in_force(&self, root: &Root, folder: &str) -> InForce {
        self.folder(root, folder).rules.clone()
    }

    fn folder(&self, root: &Root, folder: &str) -> Arc<KnownFolder> {
        let mut known = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        let mut unread = Vec::new();
        let mut step = folder;
        let mut outer = loop {
            if let Some(outer) = known.get(step) {
                break outer.clone();
            }
            unread.push(step);
            if step.is_empty() {
                break Arc::new(KnownFolder {
                    rules: InForce::personal(root, &self.tracked),
                    is_ignored: false,
                });
            }
            step = path::parent(step);
        };
        for step in unread.into_iter().rev() {
            let file = root.base.join(step).join(FILE_NAME);
            outer = Arc::new(KnownFolder {
                rules: outer.rules.clone().with(root, step, &file),
                is_ignored: outer.is_ignored
                    || !step.is_empty() && outer.rules.ignores(step, Kind::Folder),
            });
            known.insert(step.to_owned(), outer.clone());
        }
        outer
    }
}
