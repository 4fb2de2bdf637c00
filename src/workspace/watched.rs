//! The disk, with a note of every question about it and its answer.
//!
//! Whatever was worked out from these files alone still holds while each question has the same answer.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::disk::Disk;
use super::stamp::Stamp;
use super::storage::{Entries, Entry, Status, Storage};
use crate::text::secret;

#[derive(Default)]
pub struct Watched {
    answers: Mutex<FxHashMap<Question, u64>>,
    /// Some answer could change without a trace, or changed meanwhile.
    is_unsure: AtomicBool,
}

#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Question {
    kind: QuestionKind,
    path: Box<str>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum QuestionKind {
    /// Asked again in full, since some file systems keep no times for folders.
    Listing,
    Status,
    Stamp,
}

/// The questions, each with a hash of its answer.
#[derive(Serialize, Deserialize)]
pub struct Observations(Vec<(Question, u64)>);

fn entries_of(folder: &Path) -> io::Result<Vec<Entry>> {
    Disk.list(folder)?.collect()
}

/// A sum, since entries come in any order.
fn hash_of_listing(entries: &io::Result<Vec<Entry>>) -> u64 {
    match entries {
        Ok(entries) => entries.iter().map(hash_of).fold(0, u64::wrapping_add),
        Err(error) => hash_of(error.kind()),
    }
}

fn hash_of_status(status: &io::Result<Status>) -> u64 {
    hash_of(status.as_ref().map_err(io::Error::kind))
}

fn hash_of(answer: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(answer)
}

impl Watched {
    fn answers(&self) -> MutexGuard<'_, FxHashMap<Question, u64>> {
        self.answers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn note(&self, kind: QuestionKind, path: &Path, answer: u64) {
        let Some(path) = path.to_str().filter(|_| !self.is_unsure.load(Relaxed)) else {
            return self.is_unsure.store(true, Relaxed);
        };
        let path = path.into();
        let earlier = self.answers().insert(Question { kind, path }, answer);
        if earlier.is_some_and(|earlier| earlier != answer) {
            self.is_unsure.store(true, Relaxed);
        }
    }

    /// `None` if they could not show every change, or would hold a secret.
    pub fn take_observations(&self) -> Option<Observations> {
        if self.is_unsure.load(Relaxed) {
            return None;
        }
        let answers = Vec::from_iter(std::mem::take(&mut *self.answers()));
        let holds_secret =
            |(question, _): &(Question, u64)| !secret::find(&question.path).is_empty();
        (!answers.par_iter().any(holds_secret)).then_some(Observations(answers))
    }
}

impl Storage for Watched {
    fn list(&self, folder: &Path) -> io::Result<Entries<'_>> {
        let entries = entries_of(folder);
        self.note(QuestionKind::Listing, folder, hash_of_listing(&entries));
        Ok(Box::new(entries?.into_iter().map(Ok)))
    }

    fn status(&self, path: &Path) -> io::Result<Status> {
        let status = Disk.status(path);
        self.note(QuestionKind::Status, path, hash_of_status(&status));
        status
    }

    fn stamp(&self, file: &Path) -> Option<Stamp> {
        let stamp = Disk.stamp(file);
        self.is_unsure.fetch_or(stamp.is_none(), Relaxed);
        self.note(QuestionKind::Stamp, file, hash_of(stamp));
        stamp
    }

    fn read(&self, file: &Path, most: u64, buffer: &mut Vec<u8>) -> io::Result<()> {
        match Disk.stamp(file) {
            Some(stamp) => self.note(QuestionKind::Stamp, file, hash_of(Some(stamp))),
            // That a file is absent is an answer like any other.
            None => {
                self.status(file)?;
                self.is_unsure.store(true, Relaxed);
            }
        }
        let outcome = Disk.read(file, most, buffer);
        self.is_unsure.fetch_or(outcome.is_err(), Relaxed);
        outcome
    }
}

impl Observations {
    pub fn still_hold(&self) -> bool {
        self.0.par_iter().all(|(question, answer)| {
            let path = Path::new(&*question.path);
            *answer
                == match question.kind {
                    QuestionKind::Listing => hash_of_listing(&entries_of(path)),
                    QuestionKind::Status => hash_of_status(&Disk.status(path)),
                    QuestionKind::Stamp => hash_of(Disk.stamp(path)),
                }
        })
    }
}
