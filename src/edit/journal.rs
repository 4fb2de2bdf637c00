//! The steps of a change, stored before the first is taken so that an interrupted change can be finished.
//!
//! The journal lies in the project's scratch folder, where git can neither show nor deliver it. It
//! names the project's place, so a copy of the project does not obey it either.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::Moves;
use super::step::{Progress, Step};
use crate::workspace::{Root, Scratch};

/// The steps of a change that is being written, from which an interrupted one is finished.
#[derive(Serialize, Deserialize)]
pub struct Journal {
    project: PathBuf,
    /// Moves come before writes.
    pub steps: Vec<Step>,
}

/// The name under which a project is locked, and its journal kept. Nested KBs share it.
pub fn lock_name(project: &Path) -> PathBuf {
    project.join("the whole project")
}

fn file_of(project: &Path) -> PathBuf {
    Scratch::record_for(&lock_name(project))
}

/// Whether a change to this project is partly made, and can be finished.
pub fn is_unfinished(root: &Root) -> bool {
    Journal::read(&root.base).is_some_and(|journal| journal.stopped_at().is_some())
}

impl Journal {
    pub fn new(project: &Path, steps: Vec<Step>) -> Self {
        Self {
            project: project.to_owned(),
            steps,
        }
    }

    /// `None` unless one was written in this very place.
    pub fn read(project: &Path) -> Option<Self> {
        let journal: Self = serde_json::from_slice(&fs::read(file_of(project)).ok()?).ok()?;
        (journal.project == project).then_some(journal)
    }

    pub fn store(&self, lock: &Scratch) -> io::Result<()> {
        lock.keep_record(&serde_json::to_string(self)?)
    }

    /// One that cannot be removed does no harm, since `stopped_at` finds nothing left to do in it.
    pub fn remove(project: &Path) {
        let _ = fs::remove_file(file_of(project));
    }

    /// The moves among the first `count` steps.
    pub fn moves(&self, count: usize) -> Moves {
        let mut moves = Moves::default();
        for step in &self.steps[..count] {
            if let Step::Move { from, to } = step {
                moves.add(from.clone(), to.clone());
            }
        }
        moves
    }

    /// What the disk shows of each step.
    pub fn progress(&self) -> Vec<Progress> {
        let mut made = Moves::default();
        let mut progress = Vec::new();
        for step in &self.steps {
            let own = step.progress(&made);
            if let (Step::Move { from, to }, Progress::Taken) = (step, own) {
                made.add(from.clone(), to.clone());
            }
            progress.push(own);
        }
        progress
    }

    /// The first step to take, if the files are just as a run that stopped half way left them.
    pub fn stopped_at(&self) -> Option<usize> {
        let progress = self.progress();
        let next = progress.iter().position(|it| *it != Progress::Taken)?;
        let is_rest_pending = progress[next..].iter().all(|it| *it == Progress::Pending);
        (next > 0 && is_rest_pending).then_some(next)
    }
}
