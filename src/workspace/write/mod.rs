//! Writes that leave a file whole, old or new, whatever happens to the process or the disk.
//!
//! A writer takes the file's `turn`, writes a `draft` that gets the file's `attributes`, and puts
//! the draft in the file's place in one step.

mod attributes;
mod draft;
mod turn;

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

use draft::Draft;
pub use turn::Turn;

/// A write takes milliseconds, so a writer that holds its turn for longer is stuck.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Debug, PartialEq)]
pub enum Replaced {
    Done,
    /// Someone else wrote the file first, and their text stands.
    ChangedMeanwhile,
}

/// Replaces a file that still holds `old`. `file` must be canonical, so that symlinks to it survive.
pub fn replace(file: &Path, old: &str, new: &str) -> io::Result<Replaced> {
    check_writable(file)?;
    let turn = Turn::take(file, PATIENCE)?;
    let draft = Draft::write(&turn, file, new)?;
    if super::read_bytes(file)? != old.as_bytes() {
        return Ok(Replaced::ChangedMeanwhile);
    }
    draft.replace(file, old)
}

/// Creates or overwrites a file, and the folders above it.
pub fn write(file: &Path, text: &str) -> io::Result<()> {
    let file = super::absolute(file);
    check_writable(&file)?;
    fs::create_dir_all(file.parent().unwrap_or(&file))?;
    let turn = Turn::take(&file, PATIENCE)?;
    Draft::write(&turn, &file, text)?.overwrite(&file)
}

/// Fails, with the reason, if a file is there that must not be replaced.
pub fn check_writable(file: &Path) -> io::Result<()> {
    let metadata = match fs::metadata(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        metadata => metadata?,
    };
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
        assert_eq!(
            replace(&file, "as we read it", "ours").unwrap(),
            Replaced::ChangedMeanwhile
        );
        assert_eq!(fs::read_to_string(&file).unwrap(), "theirs");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
