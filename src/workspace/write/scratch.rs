//! A locked folder beside a file, which holds what a write needs while it runs.
//!
//! The folder is `.kbcheck-HASH/.git`. Git neither lists nor checks out anything under that name, so
//! it never shows our files, and none can arrive with a commit. The lock is on a file of our own, so
//! no other program's lock holds us up, and Windows, which cannot lock a folder, works the same way.
//! A lock ends with its process, and the next writer clears what a killed one leaves.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;

use super::Draft;
use crate::text::fingerprint;

const PREFIX: &str = ".kbcheck-";
const LOCK_NAME: &str = "lock";
const RECORD_NAME: &str = "record";
const PAUSE: Duration = Duration::from_millis(5);

/// Unlocked and removed when it is dropped.
pub struct Scratch {
    folder: PathBuf,
    lock: Option<Handle>,
}

impl Scratch {
    /// Waits for another holder for as long as `patience`, and then fails with `WouldBlock`.
    /// `file` only names the folder, and need not exist.
    pub fn lock(file: &Path, patience: Duration) -> io::Result<Self> {
        let folder = folder_for(file);
        let deadline = Instant::now() + patience;
        loop {
            if let lock @ Some(_) = try_lock(&folder)? {
                let scratch = Self { folder, lock };
                scratch.clear()?;
                return Ok(scratch);
            } else if Instant::now() >= deadline {
                let reason = "another kbcheck process is writing there";
                return Err(io::Error::new(ErrorKind::WouldBlock, reason));
            }
            std::thread::sleep(PAUSE);
        }
    }

    /// Whether an entry of a folder is named as a scratch folder is.
    pub fn is_named(name: &str) -> bool {
        name.strip_prefix(PREFIX)
            .is_some_and(|hash| hash.len() == 16)
    }

    /// The one file that outlives the lock, and keeps the folder until it is removed.
    pub fn record_for(file: &Path) -> PathBuf {
        folder_for(file).join(RECORD_NAME)
    }

    /// Stores the record, whole or not at all.
    pub fn keep_record(&self, text: &str) -> io::Result<()> {
        let record = self.folder.join(RECORD_NAME);
        Draft::write(self, &record, text)?.overwrite(&record)
    }

    pub(super) fn draft(&self) -> PathBuf {
        self.folder.join(std::process::id().to_string())
    }

    fn clear(&self) -> io::Result<()> {
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            if entry.file_name() != LOCK_NAME && entry.file_name() != RECORD_NAME {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = self
            .clear()
            .and_then(|()| fs::remove_file(self.folder.join(LOCK_NAME)));
        // On Windows a removed file may stay in its folder until it is closed.
        self.lock = None;
        remove_if_empty(&self.folder);
    }
}

fn folder_for(file: &Path) -> PathBuf {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let outer = file.with_file_name(format!("{PREFIX}{:016x}", fingerprint(&name)));
    outer.join(".git")
}

/// The folder stays if it holds a record, or the next writer's lock.
fn remove_if_empty(folder: &Path) {
    let _ = folder.ancestors().take(2).try_for_each(fs::remove_dir);
}

/// `None` while someone else holds the lock, or is just giving it up.
fn try_lock(folder: &Path) -> io::Result<Option<Handle>> {
    let outer = folder.parent().unwrap_or(folder);
    for own in [outer, folder] {
        // A checkout can hold a symlink of this name, and we must not write through it.
        if own.is_symlink() {
            fs::remove_file(own)?;
        }
        match fs::create_dir(own) {
            Err(error) if error.kind() == ErrorKind::NotFound && own == folder => return Ok(None),
            Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
            _ => {}
        }
    }
    let path = folder.join(LOCK_NAME);
    if path.is_symlink() {
        fs::remove_file(&path)?;
    }
    // Windows cannot lock a file that is open only for appending.
    let mut options = File::options();
    let file = match options.read(true).write(true).create(true).open(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        file => file.inspect_err(|_| remove_if_empty(folder))?,
    };
    // On a file system without locks, writers do not wait for each other.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Ok(None);
    }
    // The last holder may have removed the file since we opened it.
    let lock = Handle::from_file(file)?;
    let is_current = Handle::from_path(&path).is_ok_and(|current| current == lock);
    Ok(is_current.then_some(lock))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_is_refused_while_it_is_held_and_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let take = |name| Scratch::lock(&folder.path().join(name), Duration::ZERO);
        let held = take("a.md").unwrap();
        assert_eq!(take("a.md").err().unwrap().kind(), ErrorKind::WouldBlock);
        assert!(take("b.md").is_ok());
        drop(held);
        assert!(take("a.md").is_ok());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }

    #[test]
    fn writers_that_take_turns_lose_no_update() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("count");
        fs::write(&file, "").unwrap();
        let count_up = || {
            for _ in 0..25 {
                let _lock = Scratch::lock(&file, Duration::from_secs(600)).unwrap();
                fs::write(&file, fs::read_to_string(&file).unwrap() + "x").unwrap();
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(count_up);
            }
        });
        assert_eq!(fs::read(&file).unwrap().len(), 100);
    }
}
