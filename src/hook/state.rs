//! What the Stop hook remembers of a session, in a folder that only the user can read.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs, io};

use super::payload::Payload;
use crate::finding::Tally;
use crate::text::fingerprint;
use crate::workspace::{self, Root};

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub struct State {
    folder: PathBuf,
    /// Blocks in a row are counted for each agent, since subagents stop on their own.
    blocks: PathBuf,
    released: PathBuf,
}

impl State {
    /// `None` if the payload names no session, or the user has no home.
    pub fn of(payload: &Payload, root: &Root) -> Option<Self> {
        let variable = |name: &str| {
            env::var_os(name)
                .map(PathBuf::from)
                .filter(|folder| folder.is_absolute())
        };
        let home = || {
            env::home_dir()
                .filter(|home| home.is_absolute())
                .map(|home| home.join(".local/state"))
        };
        let folder = variable("XDG_STATE_HOME")
            .or_else(|| variable("LOCALAPPDATA"))
            .or_else(home)?
            .join("kbcheck");
        // Hashed, so that no id can name a path.
        let session = fingerprint(payload.session_id.as_deref().filter(|id| !id.is_empty())?);
        let agent = fingerprint(payload.agent_id.as_deref().unwrap_or_default());
        let kb = fingerprint(&root.path().to_string_lossy());
        Some(Self {
            blocks: folder.join(format!("{session:016x}-{agent:016x}.blocks")),
            released: folder.join(format!("{session:016x}-{kb:016x}.released")),
            folder,
        })
    }

    pub fn blocks(&self) -> u32 {
        workspace::read_text(&self.blocks)
            .ok()
            .and_then(|text| text.parse().ok())
            .unwrap_or_default()
    }

    pub fn set_blocks(&self, count: u32) -> io::Result<()> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.folder)?;
        if count == 1 {
            self.remove_old_sessions();
        }
        workspace::write_private(&self.blocks, &count.to_string())
    }

    pub fn forget_blocks(&self) {
        let _ = fs::remove_file(&self.blocks);
    }

    /// The findings on which this session is no longer blocked.
    pub fn released(&self) -> Tally {
        let text = workspace::read_text(&self.released).unwrap_or_default();
        serde_json::from_str(&text).unwrap_or_default()
    }

    /// If this cannot be saved, the count stays at its limit, which also lets the agent go.
    pub fn release(&self, mut keys: Tally) {
        for (key, count) in self.released().iter() {
            keys.raise(key.clone(), count);
        }
        let text = serde_json::to_string(&keys).unwrap_or_default();
        if workspace::write_private(&self.released, &text).is_ok() {
            self.forget_blocks();
        }
    }

    fn remove_old_sessions(&self) {
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if entry
                .metadata()
                .and_then(|metadata| metadata.modified())
                .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_FOR))
            {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
