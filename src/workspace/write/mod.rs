//! Writes that leave a file whole, old or new, whatever happens to the process or the disk.
//!
//! A writer locks a `scratch` folder beside the file, writes a `draft` there that gets the file's
//! `attributes`, and puts the draft in the file's place in one step. Commands do not call this
//! module; they go through `edit::Writer`.

mod attributes;
mod draft;
mod open_files;
mod scratch;

use std::fmt;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

use draft::Draft;
pub use scratch::Scratch;

/// A write takes milliseconds, so a writer that holds a file's lock for longer is stuck.
const PATIENCE: Duration = Duration::from_secs(2);

/// Why a file was not written. It is then as it was.
#[derive(Debug)]
pub enum WriteError {
    /// Someone else wrote the file first, and their text stands.
    ChangedMeanwhile,
    /// Another program has it open for writing.
    HeldOpen,
    Io(io::Error),
}

impl From<io::Error> for WriteError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl fmt::Display for WriteError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ChangedMeanwhile => formatter.write_str("it changed after kbcheck had read it"),
            Self::HeldOpen => formatter.write_str("another program has it open for writing"),
            Self::Io(error) => error.fmt(formatter),
        }
    }
}

/// Replaces a file that still holds `old`. `file` must be canonical, so that symlinks to it survive.
pub fn replace(file: &Path, old: &str, new: &str) -> Result<(), WriteError> {
    let scratch = lock_to_replace(file)?;
    let draft = Draft::write(&scratch, file, new)?;
    if super::read_bytes(file)? != old.as_bytes() {
        return Err(WriteError::ChangedMeanwhile);
    }
    draft.replace(file, old)
}

/// Creates a file that is not there yet, and the folders above it.
pub fn create(file: &Path, text: &str) -> Result<(), WriteError> {
    fs::create_dir_all(file.parent().unwrap_or(file))?;
    let scratch = Scratch::lock(file, PATIENCE)?;
    let draft = Draft::write(&scratch, file, text)?;
    if file.symlink_metadata().is_ok() {
        return Err(WriteError::ChangedMeanwhile);
    }
    Ok(draft.overwrite(file)?)
}

/// Rehearses `replace` up to its last step, and so fails where that would.
pub fn check_replaceable(file: &Path) -> Result<(), WriteError> {
    let scratch = lock_to_replace(file)?;
    Draft::write(&scratch, file, "")?;
    Ok(())
}

/// Fails if an entry cannot be made or removed at a path: a name is too long, or a folder closed to us.
pub fn check_place(path: &Path) -> io::Result<()> {
    let mut above = path.ancestors().skip(1);
    let folder = above.find(|folder| folder.exists()).unwrap_or(path);
    for name in path.strip_prefix(folder).unwrap_or(path) {
        match folder.join(name).symlink_metadata() {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
    Scratch::lock(&folder.join(path.file_name().unwrap_or_default()), PATIENCE).map(drop)
}

fn lock_to_replace(file: &Path) -> Result<Scratch, WriteError> {
    let scratch = Scratch::lock(file, PATIENCE)?;
    check_writable(file)?;
    if open_files::has_writer(file) {
        return Err(WriteError::HeldOpen);
    }
    Ok(scratch)
}

fn check_writable(file: &Path) -> io::Result<()> {
    let metadata = fs::metadata(file)?;
    let refusal = if !metadata.is_file() {
        "it is not a regular file"
    } else if metadata.permissions().readonly() {
        "it is read-only"
    } else if attributes::has_other_names(&metadata) {
        "it has hard links, which replacing it would cut"
    } else {
        // Renaming needs no right to the file itself, so ask for that right.
        return File::options().append(true).open(file).map(drop);
    };
    Err(io::Error::other(refusal))
}

pub fn private_options() -> fs::OpenOptions {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_since_it_was_read_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.md");
        fs::write(&file, "theirs").unwrap();
        let outcome = replace(&file, "as we read it", "ours");
        assert!(matches!(outcome, Err(WriteError::ChangedMeanwhile)));
        assert_eq!(fs::read_to_string(&file).unwrap(), "theirs");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
