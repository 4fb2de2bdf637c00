//! What a client sends a hook, and the project that it is about.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::patch;
use crate::error::{Error, Result};
use crate::limits;
use crate::workspace::{self, Root};

/// The fields that we use. Clients send more, and add to them.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "a JSON object")]
pub struct Payload {
    pub session_id: Option<String>,
    pub agent_id: Option<String>,
    pub hook_event_name: Option<String>,
    /// Why a session starts.
    pub source: Option<String>,
    permission_mode: Option<String>,
    stop_hook_active: Option<bool>,
    pub tool_name: Option<String>,
    pub tool_input: Value,
    pub tool_response: Value,
    cwd: Option<PathBuf>,
}

/// The folder in which Claude Code was started. Codex names none.
pub fn project() -> Option<PathBuf> {
    workspace::canonical(Path::new(&std::env::var_os("CLAUDE_PROJECT_DIR")?)).ok()
}

impl Payload {
    /// Empty input, or a terminal, gives an empty payload.
    pub fn from_stdin() -> Result<Self> {
        let error = |cause: &dyn std::fmt::Display| Error::at("the hook's input", cause);
        let mut bytes = Vec::new();
        if !std::io::stdin().is_terminal() {
            std::io::stdin()
                .take(limits::PAYLOAD_BYTES as u64 + 1)
                .read_to_end(&mut bytes)
                .map_err(|cause| error(&cause))?;
        }
        match bytes
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(&bytes)
            .trim_ascii()
        {
            _ if bytes.len() > limits::PAYLOAD_BYTES => Err(error(&format!(
                "it is larger than {} bytes",
                limits::PAYLOAD_BYTES
            ))),
            [] => Ok(Self::default()),
            json => serde_json::from_slice(json).map_err(|cause| error(&cause)),
        }
    }

    /// The agent's working directory.
    pub fn cwd(&self) -> &Path {
        self.cwd
            .as_deref()
            .filter(|cwd| !cwd.as_os_str().is_empty())
            .unwrap_or(Path::new("."))
    }

    /// The KB that the session works on, with its config not yet read.
    ///
    /// `cwd` follows the agent's `cd`. Outside the project, only a worktree or another configured KB counts.
    pub fn root(&self) -> Result<Root> {
        let project = project();
        let here = workspace::canonical(self.cwd())
            .map(|cwd| (Root::locate(&cwd, project.as_deref()), cwd));
        match (here, &project) {
            (Ok((root, cwd)), Some(project))
                if cwd.starts_with(project) || root.has_config() || root.is_linked_worktree() =>
            {
                Ok(root)
            }
            (_, Some(project)) => Ok(Root::locate(project, None)),
            (here, None) => here.map(|(root, _)| root),
        }
    }

    pub fn is_plan_mode(&self) -> bool {
        self.permission_mode.as_deref() == Some("plan")
    }

    /// Whether a Stop hook has already blocked in this turn.
    pub fn is_repeated_stop(&self) -> bool {
        self.stop_hook_active == Some(true)
    }

    pub fn is_patch(&self) -> bool {
        self.tool_name.as_deref() == Some("apply_patch")
    }

    pub fn command(&self) -> &str {
        self.tool_input["command"].as_str().unwrap_or_default()
    }

    /// The files that an editing tool names, as it spells them.
    pub fn file_names(&self) -> Vec<&str> {
        if self.is_patch() {
            return patch::files(self.command());
        }
        let keys = ["file_path", "notebook_path"].into_iter();
        keys.filter_map(|key| self.tool_input[key].as_str())
            .collect()
    }

    /// The same as absolute paths, with symlinks not followed.
    pub fn named_files(&self) -> Vec<PathBuf> {
        self.file_names()
            .into_iter()
            .map(|file| self.cwd().join(file))
            .collect()
    }
}
