//! PreToolUse: denies a few destructive actions, and asks before the gate itself changes.
//!
//! A seat belt, not a sandbox: it reads what a call plainly says, and cannot see what a program will do.

mod action;
mod git;
mod policy;
mod scope;
mod script;

use serde_json::json;

use super::payload::project;
use super::{Answer, Payload};
use crate::error::{Error, Result};
use crate::shell::{self, Dialect};
use crate::text::printable;
use crate::workspace::Root;
use action::Action;
pub use action::is_env_file;
use policy::Decision;
use scope::Scope;

pub const CONSEQUENCE: &str = "the guard did not look at this tool call";

const READING_TOOLS: [&str; 4] = ["Read", "Grep", "Glob", "NotebookRead"];

pub fn run(payload: &Payload) -> Result<Answer> {
    // With a broken config the built-in rules still hold, and the Stop hook reports it.
    let root = payload
        .root()?
        .configured(None)
        .or_else(|_| payload.root())?;
    Ok(match policy::strictest(&actions(payload, &root)?, &root) {
        Some(Decision::Ask(reason)) => answer("ask", &reason),
        Some(Decision::Deny(reason)) => answer("deny", &reason),
        None => None,
    })
}

fn actions(payload: &Payload, root: &Root) -> Result<Vec<Action>> {
    let dialect = match payload.tool_name.as_deref().unwrap_or_default() {
        tool if READING_TOOLS.contains(&tool) => return Ok(Vec::new()),
        "Bash" => Dialect::Posix,
        "PowerShell" => Dialect::PowerShell,
        _ => {
            return Ok(payload
                .named_files()
                .into_iter()
                .map(Action::Write)
                .collect());
        }
    };
    let commands = shell::parse_as(dialect, payload.command())
        .map_err(|cause| Error::at("the command", cause))?;
    let project = project().unwrap_or_else(|| root.base.clone());
    let mut scope = Scope::new(payload.cwd());
    scope.set("CLAUDE_PROJECT_DIR", &project.to_string_lossy());
    scope.set("KBCHECK_ROOT", &root.path().to_string_lossy());
    Ok(script::actions(&commands, scope))
}

fn answer(verdict: &str, reason: &str) -> Answer {
    Some(json!({
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": verdict,
            "permissionDecisionReason": format!("kbcheck: {}", printable(reason)),
        }
    }))
}
