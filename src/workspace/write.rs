//! Writes that leave a file whole, old or new, whatever happens to the process or the disk.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::text::fingerprint;

#[derive(Debug, PartialEq)]
pub enum Replaced {
    Done,
    /// Someone else wrote the file first, and their text stands.
    ChangedMeanwhile,
}

/// Replaces a file that still holds `old`. `file` must be canonical, so that symlinks to it survive.
pub fn replace(file: &Path, old: &str, new: &str) -> io::Result<Replaced> {
    let metadata = fs::metadata(file)?;
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    } else if has_other_names(&metadata) {
        return Err(io::Error::other(
            "it has hard links, which replacing it would cut",
        ));
    }
    // Renaming needs no right to the file itself, so ask for that right.
    File::options().append(true).open(file)?;
    let _turn = take_turn(folder_of(file));
    let draft = Draft::write(file, new)?;
    if super::read_bytes(file)? != old.as_bytes() {
        return Ok(Replaced::ChangedMeanwhile);
    }
    fs::rename(&draft.file, file)?;
    Ok(Replaced::Done)
}

/// Creates or overwrites a file, and the folders above it.
pub fn write(file: &Path, text: &str) -> io::Result<()> {
    let file = super::absolute(file);
    fs::create_dir_all(folder_of(&file))?;
    let _turn = take_turn(folder_of(&file));
    let draft = Draft::write(&file, text)?;
    fs::rename(&draft.file, &file)
}

/// For state that is cheap to lose: only the user can read it, and it is not synced.
pub fn write_private(file: &Path, text: &str) -> io::Result<()> {
    private_options()
        .write(true)
        .create(true)
        .truncate(true)
        .open(file)?
        .write_all(text.as_bytes())
}

pub fn private_options() -> fs::OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// Writers take turns where the system can lock a folder. The lock ends with the process.
fn take_turn(folder: &Path) -> io::Result<File> {
    let handle = File::open(folder)?;
    handle.lock()?;
    Ok(handle)
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// A file's new text, complete on disk. Its folder ignores itself, so git never sees what a
/// killed process leaves, and the next write of that file clears it.
struct Draft {
    folder: PathBuf,
    file: PathBuf,
}

impl Draft {
    fn write(target: &Path, text: &str) -> io::Result<Self> {
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        let folder = folder_of(target).join(format!(".kbcheck-{:016x}", fingerprint(&name)));
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder)?;
        let file = folder.join(std::process::id().to_string());
        let draft = Self { folder, file };
        fs::write(draft.folder.join(".gitignore"), "*")?;
        let mut handle = File::create_new(&draft.file)?;
        if let Ok(metadata) = fs::metadata(target) {
            copy_owner(&metadata, &handle);
            handle.set_permissions(metadata.permissions())?;
        }
        handle.write_all(text.as_bytes())?;
        handle.sync_data()?;
        Ok(draft)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // The draft goes before the file that hides it from git.
        let _ = fs::remove_file(&self.file);
        let _ = fs::remove_dir_all(&self.folder);
    }
}

#[cfg(unix)]
fn has_other_names(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) > 1
}

/// Only a privileged user may give a file away, so others keep just the group.
#[cfg(unix)]
fn copy_owner(metadata: &Metadata, handle: &File) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(handle, Some(metadata.uid()), Some(metadata.gid()))
        .or_else(|_| fchown(handle, None, Some(metadata.gid())));
}

#[cfg(not(unix))]
fn has_other_names(_: &Metadata) -> bool {
    false
}

#[cfg(not(unix))]
fn copy_owner(_: &Metadata, _: &File) {}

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
