//! Other files laid over a storage: unsaved text, planned changes, or an earlier revision.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::stamp::Stamp;
use super::storage::{Entries, Entry, Kind, Status, Storage};

/// Another storage, with some files replaced or removed.
#[derive(Clone)]
pub struct Overlay {
    under: Arc<dyn Storage>,
    /// `None` removes a file. A folder goes with its last file, and comes with its first.
    files: BTreeMap<PathBuf, Option<Arc<[u8]>>>,
    /// Where each symlink that only this version has leads. None lies behind another.
    symlinks: BTreeMap<PathBuf, PathBuf>,
}

impl Overlay {
    pub fn over(under: Arc<dyn Storage>) -> Self {
        Self {
            under,
            files: BTreeMap::new(),
            symlinks: BTreeMap::new(),
        }
    }

    /// Gives a file this content, or removes it.
    pub fn set(&mut self, file: PathBuf, content: Option<&[u8]>) {
        self.files.insert(file, content.map(Arc::from));
    }

    /// Puts a symlink to an absolute path in place of whatever is there.
    pub fn set_symlink(&mut self, file: PathBuf, target: PathBuf) {
        let is_tangled = |(other, its_target): (&PathBuf, &PathBuf)| {
            target.starts_with(other) || its_target.starts_with(&file)
        };
        if !target.starts_with(&file) && !self.symlinks.iter().any(is_tangled) {
            self.files.insert(file.clone(), None);
            self.symlinks.insert(file, target);
        }
    }

    /// Where a path at or behind one of those symlinks leads.
    fn followed(&self, path: &Path) -> Option<PathBuf> {
        if self.symlinks.is_empty() {
            return None;
        }
        path.ancestors().find_map(|above| {
            let mut target = self.symlinks.get(above)?.clone();
            target.extend(path.strip_prefix(above).ok()?);
            Some(target)
        })
    }

    /// The files that may differ from those underneath.
    pub fn changed(&self) -> Vec<PathBuf> {
        self.files.keys().cloned().collect()
    }

    /// The changed files at any depth inside a folder, by their paths from it.
    fn changed_in<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        let after = self
            .files
            .range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        after.map_while(move |(file, _)| file.strip_prefix(folder).ok())
    }

    pub fn has_folder(&self, folder: &Path) -> bool {
        <dyn Storage>::is(self, Kind::Folder, folder)
    }

    fn holds_anything(&self, folder: &Path) -> bool {
        self.list(folder)
            .is_ok_and(|mut entries| entries.next().is_some())
    }
}

impl Storage for Overlay {
    fn list(&self, folder: &Path) -> io::Result<Entries<'_>> {
        if let Some(target) = self.followed(folder) {
            return self.list(&target);
        }
        let changed = self.changed_in(folder);
        let mut names: Vec<OsString> = changed
            .filter_map(|inside| Some(inside.iter().next()?.to_owned()))
            .collect();
        names.dedup();
        if names.is_empty() {
            return self.under.list(folder);
        }

        let mut entries = Vec::new();
        for entry in self.under.list(folder).into_iter().flatten() {
            let entry = entry?;
            if names.binary_search(&entry.name).is_err() {
                entries.push(entry);
            }
        }
        for name in names {
            if let Ok(Status {
                kind, is_symlink, ..
            }) = self.status(&folder.join(&name))
            {
                let kind = if is_symlink { Kind::Symlink } else { kind };
                entries.push(Entry { name, kind });
            }
        }
        Ok(Box::new(entries.into_iter().map(Ok)))
    }

    fn status(&self, path: &Path) -> io::Result<Status> {
        if let Some(target) = self.followed(path) {
            let is_symlink = self.symlinks.contains_key(path);
            return Ok(Status {
                is_symlink,
                ..self.status(&target)?
            });
        }
        let status = |kind, size| Status {
            kind,
            is_symlink: false,
            size,
        };
        let own = self.files.get(path);
        if let Some(Some(content)) = own {
            return Ok(status(Kind::File, content.len() as u64));
        }
        let has_changes_inside = self.changed_in(path).next().is_some();
        if has_changes_inside && self.holds_anything(path) {
            Ok(status(Kind::Folder, 0))
        } else if has_changes_inside || own.is_some() {
            Err(ErrorKind::NotFound.into())
        } else {
            self.under.status(path)
        }
    }

    fn stamp(&self, file: &Path) -> Option<Stamp> {
        if self.files.contains_key(file) || self.followed(file).is_some() {
            return None;
        }
        self.under.stamp(file)
    }

    fn read(&self, file: &Path, most: u64, buffer: &mut Vec<u8>) -> io::Result<Option<Stamp>> {
        if let Some(target) = self.followed(file) {
            return self.read(&target, most, buffer).map(|_| None);
        }
        match self.files.get(file) {
            None => self.under.read(file, most, buffer),
            Some(None) => Err(ErrorKind::NotFound.into()),
            Some(Some(content)) => {
                buffer.extend_from_slice(&content[..content.len().min(most as usize)]);
                Ok(None)
            }
        }
    }
}
