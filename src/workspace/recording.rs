//! Hashes all that is asked about the files, with the answers.
//!
//! Sites are made from those answers alone. So if the hash is as it was, so are the sites, and no
//! generator has to list the files that it depends on.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::site::Files;

pub struct RecordingFiles<'a> {
    files: &'a dyn Files,
    /// A sum, so that the order of the questions does not matter.
    hash: AtomicU64,
}

impl<'a> RecordingFiles<'a> {
    pub fn of(files: &'a dyn Files) -> Self {
        Self {
            files,
            hash: AtomicU64::new(0),
        }
    }

    pub fn note<T: Hash>(&self, question: &str, subject: &str, answer: T) -> T {
        let mut hasher = DefaultHasher::new();
        (question, subject, &answer).hash(&mut hasher);
        self.hash.fetch_add(hasher.finish(), Relaxed);
        answer
    }

    pub fn fingerprint(&self) -> u64 {
        self.hash.load(Relaxed)
    }
}

impl Files for RecordingFiles<'_> {
    fn read(&self, path: &str) -> Option<String> {
        self.note("read", path, self.files.read(path))
    }

    fn is_file(&self, path: &str) -> bool {
        self.note("is_file", path, self.files.is_file(path))
    }

    fn is_folder(&self, path: &str) -> bool {
        self.note("is_folder", path, self.files.is_folder(path))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.note("list", folder, self.files.list(folder))
    }

    fn under(&self, folder: &str) -> &[String] {
        self.note("under", folder, self.files.under(folder))
    }

    fn why_absent(&self, path: &str) -> Option<String> {
        self.note("why absent", path, self.files.why_absent(path))
    }
}
