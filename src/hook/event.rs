//! What a client tells a hook, in no client's words, and the project that it is about.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::written::Written;
use crate::clients::answers::Budget;
use crate::error::Result;
use crate::shell::Dialect;
use crate::text::fingerprint;
use crate::workspace::{self, Root};

/// One call of a hook, in the same terms for every client.
#[derive(Default)]
pub struct Event {
    pub session: SessionId,
    /// The subagent, if it is one.
    pub agent: Option<String>,
    /// Differs between the user's turns, and stays the same through our blocks. Few clients have one.
    pub turn: Option<String>,
    pub moment: Moment,
    pub is_plan_mode: bool,
    /// The client vouches that no hook has blocked in this turn. It may be wrong, so no limit rests on it.
    pub is_first_stop: bool,
    /// The user or an error ended the turn, and not the agent.
    pub is_interrupted: bool,
    pub cwd: Option<PathBuf>,
    pub call: Option<Call>,
    pub budget: Budget,
    /// Differs between two ways in which one hook is wired.
    pub wiring: u64,
}

#[derive(Default, PartialEq)]
pub enum SessionId {
    /// There was no payload, so no client runs the hook.
    #[default]
    Absent,
    Unnamed,
    Named(String),
}

#[derive(Default, Clone, Copy, PartialEq)]
pub enum Moment {
    Prompt,
    Compaction,
    BeforeCall,
    /// One that the hook knows from its own job.
    #[default]
    Other,
}

/// A tool call.
#[derive(Default)]
pub struct Call {
    pub tool: String,
    /// As the client sent it.
    pub input: Value,
    pub script: Option<Script>,
    /// What the call writes, as far as the client says.
    pub files: Vec<EditedFile>,
    /// It would end the agent's work, and no Stop hook could hold the agent afterwards.
    pub is_finishing: bool,
}

pub struct Script {
    pub dialect: Dialect,
    pub text: String,
    /// Where it runs, from the agent's working directory.
    pub folder: PathBuf,
}

pub struct EditedFile {
    /// Absolute, or from the agent's working directory.
    pub name: String,
    pub written: Written,
}

/// The folder in which the client was started. Codex names none.
pub fn project() -> Option<PathBuf> {
    workspace::canonical(Path::new(&std::env::var_os("CLAUDE_PROJECT_DIR")?)).ok()
}

impl Event {
    /// The agent's working directory.
    pub fn cwd(&self) -> &Path {
        self.cwd.as_deref().unwrap_or(Path::new("."))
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

    /// The same for all calls of the main agent, or of one subagent.
    pub fn agent_key(&self) -> u64 {
        fingerprint(self.agent.as_deref().unwrap_or_default())
    }

    pub fn script(&self) -> Option<&Script> {
        self.call.as_ref()?.script.as_ref()
    }

    pub fn files(&self) -> &[EditedFile] {
        self.call.as_ref().map_or(&[], |call| &call.files)
    }

    /// The paths of `files`, with symlinks not followed.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.files().iter().map(|file| self.cwd().join(&file.name))
    }
}
