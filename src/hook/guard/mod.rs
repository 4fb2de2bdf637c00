//! Before a tool call: denies a few destructive actions, and asks before the gate itself changes.
//!
//! A seat belt, not a sandbox: it reads what a call plainly says, and cannot see what a program will do.

mod action;
mod git;
mod policy;
mod scope;
mod script;

use action::Action;
pub use action::is_env_file;
use policy::Decision;
use scope::Scope;

use super::event::project;
use super::{Answer, Event};
use crate::clients::answers::Message;
use crate::error::{Error, Result};
use crate::shell;
use crate::text::printable;
use crate::workspace::Root;

pub const CONSEQUENCE: &str = "the guard did not look at this tool call";

pub fn run(event: &Event) -> Result<Answer> {
    // With a broken config the built-in rules still hold, and the Stop hook reports it.
    let root = event.root()?.configured(None).or_else(|_| event.root())?;
    Ok(match policy::strictest(&actions(event, &root)?, &root) {
        Some(Decision::Ask(reason)) => Message::Ask(signed(&reason)).into(),
        Some(Decision::Deny(reason)) => Message::Deny(signed(&reason)).into(),
        None => Answer::silence(),
    })
}

fn actions(event: &Event, root: &Root) -> Result<Vec<Action>> {
    let Some(script) = event.script() else {
        return Ok(event.paths().map(Action::Write).collect());
    };
    let commands = shell::parse_as(script.dialect, &script.text)
        .map_err(|cause| Error::at("the command", cause))?;
    let project = project().unwrap_or_else(|| root.base.clone());
    let mut scope = Scope::new(&event.cwd().join(&script.folder));
    scope.set("CLAUDE_PROJECT_DIR", &project.to_string_lossy());
    scope.set("KBCHECK_ROOT", &root.path().to_string_lossy());
    Ok(script::actions(&commands, scope))
}

fn signed(reason: &str) -> String {
    format!("kbcheck: {}", printable(reason))
}
