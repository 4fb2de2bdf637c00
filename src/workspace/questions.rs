//! What was asked about the files beyond their listing, failed look-ups included.
//!
//! A link's verdict follows from the listing, the pages' records and these answers. While they all
//! hold, the link need not be followed again.

use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::Tree;
use crate::site::Files;
use crate::text::secret;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Kind {
    Read,
    IsFile,
    IsFolder,
    List,
    WhyAbsent,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Question {
    kind: Kind,
    path: Box<str>,
}

#[derive(Default)]
pub(super) struct Log(Mutex<FxHashMap<Question, u64>>);

/// The questions, each with a hash of its answer.
#[derive(Serialize, Deserialize)]
pub struct Answers(Vec<(Question, u64)>);

impl Log {
    fn entries(&self) -> MutexGuard<'_, FxHashMap<Question, u64>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn note<T: Hash>(&self, kind: Kind, path: &str, answer: T) -> T {
        let hash = FxBuildHasher.hash_one(&answer);
        self.entries().insert(
            Question {
                kind,
                path: path.into(),
            },
            hash,
        );
        answer
    }

    pub fn clear(&self) {
        self.entries().clear();
    }

    pub fn answers(&self) -> Answers {
        Answers(
            self.entries()
                .iter()
                .map(|(question, hash)| (question.clone(), *hash))
                .collect(),
        )
    }
}

impl Answers {
    /// Asks each again, so the tree's own log then has them too.
    pub fn hold_in(&self, tree: &Tree) -> bool {
        self.0.par_iter().all(|(Question { kind, path }, hash)| {
            *hash
                == match kind {
                    Kind::Read => FxBuildHasher.hash_one(tree.read(path)),
                    Kind::IsFile => FxBuildHasher.hash_one(tree.is_file(path)),
                    Kind::IsFolder => FxBuildHasher.hash_one(tree.is_folder(path)),
                    Kind::List => FxBuildHasher.hash_one(tree.list(path)),
                    Kind::WhyAbsent => FxBuildHasher.hash_one(tree.why_absent(path)),
                }
        })
    }

    pub fn hold_a_secret(&self) -> bool {
        self.0
            .iter()
            .any(|(question, _)| !secret::find(&question.path).is_empty())
    }
}

impl Tree {
    pub fn answers(&self) -> Answers {
        self.log.answers()
    }

    /// Of all that the listing says.
    pub fn listing_hash(&self) -> u64 {
        let listing = &self.listing;
        let sum = |names: &FxHashSet<String>| {
            names
                .iter()
                .map(|name| FxBuildHasher.hash_one(name))
                .fold(0, u64::wrapping_add)
        };
        FxBuildHasher.hash_one((
            listing.files.all(),
            [&listing.folders, &listing.closed, &listing.symlinks].map(sum),
        ))
    }
}
