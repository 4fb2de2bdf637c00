//! The names of a repository's files, and small ids for them.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

/// A file's position in one `FileList`. It means nothing in another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileId(u32);

impl FileId {
    pub fn at(position: usize) -> Self {
        Self(position as u32)
    }

    pub fn position(self) -> usize {
        self.0 as usize
    }
}

/// The files that the walk found, sorted, each with its `FileId`.
#[derive(Default)]
pub struct FileList {
    /// Sorted.
    names: Vec<String>,
    /// Hashed by name. A map would hold each name again: 7 MB at 100,000 files.
    ids: HashTable<FileId>,
}

impl FileList {
    pub fn new(mut names: Vec<String>) -> Self {
        names.par_sort_unstable();
        let mut ids = HashTable::with_capacity(names.len());
        let hash = |id: &FileId| FxBuildHasher.hash_one(&names[id.position()]);
        for id in (0..).map(FileId).take(names.len()) {
            ids.insert_unique(hash(&id), id, hash);
        }
        Self { names, ids }
    }

    pub fn id(&self, name: &str) -> Option<FileId> {
        let has_name = |id: &FileId| self.names[id.position()] == name;
        let hash = FxBuildHasher.hash_one(name);
        self.ids.find(hash, has_name).copied()
    }

    pub fn all(&self) -> &[String] {
        &self.names
    }

    /// The files at any depth inside a folder.
    pub fn under(&self, folder: &str) -> &[String] {
        if folder.is_empty() {
            return &self.names;
        }
        let prefix = format!("{folder}/");
        let rest = &self.names[self.names.partition_point(|file| *file < prefix)..];
        &rest[..rest.partition_point(|file| file.starts_with(&prefix))]
    }
}
