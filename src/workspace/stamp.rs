//! Tells that a file is unchanged without reading it, as git's index does.

use std::fs::Metadata;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

/// What shows, without reading a file, that it has not changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    size: u64,
    /// In nanoseconds since 1970, as is `changed`.
    modified: u64,
    /// When anything about the file last changed. No program can set that back.
    changed: u64,
    inode: u64,
}

impl Stamp {
    pub fn size(&self) -> u64 {
        self.size
    }

    /// `None` for a file so fresh that another write could still get the same times.
    pub fn of(metadata: &Metadata) -> Option<Self> {
        let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
        #[cfg(unix)]
        let (changed, inode) = {
            use std::os::unix::fs::MetadataExt;
            let seconds = metadata.ctime().try_into().ok()?;
            (
                Duration::new(seconds, metadata.ctime_nsec() as u32),
                metadata.ino(),
            )
        };
        #[cfg(not(unix))]
        let (changed, inode) = (metadata.created().ok()?.duration_since(UNIX_EPOCH).ok()?, 0);
        let latest = modified.max(changed);
        // A file system that keeps no fractions may round to two seconds.
        let tick = match latest.subsec_nanos() {
            0 => Duration::from_secs(3),
            _ => Duration::from_millis(50),
        };
        let now = SystemTime::now().duration_since(UNIX_EPOCH).ok()?;
        (now.checked_sub(latest)? > tick).then_some(Self {
            size: metadata.len(),
            modified: modified.as_nanos().try_into().ok()?,
            changed: changed.as_nanos().try_into().ok()?,
            inode,
        })
    }
}
