//! One move or one write of a change: whether it has been taken, taking it, and the step that undoes it.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{FileChange, Moves};
use crate::text::{Edit, apply, fingerprint};
use crate::workspace::{self, WriteError};

/// Paths are canonical.
#[derive(Serialize, Deserialize)]
pub enum Step {
    Move { from: PathBuf, to: PathBuf },
    Write(Write),
}

#[derive(Serialize, Deserialize)]
pub struct Write {
    /// As it is named before the moves.
    file: PathBuf,
    /// The fingerprint of its text before, or `None` if there is no such file.
    old: Option<u64>,
    /// The same, afterwards.
    new: Option<u64>,
    edits: Vec<Edit>,
}

/// What the disk shows of a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Pending,
    Taken,
    /// The files are neither as the step found them nor as it leaves them.
    Disturbed,
}

impl Step {
    /// `file` is where the change's file really is.
    pub fn write(file: PathBuf, change: &FileChange) -> Self {
        Self::Write(Write {
            file,
            old: change.old.as_deref().map(fingerprint),
            new: Some(fingerprint(&change.new_text())),
            edits: change.edits.clone(),
        })
    }

    pub fn remove(file: PathBuf, text: &str) -> Self {
        Self::Write(Write {
            file,
            old: Some(fingerprint(text)),
            new: None,
            edits: Vec::new(),
        })
    }

    /// What to name in a message about it.
    pub fn path(&self) -> &Path {
        match self {
            Self::Move { from, .. } => from,
            Self::Write(write) => &write.file,
        }
    }

    /// `made` has the moves that have been made so far.
    pub fn progress(&self, made: &Moves) -> Progress {
        match self {
            Self::Move { from, to } => match (is_listed(from), is_listed(to)) {
                (true, false) => Progress::Pending,
                (false, true) => Progress::Taken,
                _ => Progress::Disturbed,
            },
            Self::Write(write) => match text_of(&made.after(&write.file)) {
                Ok(text) if text.as_deref().map(fingerprint) == write.new => Progress::Taken,
                Ok(text) if text.as_deref().map(fingerprint) == write.old => Progress::Pending,
                _ => Progress::Disturbed,
            },
        }
    }

    /// Fails if the step could not be taken now, and changes nothing.
    pub fn check(&self) -> Result<(), WriteError> {
        match self {
            Self::Move { from, to } => {
                workspace::check_place(from)?;
                workspace::check_place(to)?;
            }
            Self::Write(write) if write.old.is_none() => workspace::check_place(&write.file)?,
            Self::Write(write) => workspace::check_replaceable(&write.file)?,
        }
        if self.progress(&Moves::default()) == Progress::Disturbed {
            return Err(WriteError::ChangedMeanwhile);
        }
        Ok(())
    }

    /// Returns the step that undoes it. `moves` must all have been made before a write.
    pub fn take(&self, moves: &Moves) -> Result<Self, WriteError> {
        match self {
            Self::Move { from, to } => {
                if self.progress(moves) != Progress::Pending {
                    return Err(WriteError::ChangedMeanwhile);
                }
                fs::create_dir_all(to.parent().unwrap_or(to))?;
                fs::rename(from, to)?;
                if !is_listed(to) && is_listed(from) {
                    // Some disks that ignore letter case do nothing when only that changes.
                    let between = to.with_added_extension("kbcheck");
                    fs::rename(from, &between)?;
                    fs::rename(between, to)?;
                }
                Ok(Self::Move {
                    from: to.clone(),
                    to: from.clone(),
                })
            }
            Self::Write(write) => write.take(&moves.after(&write.file)).map(Self::Write),
        }
    }
}

impl Write {
    fn take(&self, file: &Path) -> Result<Self, WriteError> {
        let found = text_of(file)?;
        let old = found.as_deref().unwrap_or_default();
        let fits = |edit: &Edit| old.get(edit.span.clone()).is_some();
        if found.as_deref().map(fingerprint) != self.old || !self.edits.iter().all(fits) {
            return Err(WriteError::ChangedMeanwhile);
        }
        let new = if self.new.is_some() {
            apply(old, &self.edits)
        } else {
            String::new()
        };
        if self.new.is_none() {
            fs::remove_file(file)?;
        } else if self.old.is_none() {
            workspace::create(file, &new)?;
        } else {
            workspace::replace(file, old, &new)?;
        }
        Ok(Self {
            file: self.file.clone(),
            old: self.new,
            new: self.old,
            edits: vec![Edit {
                span: 0..new.len(),
                text: old.to_owned(),
            }],
        })
    }
}

/// `None` if there is no such file.
fn text_of(file: &Path) -> io::Result<Option<String>> {
    match workspace::read_bytes(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => String::from_utf8(bytes?)
            .map(Some)
            .map_err(io::Error::other),
    }
}

/// By its exact name, also where the disk ignores letter case.
fn is_listed(path: &Path) -> bool {
    if path.symlink_metadata().is_err() {
        return false;
    }
    let entries = fs::read_dir(path.parent().unwrap_or(path));
    let mut entries = entries.into_iter().flatten().flatten();
    entries.any(|entry| Some(entry.file_name().as_os_str()) == path.file_name())
}
