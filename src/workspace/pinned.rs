//! A storage in which each file has one text.
//!
//! A plan reads a page once to find its links, and again to edit them. If someone saves the page in
//! between, the offsets of the one text would be applied to the other. Here the second read fails.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::{Entries, Root, Stamp, Status, Storage};
use crate::limits;

struct Pinned {
    under: Arc<dyn Storage>,
    /// Of each file that was read whole.
    hashes: Mutex<FxHashMap<PathBuf, u64>>,
}

impl Root {
    /// The same KB, for planning edits: a file cannot be read again once it has changed.
    pub fn pinned(&self) -> Self {
        self.with_files_of(Arc::new(Pinned {
            under: self.storage.clone(),
            hashes: Mutex::default(),
        }))
    }
}

impl Storage for Pinned {
    fn list(&self, folder: &Path) -> io::Result<Entries<'_>> {
        self.under.list(folder)
    }

    fn status(&self, path: &Path) -> io::Result<Status> {
        self.under.status(path)
    }

    fn stamp(&self, file: &Path) -> Option<Stamp> {
        self.under.stamp(file)
    }

    fn read(&self, file: &Path, most: u64, buffer: &mut Vec<u8>) -> io::Result<Option<Stamp>> {
        let start = buffer.len();
        let stamp = self.under.read(file, most, buffer)?;
        if most < limits::FILE_BYTES as u64 {
            return Ok(stamp);
        }
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(&buffer[start..]);
        let mut hashes = self.hashes.lock().unwrap_or_else(PoisonError::into_inner);
        if *hashes.entry(file.to_owned()).or_insert(hash) != hash {
            return Err(io::Error::other(
                "it changed after kbcheck had read it, so run the command again",
            ));
        }
        Ok(stamp)
    }
}
