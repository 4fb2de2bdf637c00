//! One kbcheck at a time writes a file.
//!
//! The turn is a hidden folder beside the file, and a lock on the `.gitignore` that hides it from git.
//! That file is ours alone, so no other program's lock holds us up, and Windows, which cannot lock
//! a folder and enforces locks on files, works the same way. A lock ends with its process, so the
//! next writer takes over what a killed one leaves.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;

use crate::text::fingerprint;

const LOCK_NAME: &str = ".gitignore";
const PAUSE: Duration = Duration::from_millis(5);

/// Ends when it is dropped.
pub struct Turn {
    folder: PathBuf,
    lock: Handle,
}

impl Turn {
    /// Waits for another holder for as long as `patience`, and then fails with `WouldBlock`.
    /// `file` only names the turn, and need not exist.
    pub fn take(file: &Path, patience: Duration) -> io::Result<Self> {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let folder = file.with_file_name(format!(".kbcheck-{:016x}", fingerprint(&name)));
        let deadline = Instant::now() + patience;
        loop {
            if let Some(lock) = try_lock(&folder)? {
                let turn = Self { folder, lock };
                turn.prepare()?;
                return Ok(turn);
            } else if Instant::now() >= deadline {
                let reason = "another kbcheck process is writing it";
                return Err(io::Error::new(ErrorKind::WouldBlock, reason));
            }
            std::thread::sleep(PAUSE);
        }
    }

    /// Empty when the turn starts, and removed when it ends.
    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    fn prepare(&self) -> io::Result<()> {
        let mut lock = self.lock.as_file();
        if lock.metadata()?.len() == 0 {
            lock.write_all(b"*")?;
        }
        self.clear()
    }

    fn clear(&self) -> io::Result<()> {
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            if entry.file_name() != LOCK_NAME {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        // A draft goes before the file that hides it. The folder stays if the next writer is in it.
        let _ = self
            .clear()
            .and_then(|()| fs::remove_file(self.folder.join(LOCK_NAME)))
            .and_then(|()| fs::remove_dir(&self.folder));
    }
}

/// `None` while someone else has the turn, or is just ending it.
fn try_lock(folder: &Path) -> io::Result<Option<Handle>> {
    let path = folder.join(LOCK_NAME);
    // A checkout can hold anything under these names, and we must not write through it.
    for own in [folder, &path] {
        if own.is_symlink() {
            fs::remove_file(own)?;
        }
    }
    match fs::create_dir(folder) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
        _ => {}
    }
    // Windows cannot lock a file that is open only for appending.
    let mut options = File::options();
    let file = match options.read(true).write(true).create(true).open(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        file => file?,
    };
    // On a file system without locks, writers do not take turns.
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
    fn a_turn_is_refused_while_it_is_held_and_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let take = |name| Turn::take(&folder.path().join(name), Duration::ZERO);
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
                let _turn = Turn::take(&file, Duration::from_secs(600)).unwrap();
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
