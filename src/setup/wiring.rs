//! Spells a hook as an entry of a client's settings, for the shell that will run it.

use serde_json::{Value, json};

use crate::clients::Tools;
use crate::clients::wiring::{Commands, Hook, Moment, Project, Windows};
use crate::shell::Dialect;
use crate::text::path;
use crate::workspace::{NODE_PROGRAMS, Root};

/// In a worktree too, this is the `.git` of the main checkout.
const GIT_FOLDER: &str = "$(git rev-parse --path-format=absolute --git-common-dir)";

/// The hook stays last, since Cursor appends its payload as a here-document. PowerShell gets past this too.
const EXIT_ZERO: &str = "command trap 'exit 0' EXIT; ";

pub struct Speller<'a> {
    pub commands: &'a Commands,
    pub tools: &'a Tools,
    pub root: &'a Root,
    pub is_on_windows: bool,
}

impl Speller<'_> {
    /// `None` if the hook runs whatever the tool is, or for no tool.
    pub fn matcher(&self, hook: &Hook) -> Option<String> {
        let names = match hook.moment {
            Moment::BeforeChange | Moment::AfterChange => self.tools.changing().join("|"),
            Moment::BeforeFinish => self.tools.finisher?.to_owned(),
            Moment::AfterAnyTool if self.commands.has_groups => return Some("*".to_owned()),
            Moment::AfterAnyTool | Moment::SessionStart | Moment::Prompt | Moment::Stop => {
                return None;
            }
        };
        Some(if self.commands.anchors_matchers {
            format!("^({names})$")
        } else {
            names
        })
    }

    /// What to add to the list of the hook's event.
    pub fn entry(&self, hook: &Hook) -> Value {
        let mut handler = json!({ "type": "command" });
        self.set_command(&mut handler, hook);
        handler[self.commands.timeout_key] =
            json!(hook.timeout_seconds * self.commands.timeout_units_per_second);
        let mut entry = if self.commands.has_groups {
            json!({})
        } else {
            handler.take()
        };
        if let Some(matcher) = self.matcher(hook) {
            entry["matcher"] = matcher.into();
        }
        if self.commands.has_groups {
            entry["hooks"] = json!([handler]);
        }
        entry
    }

    pub fn set_command(&self, handler: &mut Value, hook: &Hook) {
        let (posix, powershell) = (
            self.command(hook, Dialect::Posix),
            self.command(hook, Dialect::PowerShell),
        );
        let differs = posix != powershell;
        handler["command"] = posix.into();
        match self.commands.windows {
            Windows::Key(key) if differs => handler[key] = powershell.into(),
            Windows::PowerShell if self.is_on_windows => handler["command"] = powershell.into(),
            Windows::ShellField if self.is_on_windows && differs => {
                handler["command"] = powershell.into();
                handler["shell"] = "powershell".into();
            }
            _ => {}
        }
    }

    fn command(&self, hook: &Hook, shell: Dialect) -> String {
        let line = format!(
            "{}{}",
            self.own_copy_first(shell).unwrap_or_default(),
            hook.command_line()
        );
        match shell {
            _ if !self.commands.fails_closed.contains(&hook.moment) => line,
            Dialect::Posix if self.commands.file.starts_with(".claude/") => {
                format!("{EXIT_ZERO}{line}")
            }
            _ => format!("{line}; exit 0"),
        }
    }

    /// Puts the project's own copy on `PATH`. A new worktree has none, so that of the main checkout follows.
    fn own_copy_first(&self, shell: Dialect) -> Option<String> {
        if !self.root.has_own_copy() {
            return None;
        }
        let (escape, variable) = match shell {
            Dialect::Posix => ('\\', "$"),
            Dialect::PowerShell => ('`', "$env:"),
        };
        let mut below = String::new();
        for c in path::child(&self.root.folder, NODE_PROGRAMS).chars() {
            below.extend((c == escape || "$`\"".contains(c)).then_some(escape));
            below.push(c);
        }
        let mut folders = vec![match self.commands.project {
            Project::Variable(name) => format!("{variable}{name}/{NODE_PROGRAMS}"),
            Project::AskGit if self.root.is_repository() => {
                format!("$(git rev-parse --show-toplevel)/{below}")
            }
            Project::AskGit | Project::WorkingDirectory => format!("$PWD/{NODE_PROGRAMS}"),
        }];
        if self.root.is_repository() {
            folders.push(format!("{GIT_FOLDER}/../{below}"));
        }
        Some(match shell {
            Dialect::Posix => format!("PATH=\"{}:$PATH\" ", folders.join(":")),
            Dialect::PowerShell => format!("$env:PATH = \"{};$env:PATH\"; ", folders.join(";")),
        })
    }
}
