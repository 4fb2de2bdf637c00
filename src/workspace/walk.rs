//! Lists the files under a folder, less what git ignores.
//!
//! The `ignore` crate matches the patterns. Its walker is not used, since it asks the disk about each folder several times.

use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ignores::{Ignores, InForce};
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

struct Folder {
    name: String,
    real: PathBuf,
    is_renamed: bool,
    rules: InForce,
}

/// Each entry with its name, which is unique in the folder, and whether the disk spells it otherwise.
fn named(entries: Vec<DirEntry>) -> Vec<(String, bool, DirEntry)> {
    let name = |entry: DirEntry| match entry.file_name().into_string() {
        Ok(name) => (name, false, entry),
        Err(bytes) => (bytes.to_string_lossy().into_owned(), true, entry),
    };
    let mut entries: Vec<_> = entries.into_iter().map(name).collect();
    if entries
        .iter()
        .any(|(name, is_lossy, _)| *is_lossy || nfc(name) != *name)
    {
        entries.sort_by_cached_key(|(.., entry)| entry.file_name());
        let spelled = entries.iter().filter(|(_, is_lossy, _)| !is_lossy);
        let mut taken: FxHashSet<String> = spelled.map(|(name, ..)| name.clone()).collect();
        for (name, is_renamed, _) in &mut entries {
            let mut composed = nfc(name).into_owned();
            while *is_renamed && taken.contains(&composed) {
                composed.insert(0, '\u{fffd}');
            }
            if taken.insert(composed.clone()) {
                (*name, *is_renamed) = (composed, true);
            }
        }
    }
    entries
}

impl Listing {
    pub fn walk(base: &Path, start: &str, ignores: &Ignores) -> Self {
        let rules = ignores.in_force(base, start);
        let mut level = vec![Folder {
            name: start.to_owned(),
            real: base.join(start),
            is_renamed: false,
            rules,
        }];
        let mut listing = Self::default();
        while !level.is_empty() {
            let read = |folder: Folder| Self::of_folder(folder.name == start, folder);
            for (part, inner) in std::mem::take(&mut level)
                .into_par_iter()
                .with_max_len(4)
                .map(read)
                .collect::<Vec<_>>()
            {
                listing.absorb(part);
                level.extend(inner);
            }
        }
        listing.files.par_sort_unstable();
        listing.file_set = listing
            .files
            .iter()
            .map(|file| file.as_str().into())
            .collect();
        listing
    }

    /// What is directly in a folder, and the folders to enter next.
    fn of_folder(is_start: bool, mut folder: Folder) -> (Self, Vec<Folder>) {
        let (mut listing, mut inner) = (Self::default(), Vec::new());
        let entries = match fs::read_dir(&folder.real).and_then(Iterator::collect) {
            Ok(entries) => named(entries),
            Err(error) => {
                return (
                    Self {
                        unreadable: vec![(folder.name, error.kind().to_string())],
                        ..listing
                    },
                    inner,
                );
            }
        };
        let holds = |wanted: &str| entries.iter().any(|(name, ..)| name == wanted);
        if !is_start && holds(".gitignore") {
            folder.rules =
                folder
                    .rules
                    .with(&folder.name, &folder.real, &folder.real.join(".gitignore"));
        }
        listing
            .repositories
            .extend((!is_start && holds(".git")).then(|| folder.name.clone()));
        let markers = HIDDEN_MARKERS.iter().filter(|marker| holds(marker));
        listing
            .hidden_markers
            .extend(markers.map(|marker| path::child(&folder.name, marker)));
        for (own_name, is_renamed, entry) in entries {
            let (name, is_renamed) = (
                path::child(&folder.name, &own_name),
                is_renamed || folder.is_renamed,
            );
            let Some(own) = entry
                .file_type()
                .ok()
                .filter(|own| !folder.rules.ignores(&name, own.is_dir()))
            else {
                continue;
            };
            let target = || fs::metadata(entry.path()).map_or(own, |target| target.file_type());
            let kind = if own.is_symlink() { target() } else { own };
            listing
                .renamed
                .extend(is_renamed.then(|| (name.clone(), entry.path())));
            listing
                .symlinks
                .extend((own.is_symlink() && !kind.is_symlink()).then(|| name.clone()));
            if kind.is_file() {
                listing.files.push(name);
            } else if own.is_dir() && !is_skipped_folder(&own_name) {
                inner.push(Folder {
                    name,
                    real: entry.path(),
                    is_renamed,
                    rules: folder.rules.clone(),
                });
            } else if kind.is_dir() {
                listing.closed.insert(name);
            }
        }
        listing.folders.insert(folder.name);
        (listing, inner)
    }

    fn absorb(&mut self, other: Self) {
        self.files.extend(other.files);
        self.folders.extend(other.folders);
        self.closed.extend(other.closed);
        self.symlinks.extend(other.symlinks);
        self.repositories.extend(other.repositories);
        self.hidden_markers.extend(other.hidden_markers);
        self.unreadable.extend(other.unreadable);
        self.renamed.extend(other.renamed);
    }
}
