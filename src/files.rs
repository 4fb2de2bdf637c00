//! The names of a repository's files, and small ids for them.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// A file's position in one `FileList`. It means nothing in another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileId(u32);

impl FileId {
    pub fn position(self) -> usize {
        self.0 as usize
    }
}

#[derive(Default)]
pub struct FileList {
    /// Sorted.
    names: Vec<String>,
    ids: FxHashMap<Box<str>, FileId>,
}

impl FileList {
    pub fn new(mut names: Vec<String>) -> Self {
        names.par_sort_unstable();
        let keys = names.iter().map(|name| name.as_str().into());
        Self {
            ids: keys.zip((0..).map(FileId)).collect(),
            names,
        }
    }

    pub fn id(&self, name: &str) -> Option<FileId> {
        self.ids.get(name).copied()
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
