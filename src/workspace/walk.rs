//! Lists the files under a folder, less what git ignores.
//!
//! The `ignore` crate matches the patterns. Its walker is not used: it reads only the disk, and asks
//! about each folder several times.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ignores::{self, Ignores, InForce};
use super::root::Root;
use super::storage::{Entry, Kind};
use crate::config::is_skipped_folder;
use crate::files::FileList;
use crate::site;
use crate::text::{nfc, path};

#[derive(Default)]
pub struct Listing {
    pub files: Arc<FileList>,
    /// The folders whose content is listed.
    pub folders: FxHashSet<String>,
    /// Folders that were seen and not entered: hidden ones, `node_modules` and symlinks.
    pub closed: FxHashSet<String>,
    pub symlinks: FxHashSet<String>,
    /// The roots of repositories inside this one.
    pub repositories: Vec<String>,
    /// Sites' markers that are hidden, which git may ignore.
    pub hidden_markers: Vec<String>,
    /// Those below the folder where the walk started.
    pub ignore_files: Vec<String>,
    pub unreadable: Vec<UnreadableFolder>,
    /// Names are listed in NFC, as links are typed. This has the real path of those that differ.
    pub respelled: FxHashMap<String, PathBuf>,
}

pub struct UnreadableFolder {
    pub folder: String,
    pub cause: String,
}

/// A folder that is still to be listed.
struct Folder {
    name: String,
    real: PathBuf,
    is_respelled: bool,
    /// A pattern matches it, so only what git tracks in it counts.
    is_ignored: bool,
    rules: InForce,
}

/// What is directly in one folder.
#[derive(Default)]
struct Contents {
    files: Vec<String>,
    to_enter: Vec<Folder>,
    others: Listing,
}

/// An entry under the name that the listing gives it, which is unique in its folder.
struct Named {
    name: String,
    /// Its own name, if that is spelled otherwise.
    real: Option<OsString>,
    kind: Kind,
}

impl Named {
    fn of(entry: Entry) -> Self {
        let (name, real) = match entry.name.into_string() {
            Ok(name) => (name, None),
            Err(bytes) => (bytes.to_string_lossy().into_owned(), Some(bytes)),
        };
        Self {
            name,
            real,
            kind: entry.kind,
        }
    }

    fn real_name(&self) -> OsString {
        self.real
            .clone()
            .unwrap_or_else(|| self.name.clone().into())
    }
}

/// Puts names in NFC, unless another entry has that name already.
fn compose_names(entries: &mut [Named]) {
    let is_plain = |entry: &Named| entry.real.is_none() && nfc(&entry.name) == entry.name;
    if entries.iter().all(is_plain) {
        return;
    }
    entries.sort_by_cached_key(Named::real_name);
    let spelled = entries.iter().filter(|entry| entry.real.is_none());
    let mut taken: FxHashSet<String> = spelled.map(|entry| entry.name.clone()).collect();
    for entry in entries {
        let mut composed = nfc(&entry.name).into_owned();
        while entry.real.is_some() && taken.contains(&composed) {
            composed.insert(0, char::REPLACEMENT_CHARACTER);
        }
        if taken.insert(composed.clone()) {
            entry.real = Some(entry.real_name());
            entry.name = composed;
        }
    }
}

impl Listing {
    pub fn walk(root: &Root, start: &str, ignores: &Ignores) -> Self {
        let mut level = vec![Folder {
            name: start.to_owned(),
            real: root.base.join(start),
            is_respelled: false,
            is_ignored: false,
            rules: ignores.in_force(root, start),
        }];
        let mut listing = Self::default();
        let mut files = Vec::new();
        while !level.is_empty() {
            let folders = std::mem::take(&mut level).into_par_iter().with_max_len(4);
            let listed: Vec<Contents> = folders
                .map(|folder| folder.list(root, start, ignores))
                .collect();
            for contents in listed {
                files.extend(contents.files);
                level.extend(contents.to_enter);
                listing.absorb(contents.others);
            }
        }
        listing.files = Arc::new(FileList::new(files));
        listing
    }

    fn absorb(&mut self, other: Self) {
        self.folders.extend(other.folders);
        self.closed.extend(other.closed);
        self.symlinks.extend(other.symlinks);
        self.repositories.extend(other.repositories);
        self.hidden_markers.extend(other.hidden_markers);
        self.ignore_files.extend(other.ignore_files);
        self.unreadable.extend(other.unreadable);
        self.respelled.extend(other.respelled);
    }
}

impl Folder {
    fn entries(&self, root: &Root) -> std::io::Result<Vec<Named>> {
        let listed = root.storage.list(&self.real)?;
        let mut entries: Vec<Named> = listed
            .map(|entry| entry.map(Named::of))
            .collect::<std::io::Result<_>>()?;
        compose_names(&mut entries);
        Ok(entries)
    }

    fn list(mut self, root: &Root, start: &str, ignores: &Ignores) -> Contents {
        let mut contents = Contents::default();
        let entries = match self.entries(root) {
            Ok(entries) => entries,
            Err(error) => {
                contents.others.unreadable.push(UnreadableFolder {
                    folder: self.name,
                    cause: error.kind().to_string(),
                });
                return contents;
            }
        };
        let is_start = self.name == start;
        for entry in entries.iter().filter(|entry| entry.name.starts_with('.')) {
            if entry.name == ignores::FILE_NAME && !is_start {
                let file = self.real.join(ignores::FILE_NAME);
                self.rules = self.rules.with(root, &self.name, &file);
                contents
                    .others
                    .ignore_files
                    .push(path::child(&self.name, &entry.name));
            } else if entry.name == ".git" && !is_start {
                contents.others.repositories.push(self.name.clone());
            } else if site::hidden_marker_folders().contains(&entry.name.as_str()) {
                let marker = path::child(&self.name, &entry.name);
                contents.others.hidden_markers.push(marker);
            }
        }
        for entry in &entries {
            self.add(root, ignores, entry, &mut contents);
        }
        contents.others.folders.insert(self.name);
        contents
    }

    fn add(&self, root: &Root, ignores: &Ignores, entry: &Named, contents: &mut Contents) {
        let name = path::child(&self.name, &entry.name);
        let is_ignored = self.is_ignored || self.rules.ignores(&name, entry.kind);
        // We never look into these, so git need not be asked about them.
        let is_closed = entry.kind == Kind::Folder && is_skipped_folder(&entry.name);
        if is_ignored && (is_closed || !ignores.tracked.has(root, &name))
            || ignores.tracked.is_symlink_as_file(root, &name)
        {
            return;
        }
        let real = || self.real.join(entry.real_name());
        let is_respelled = self.is_respelled || entry.real.is_some();
        if is_respelled {
            contents.others.respelled.insert(name.clone(), real());
        }
        let mut kind = entry.kind;
        if kind == Kind::Symlink
            && let Ok(target) = root.storage.status(&real())
            && target.kind != Kind::Symlink
        {
            kind = target.kind;
            contents.others.symlinks.insert(name.clone());
        }

        if kind == Kind::File {
            contents.files.push(name);
        } else if entry.kind == Kind::Folder && !is_skipped_folder(&entry.name) {
            contents.to_enter.push(Folder {
                name,
                real: real(),
                is_respelled,
                is_ignored,
                rules: self.rules.clone(),
            });
        } else if kind == Kind::Folder {
            contents.others.closed.insert(name);
        }
    }
}
