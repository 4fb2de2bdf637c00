//! Lists the files under a folder, less what git ignores.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ignore::{DirEntry, WalkBuilder, WalkState};
use rustc_hash::{FxHashMap, FxHashSet};

use super::root::slashed;
use crate::config::is_skipped_folder;
use crate::site::HIDDEN_MARKERS;
use crate::text::{nfc, path};

#[derive(Default)]
pub struct Listing {
    /// Sorted.
    pub files: Vec<String>,
    pub file_set: FxHashSet<Box<str>>,
    /// The folders whose content is listed.
    pub folders: FxHashSet<String>,
    /// Folders that were seen and not entered: hidden ones, `node_modules` and symlinks.
    pub closed: FxHashSet<String>,
    pub symlinks: FxHashSet<String>,
    /// The roots of repositories inside this one.
    pub repositories: Vec<String>,
    pub hidden_markers: Vec<String>,
    /// Folders that could not be read, with the cause.
    pub unreadable: Vec<(String, String)>,
    /// Names are listed in NFC, as links are typed. This has the real path of those that differ on disk.
    pub renamed: FxHashMap<String, PathBuf>,
}

enum Found {
    File { is_symlink: bool },
    Folder { is_repository: bool, markers: Vec<&'static str> },
    Closed { is_symlink: bool },
    Unreadable(String),
}

fn classify(entry: &DirEntry) -> Option<Found> {
    let kind = entry.file_type()?;
    if kind.is_symlink() {
        let target = entry.path().metadata().ok()?;
        return if target.is_file() {
            Some(Found::File { is_symlink: true })
        } else {
            target.is_dir().then_some(Found::Closed { is_symlink: true })
        };
    } else if !kind.is_dir() {
        return kind.is_file().then_some(Found::File { is_symlink: false });
    } else if entry.depth() > 0 && is_skipped_folder(&entry.file_name().to_string_lossy()) {
        return Some(Found::Closed { is_symlink: false });
    }
    // Asked for by name, since the walk does not show what git ignores.
    let holds = |name: &str| entry.path().join(name).exists();
    Some(Found::Folder {
        is_repository: entry.depth() > 0 && holds(".git"),
        markers: HIDDEN_MARKERS.into_iter().filter(|name| holds(name)).collect(),
    })
}

fn failure(error: &ignore::Error) -> Option<(PathBuf, Found)> {
    match error {
        ignore::Error::WithDepth { err, .. } => failure(err),
        ignore::Error::WithPath { path, err } => {
            Some((path.clone(), Found::Unreadable(err.io_error()?.kind().to_string())))
        }
        _ => None,
    }
}

impl Listing {
    pub fn walk(base: &Path, start: &str) -> Self {
        let all = Mutex::new(Vec::new());
        let mut builder = WalkBuilder::new(if start.is_empty() { base.to_owned() } else { base.join(start) });
        let is_repository = base.join(".git").exists();
        // Inside a repository, rules above its root do not count. Outside one, `.gitignore` files still do.
        builder.hidden(false).ignore(false).require_git(is_repository).parents(is_repository).current_dir(base);
        builder.threads(rayon::current_num_threads()).build_parallel().run(|| {
            Box::new(|entry| {
                let found = match entry {
                    Ok(entry) => classify(&entry).map(|found| (entry.into_path(), found)),
                    Err(error) => failure(&error),
                };
                let is_closed = matches!(found, Some((_, Found::Closed { .. })));
                all.lock().unwrap_or_else(PoisonError::into_inner).extend(found);
                if is_closed { WalkState::Skip } else { WalkState::Continue }
            })
        });
        let mut listing = Self::default();
        for (real, found) in all.into_inner().unwrap_or_else(PoisonError::into_inner) {
            listing.add(base, start, real, found);
        }
        listing.files.sort_unstable();
        listing.file_set = listing.files.iter().map(|file| file.as_str().into()).collect();
        listing.unreadable.iter().for_each(|(folder, _)| _ = listing.folders.remove(folder));
        listing
    }

    fn add(&mut self, base: &Path, start: &str, real: PathBuf, found: Found) {
        let mut name = slashed(real.strip_prefix(base).unwrap_or(&real));
        if !name.is_ascii() {
            let composed = path::child(start, &nfc(path::within(start, &name).unwrap_or_default()));
            let is_free = |composed: &str| !base.join(composed).exists() || cfg!(target_os = "macos");
            if real.to_str().is_none() || composed != name && is_free(&composed) {
                name = composed;
                while self.renamed.contains_key(&name) {
                    name = path::child(path::parent(&name), &format!("\u{fffd}{}", path::file_name(&name)));
                }
                self.renamed.insert(name.clone(), real);
            }
        }
        if let Found::File { is_symlink: true } | Found::Closed { is_symlink: true } = found {
            self.symlinks.insert(name.clone());
        }
        match found {
            Found::File { .. } => self.files.push(name),
            Found::Closed { .. } => drop(self.closed.insert(name)),
            Found::Unreadable(cause) => self.unreadable.push((name, cause)),
            Found::Folder { is_repository, markers } => {
                self.hidden_markers.extend(markers.iter().map(|marker| path::child(&name, marker)));
                self.repositories.extend(is_repository.then(|| name.clone()));
                self.folders.insert(name);
            }
        }
    }
}
