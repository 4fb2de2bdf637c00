//! What git's own records say of the files: which it tracks, and which of those are not on the disk as
//! they are in a commit.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::{Root, git};
use crate::text::{nfc, path};

/// Git is asked once, and only when a pattern would ignore something or a target is missing.
#[derive(Default)]
pub struct Tracked {
    entries: OnceLock<Vec<TrackedFile>>,
    settings: OnceLock<String>,
}

struct TrackedFile {
    name: String,
    /// A sparse checkout leaves it out.
    is_skipped: bool,
    is_symlink: bool,
}

/// The folder that holds a checkout's index. A worktree or a submodule names it in a `.git` file.
pub fn git_folder(root: &Root) -> PathBuf {
    let own = root.base.join(".git");
    match root.storage.text(&own) {
        Ok(link) => root.base.join(link.trim_start_matches("gitdir:").trim()),
        Err(_) => own,
    }
}

/// The folder that all worktrees share.
pub fn common_folder(root: &Root) -> PathBuf {
    let own = git_folder(root);
    match root.storage.text(&own.join("commondir")) {
        Ok(common) => own.join(common.trim()),
        Err(_) => own,
    }
}

fn list(root: &Root) -> Vec<TrackedFile> {
    let index = git_folder(root).join("index");
    if root.storage.status(&index).is_err() {
        return Vec::new();
    }
    // Whoever watches the storage learns that the answer depends on this file.
    root.storage.stamp(&index);
    let listing = git::run(root, &["ls-files", "-z", "-t", "--stage"]).unwrap_or_default();
    let entry = |line: &str| {
        let (details, name) = line.split_once('\t')?;
        Some(TrackedFile {
            name: nfc(name).into_owned(),
            is_skipped: details.starts_with('S'),
            is_symlink: details.contains(" 120000 "),
        })
    };
    let mut entries: Vec<TrackedFile> = listing.split('\0').filter_map(entry).collect();
    entries.sort_unstable_by(|one, other| one.name.cmp(&other.name));
    entries
}

impl Tracked {
    /// The first tracked file at or below a path.
    fn first(&self, root: &Root, name: &str) -> Option<&TrackedFile> {
        let entries = self.entries.get_or_init(|| list(root));
        let from =
            |key: &str| entries.get(entries.partition_point(|entry| entry.name.as_str() < key));
        let below =
            || from(&format!("{name}/")).filter(|entry| path::within(name, &entry.name).is_some());
        from(name).filter(|entry| entry.name == name).or_else(below)
    }

    /// Whether git tracks this file, or any in this folder.
    pub fn has(&self, root: &Root, name: &str) -> bool {
        self.first(root, name).is_some()
    }

    /// The clone's own settings, in lower case and without spaces. They only say whether git is worth asking.
    fn settings(&self, root: &Root) -> &str {
        self.settings.get_or_init(|| {
            let files = [
                common_folder(root).join("config"),
                git_folder(root).join("config.worktree"),
            ];
            let texts = files.iter().filter_map(|file| root.storage.text(file).ok());
            texts.collect::<String>().to_lowercase().replace(' ', "")
        })
    }

    pub fn is_outside_sparse_checkout(&self, root: &Root, name: &str) -> bool {
        self.settings(root).contains("sparsecheckout")
            && self.first(root, name).is_some_and(|entry| entry.is_skipped)
    }

    /// With `core.symlinks` off, git writes a symlink as a file that holds its target.
    pub fn is_symlink_as_file(&self, root: &Root, name: &str) -> bool {
        self.settings(root).contains("symlinks=false")
            && self
                .first(root, name)
                .is_some_and(|entry| entry.is_symlink && entry.name == name)
    }

    /// The ignore file that this clone names in place of the user's usual one.
    pub fn own_excludes_file(&self, root: &Root) -> Option<PathBuf> {
        self.settings(root).contains("excludesfile").then_some(())?;
        let file = git::run(root, &["config", "--path", "core.excludesFile"]).ok()?;
        Some(root.base.join(file.trim_end()))
    }
}
