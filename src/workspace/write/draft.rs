//! A file's new text, complete on disk, and the step that puts it in the file's place.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Scratch, WriteError, attributes};

/// Time for a program that has just opened the old file to finish its write.
const GRACE: Duration = Duration::from_millis(2);

/// It lies in a scratch folder, and goes with that.
pub struct Draft(PathBuf);

impl Draft {
    pub fn write(scratch: &Scratch, target: &Path, text: &str) -> io::Result<Self> {
        let path = scratch.draft();
        let mut file;
        if target.exists() {
            // Nobody may open it before it has the target's permissions.
            let mut options = super::private_options();
            file = options.write(true).create_new(true).open(&path)?;
            attributes::copy(target, &file)?;
        } else {
            file = File::create_new(&path)?;
        }
        if !text.is_empty() {
            file.write_all(text.as_bytes())?;
            file.sync_data()?;
        }
        Ok(Self(path))
    }

    pub fn overwrite(self, target: &Path) -> io::Result<()> {
        fs::rename(&self.0, target)
    }

    /// Replaces a target that held `old` a moment ago. Other programs take no lock, so one may have
    /// written since. Where files can swap names, we get to see what we displaced, and lose none of it.
    pub fn replace(self, target: &Path, old: &str) -> Result<(), WriteError> {
        let mut appender = File::options().append(true).open(&self.0)?;
        if swap(&self.0, target).is_err() {
            drop(appender);
            self.overwrite(target)?;
            return Ok(());
        }
        std::thread::sleep(GRACE);
        let displaced = fs::read(&self.0).unwrap_or_default();
        let Some(appended) = displaced.strip_prefix(old.as_bytes()) else {
            self.overwrite(target)?;
            return Err(WriteError::ChangedMeanwhile);
        };
        appender.write_all(appended)?;
        Ok(())
    }
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn swap(one: &Path, other: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn swap(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(all(test, any(target_os = "linux", target_os = "macos")))]
mod tests {
    use super::*;

    /// Replaces "old" with "new", in a file that another program has given `late` after the comparison.
    fn after_late_write(late: &str) -> (bool, String) {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.md");
        fs::write(&file, late).unwrap();
        let scratch = Scratch::lock(&file, Duration::ZERO).unwrap();
        let draft = Draft::write(&scratch, &file, "new\n").unwrap();
        let outcome = draft.replace(&file, "old\n").is_ok();
        (outcome, fs::read_to_string(&file).unwrap())
    }

    #[test]
    fn a_line_appended_at_the_last_moment_is_carried_over() {
        let expected = (true, "new\nlate\n".to_owned());
        assert_eq!(after_late_write("old\nlate\n"), expected);
    }

    #[test]
    fn a_text_saved_at_the_last_moment_is_put_back() {
        let expected = (false, "theirs\n".to_owned());
        assert_eq!(after_late_write("theirs\n"), expected);
    }
}
