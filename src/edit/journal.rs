//! Writes a change set so that an interrupted one can be finished.
//!
//! The whole plan is stored before the first file is touched, and each step can be repeated. Every
//! file is whole at all times, under its old name or its new one.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::change::ChangeSet;
use crate::error::{Error, Result};
use crate::text::{Edit, apply, fingerprint};
use crate::workspace::{self, Replaced, Root};

const FOLDER: &str = ".kbcheck-unfinished";
const PLAN: &str = "plan.json";

/// Paths start at the repository.
#[derive(Serialize, Deserialize)]
pub struct Journal {
    moves: Vec<MoveStep>,
    edits: Vec<EditStep>,
}

#[derive(Serialize, Deserialize)]
struct MoveStep {
    from: PathBuf,
    to: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct EditStep {
    /// Where it is after the moves.
    file: PathBuf,
    /// The fingerprints of its text before and after.
    old: u64,
    new: u64,
    edits: Vec<Edit>,
}

fn folder(root: &Root) -> PathBuf {
    root.path().join(FOLDER)
}

/// Whether a change to this KB was begun and not finished.
pub fn is_unfinished(root: &Root) -> bool {
    folder(root).join(PLAN).exists()
}

impl Journal {
    /// Stores the plan, if each of its files can be written. After an error, nothing has changed.
    pub fn begin(root: &Root, changes: &ChangeSet) -> Result<Self> {
        let local = |path: &Path| path.strip_prefix(&root.base).unwrap_or(path).to_owned();
        let refusal = |path: &Path, cause| {
            let cause = format!("{cause}; nothing was changed");
            Error::at(local(path).display(), cause)
        };
        let moves = changes.moves.iter().map(|(from, to)| MoveStep {
            from: local(from),
            to: local(to),
        });
        let mut journal = Self {
            moves: moves.collect(),
            edits: Vec::new(),
        };
        for change in &changes.files {
            check_writable(&change.file).map_err(|error| refusal(&change.file, error))?;
            journal.edits.push(EditStep {
                file: local(&changes.moves.after(&change.file)),
                old: fingerprint(change.old_text()),
                new: fingerprint(&change.new_text()),
                edits: change.edits.clone(),
            });
        }
        let folder = folder(root);
        journal.store(&folder).map_err(|error| {
            if !is_unfinished(root) {
                let _ = fs::remove_dir_all(&folder);
            }
            refusal(&folder, error)
        })?;
        Ok(journal)
    }

    fn store(&self, folder: &Path) -> io::Result<()> {
        if folder.join(PLAN).exists() || folder.is_symlink() {
            return Err(io::Error::other("another change is under way"));
        }
        workspace::write(&folder.join(".gitignore"), "*")?;
        workspace::write(&folder.join(PLAN), &serde_json::to_string(self)?)
    }

    /// The plan that an interrupted run left.
    pub fn unfinished(root: &Root) -> Result<Option<Self>> {
        let file = folder(root).join(PLAN);
        let damaged = |cause: &dyn std::fmt::Display| {
            let advice = format!("{cause}; delete that folder to give the change up");
            Error::at(format!("{FOLDER}/{PLAN}"), advice)
        };
        let journal: Self = match fs::read(file) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(damaged(&error)),
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|error| damaged(&error))?,
        };
        // The plan may have come with a checkout.
        let moved = journal.moves.iter().flat_map(|step| [&step.from, &step.to]);
        let edited = journal.edits.iter().map(|step| &step.file);
        if !moved
            .chain(edited)
            .all(|path| is_in_project(&root.base, path))
        {
            return Err(damaged(&"it names a file outside the project"));
        }
        Ok(Some(journal))
    }

    /// Takes each step that is not yet taken. Returns the files that were left because someone else
    /// changed them meanwhile.
    pub fn finish(&self, root: &Root) -> Result<Vec<PathBuf>> {
        let stopped = |path: &Path, cause: io::Error| {
            let advice = format!(
                "{cause}; the change is only partly made, and no page is lost. \
                Remove the cause, then run `kbcheck check --fix` to finish it, \
                or delete `{FOLDER}` to give it up"
            );
            Error::at(path.display(), advice)
        };
        for step in &self.moves {
            step.take(&root.base)
                .map_err(|error| stopped(&step.from, error))?;
        }
        let mut left = Vec::new();
        for step in &self.edits {
            let file = root.base.join(&step.file);
            match step.take(&file) {
                Ok(Replaced::Done) => {}
                Ok(Replaced::ChangedMeanwhile) => left.push(file),
                Err(error) => return Err(stopped(&step.file, error)),
            }
        }
        // The plan goes before the file that hides it from git.
        let folder = folder(root);
        fs::remove_file(folder.join(PLAN))
            .and_then(|()| fs::remove_dir_all(&folder))
            .map_err(|error| Error::at(FOLDER, error))?;
        Ok(left)
    }
}

fn is_in_project(base: &Path, path: &Path) -> bool {
    let real = workspace::absolute(&base.join(path));
    let Ok(inside) = real.strip_prefix(base) else {
        return false;
    };
    let is_git = |step: Component| step.as_os_str().eq_ignore_ascii_case(".git");
    !inside.components().any(is_git)
}

/// By its exact name, also where the disk ignores letter case.
fn is_listed(path: &Path) -> bool {
    let entries = fs::read_dir(path.parent().unwrap_or(path));
    let mut entries = entries.into_iter().flatten().flatten();
    entries.any(|entry| Some(entry.file_name().as_os_str()) == path.file_name())
}

impl MoveStep {
    fn take(&self, base: &Path) -> io::Result<()> {
        let (from, to) = (base.join(&self.from), base.join(&self.to));
        if to.symlink_metadata().is_ok() && is_listed(&to) {
            if is_listed(&from) {
                return Err(io::Error::other("its destination has appeared meanwhile"));
            }
            return Ok(());
        }
        fs::create_dir_all(to.parent().unwrap_or(&to))?;
        fs::rename(from, to)
    }
}

impl EditStep {
    fn take(&self, file: &Path) -> io::Result<Replaced> {
        let text = match fs::read_to_string(file) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            text => text?,
        };
        if fingerprint(&text) == self.new {
            return Ok(Replaced::Done);
        }
        let fits = |edit: &Edit| text.get(edit.span.clone()).is_some();
        if fingerprint(&text) != self.old || !self.edits.iter().all(fits) {
            return Ok(Replaced::ChangedMeanwhile);
        }
        workspace::replace(file, &text, &apply(&text, &self.edits))
    }
}

fn check_writable(file: &Path) -> io::Result<()> {
    if fs::metadata(file)?.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    fs::File::options().append(true).open(file).map(drop)
}
