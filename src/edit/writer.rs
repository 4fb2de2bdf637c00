//! The one way in which commands and hooks write to a project.
//!
//! A command locks the project before it plans, and keeps the lock to its end. A change is made whole
//! or not at all: all that can refuse is asked before the first write, a step that fails even so
//! undoes those before it, and the journal lets a later run finish after a kill.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::journal::{Journal, lock_name};
use super::step::{Progress, Step};
use super::{ChangeSet, FileChange};
use crate::error::{Error, Result};
use crate::workspace::{self, Root, Scratch, WriteError};

/// Holds a project's lock until it is dropped.
pub struct Writer {
    project: PathBuf,
    /// A project whose top folder is closed to us has no lock. Single files below can still be
    /// written, since each has a lock of its own.
    lock: io::Result<Scratch>,
}

/// What became of the journal of an earlier run.
#[derive(Debug, PartialEq, Eq)]
pub enum Resumed {
    NothingToDo,
    Finished,
    /// Its files have changed since, so the rest of it was dropped.
    GivenUp,
}

impl Writer {
    /// Fails if another kbcheck holds the project for longer than `patience`.
    pub fn lock(root: &Root, patience: Duration) -> Result<Self> {
        match Scratch::lock(&lock_name(&root.base), patience) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Err(Error::new(
                "another kbcheck process is still writing to this project",
            )),
            lock => Ok(Self {
                project: root.base.clone(),
                lock,
            }),
        }
    }

    /// Writes a change that stands by itself.
    pub fn write_file(&self, change: &FileChange) -> std::result::Result<(), WriteError> {
        let file = self.inside(&change.file)?;
        match &change.old {
            Some(old) => workspace::replace(&file, old, &change.new_text()),
            None => workspace::create(&file, &change.new_text()),
        }
    }

    /// Makes all the changes, or none.
    pub fn write(&self, changes: &ChangeSet) -> Result<()> {
        let mut steps = Vec::new();
        for (from, to) in changes.moves.iter() {
            let folder = to.parent().unwrap_or(to);
            self.inside(folder)
                .map_err(|cause| self.refusal(to, cause))?;
            steps.push(Step::Move {
                from: from.clone(),
                to: to.clone(),
            });
        }
        for change in &changes.files {
            let file = self
                .inside(&change.file)
                .map_err(|cause| self.refusal(&change.file, cause))?;
            if change.old.as_ref() != Some(&change.new_text()) {
                steps.push(Step::write(file, change));
            }
        }
        for (file, text) in &changes.removals {
            let real = self
                .inside(file)
                .map_err(|cause| self.refusal(file, cause))?;
            steps.push(Step::remove(real, text));
        }
        if steps.is_empty() {
            return Ok(());
        }
        for step in &steps {
            step.check()
                .map_err(|cause| self.refusal(step.path(), cause))?;
        }

        let journal = Journal::new(&self.project, steps);
        let lock = self
            .lock
            .as_ref()
            .map_err(|cause| self.refusal(&self.project, cause))?;
        journal
            .store(lock)
            .map_err(|cause| self.refusal(&self.project, cause))?;
        let new_folders = absent_folders(changes);
        let outcome = self.take_steps(&journal, 0);
        if outcome.is_err() {
            for folder in new_folders {
                let _ = fs::remove_dir(folder);
            }
        }
        outcome
    }

    /// Finishes a change that was interrupted, if its files are as it left them.
    pub fn resume(&self) -> Result<Resumed> {
        let mut resumed = Resumed::NothingToDo;
        if let Some(journal) = Journal::read(&self.project) {
            if let Some(next) = journal.stopped_at() {
                return self.take_steps(&journal, next).map(|()| Resumed::Finished);
            } else if journal.progress().contains(&Progress::Disturbed) {
                resumed = Resumed::GivenUp;
            }
        }
        Journal::remove(&self.project);
        Ok(resumed)
    }

    fn take_steps(&self, journal: &Journal, first: usize) -> Result<()> {
        let moves = journal.moves(journal.steps.len());
        let mut undoing: Vec<Step> = Vec::new();
        for step in &journal.steps[first..] {
            match step.take(&moves) {
                Ok(undo) => undoing.push(undo),
                Err(cause) => {
                    let is_undone = undoing.iter().rev().all(|undo| undo.take(&moves).is_ok());
                    if is_undone && first == 0 {
                        Journal::remove(&self.project);
                        return Err(self.refusal(step.path(), cause));
                    }
                    let advice = format!(
                        "{cause}; the change is only partly made, and no page is lost. \
                         Remove the cause, then run `kbcheck check --fix` to finish it"
                    );
                    return Err(Error::at(self.name(step.path()), advice));
                }
            }
        }
        Journal::remove(&self.project);
        Ok(())
    }

    /// Where a path really leads, if that is in the project.
    fn inside(&self, path: &Path) -> io::Result<PathBuf> {
        let real = workspace::absolute(path);
        if !real.starts_with(&self.project) {
            Err(io::Error::other("a symlink takes it out of this project"))
        } else if real.ancestors().any(Path::is_symlink) {
            Err(io::Error::other(
                "it lies behind a symlink that leads nowhere",
            ))
        } else {
            Ok(real)
        }
    }

    fn name(&self, path: &Path) -> String {
        match workspace::shown(path, &self.project) {
            name if name.is_empty() => path.display().to_string(),
            name => name,
        }
    }

    fn refusal(&self, path: &Path, cause: impl std::fmt::Display) -> Error {
        Error::at(self.name(path), format!("{cause}; nothing was changed"))
    }
}

/// The folders that a change will create, each before the one that holds it.
fn absent_folders(changes: &ChangeSet) -> Vec<&Path> {
    let destinations = changes.moves.iter().map(|(_, to)| to);
    let new_files = changes.files.iter().filter(|change| change.old.is_none());
    let mut folders = Vec::new();
    for path in destinations.chain(new_files.map(|change| &change.file)) {
        folders.extend(
            path.ancestors()
                .skip(1)
                .take_while(|folder| !folder.exists()),
        );
    }
    folders.sort_unstable_by(|one, other| other.cmp(one));
    folders
}
