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
use serde::{Deserialize, Serialize};

use super::disk::Disk;
use super::stamp::Stamp;
use super::storage::{Entries, Entry, Status, Storage};
use crate::text::secret;

#[derive(Default)]
pub struct Watched {
    observations: Mutex<Observations>,
    /// Some answer could change without a trace.
    is_unsure: AtomicBool,
}

/// A question may be there twice. If its answer changed meanwhile, one of the two can no longer hold.
#[derive(Default, Serialize, Deserialize)]
pub struct Observations {
    /// Those of all the questions, end to end.
    paths: String,
    questions: Vec<Question>,
}

#[derive(Serialize, Deserialize)]
struct Question {
    kind: QuestionKind,
    /// In `Observations::paths`.
    path_end: u32,
    /// A hash.
    answer: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum QuestionKind {
    /// Asked again in full, since some file systems keep no times for folders.
    Listing,
    Status,
    Stamp,
}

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
    fn observations(&self) -> MutexGuard<'_, Observations> {
        let observations = self.observations.lock();
        observations.unwrap_or_else(PoisonError::into_inner)
    }

    fn note(&self, kind: QuestionKind, path: &Path, answer: impl FnOnce() -> u64) {
        if self.is_unsure.load(Relaxed) {
            return;
        }
        let Some(path) = path.to_str() else {
            return self.is_unsure.store(true, Relaxed);
        };
        let answer = answer();
        let mut observations = self.observations();
        observations.paths.push_str(path);
        let path_end = observations.paths.len() as u32;
        observations.questions.push(Question {
            kind,
            path_end,
            answer,
        });
    }

    fn note_stamp(&self, file: &Path, stamp: Option<Stamp>) {
        match stamp {
            Some(_) => self.note(QuestionKind::Stamp, file, || hash_of(stamp)),
            None => self.is_unsure.store(true, Relaxed),
        }
    }

    /// `None` if they could not show every change, or would hold a secret.
    pub fn take_observations(&self) -> Option<Observations> {
        if self.is_unsure.load(Relaxed) {
            return None;
        }
        let observations = std::mem::take(&mut *self.observations());
        let holds_secret = |(path, _): (&str, _)| !secret::find(path).is_empty();
        (!observations.all().any(holds_secret)).then_some(observations)
    }
}

impl Storage for Watched {
    fn list(&self, folder: &Path) -> io::Result<Entries<'_>> {
        let entries = entries_of(folder);
        self.note(QuestionKind::Listing, folder, || hash_of_listing(&entries));
        Ok(Box::new(entries?.into_iter().map(Ok)))
    }

    fn status(&self, path: &Path) -> io::Result<Status> {
        let status = Disk.status(path);
        self.note(QuestionKind::Status, path, || hash_of_status(&status));
        status
    }

    fn stamp(&self, file: &Path) -> Option<Stamp> {
        let stamp = Disk.stamp(file);
        self.note_stamp(file, stamp);
        stamp
    }

    fn read(&self, file: &Path, most: u64, buffer: &mut Vec<u8>) -> io::Result<Option<Stamp>> {
        let outcome = Disk.read(file, most, buffer);
        match &outcome {
            Ok(stamp) => self.note_stamp(file, *stamp),
            // That a file is absent is an answer like any other.
            Err(_) if self.status(file).is_err() => {}
            Err(_) => self.is_unsure.store(true, Relaxed),
        }
        outcome
    }
}

impl Observations {
    fn all(&self) -> impl ParallelIterator<Item = (&str, &Question)> {
        let questions = self.questions.par_iter().enumerate();
        questions.map(|(number, question)| {
            let start = number
                .checked_sub(1)
                .map_or(0, |it| self.questions[it].path_end);
            (
                &self.paths[start as usize..question.path_end as usize],
                question,
            )
        })
    }

    pub fn still_hold(&self) -> bool {
        self.all().all(|(path, question)| {
            let path = Path::new(path);
            question.answer
                == match question.kind {
                    QuestionKind::Listing => hash_of_listing(&entries_of(path)),
                    QuestionKind::Status => hash_of_status(&Disk.status(path)),
                    QuestionKind::Stamp => hash_of(Disk.stamp(path)),
                }
        })
    }
}
