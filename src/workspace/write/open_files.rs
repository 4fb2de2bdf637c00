//! Whether another program has a file open for writing, as `job >> log.md` does.
//!
//! Replacing that file would send all the program's later text to a file without a name. Only Linux
//! lists open files, in `/proc`, and only those of processes that we may inspect.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

/// A run that writes many pages lists the open files this often, not once for each page.
const FRESH: Duration = Duration::from_millis(250);

struct OpenFiles {
    listed: Instant,
    /// The descriptors that lead to each file.
    descriptors: FxHashMap<PathBuf, Vec<PathBuf>>,
}

static LATEST: Mutex<Option<OpenFiles>> = Mutex::new(None);

/// `file` must be canonical.
pub fn has_writer(file: &Path) -> bool {
    let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    latest.take_if(|open| open.listed.elapsed() > FRESH);
    let open = latest.get_or_insert_with(OpenFiles::list);
    let mut descriptors = open.descriptors.get(file).into_iter().flatten();
    descriptors.any(|descriptor| writes_to(descriptor, file))
}

impl OpenFiles {
    fn list() -> Self {
        let entries = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten();
        let is_process =
            |entry: &fs::DirEntry| entry.file_name().to_string_lossy().parse::<u32>().is_ok();
        let mut descriptors = FxHashMap::<_, Vec<_>>::default();
        for process in entries("/proc".into()).filter(is_process) {
            for descriptor in entries(process.path().join("fd")) {
                if let Ok(file) = fs::read_link(descriptor.path()) {
                    descriptors.entry(file).or_default().push(descriptor.path());
                }
            }
        }
        Self {
            listed: Instant::now(),
            descriptors,
        }
    }
}

/// A descriptor's own permissions show how it was opened; see proc_pid_fd(5).
fn writes_to(descriptor: &Path, file: &Path) -> bool {
    fs::read_link(descriptor).is_ok_and(|target| target == file)
        && fs::symlink_metadata(descriptor).is_ok_and(|link| !link.permissions().readonly())
}
