//! Our hooks, and how each client's settings spell them.

use serde_json::{Value, json};

use super::request::{Agent, Extra};
use crate::workspace::{NODE_PROGRAMS, Root};

#[derive(Clone, Copy, PartialEq)]
enum Moment {
    SessionStart,
    Prompt,
    BeforeChange,
    AfterChange,
    AfterAnyTool,
    Stop,
}

pub struct Hook {
    pub extra: Option<Extra>,
    moment: Moment,
    /// Bare, since Codex drops `args`.
    pub command: &'static str,
    /// What `init` adds to the command. The hook works without it too.
    option: Option<&'static str>,
    /// Longer than the hook's own deadline.
    timeout_seconds: u32,
}

impl Hook {
    pub fn command_line(&self) -> String {
        match self.option {
            Some(option) => format!("{} {option}", self.command),
            None => self.command.to_owned(),
        }
    }
}

const fn hook(moment: Moment, command: &'static str, timeout_seconds: u32) -> Hook {
    Hook {
        extra: None,
        moment,
        command,
        timeout_seconds,
        option: None,
    }
}

pub const STOP: Hook = hook(Moment::Stop, "validate_kb --hook", 30);

pub const HOOKS: [Hook; 8] = [
    hook(Moment::SessionStart, "kbcheck hook start", 30),
    hook(Moment::Prompt, "kbcheck hook start", 30),
    Hook {
        option: Some("--edited"),
        ..hook(Moment::AfterChange, "normalize_punctuation", 10)
    },
    hook(Moment::AfterChange, "kbcheck hook review", 10),
    STOP,
    Hook {
        extra: Some(Extra::Guard),

        ..hook(Moment::BeforeChange, "kbcheck hook guard", 10)
    },
    Hook {
        extra: Some(Extra::Context),
        ..hook(Moment::SessionStart, "kbcheck hook context", 30)
    },
    Hook {
        extra: Some(Extra::Log),
        ..hook(Moment::AfterAnyTool, "kbcheck hook log", 10)
    },
];

/// One client's settings file.
pub struct Wiring {
    pub file: &'static str,
    /// A file of the user's own, whose hooks run too.
    pub personal_file: Option<&'static str>,
    /// What the user must do before the hooks run.
    pub note: Option<&'static str>,
    pub layout: Layout,
    events: Events,
    /// Matchers, for the tools that change files.
    before_change: &'static str,
    after_change: &'static str,
    /// How a command names the project's folder.
    project: Project,
    timeout_key: &'static str,
    timeout_units_per_second: u32,
    /// Where the client would block if a hook failed, as it does for someone who lacks kbcheck.
    fails_closed: &'static [Moment],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// An event lists groups, each with a matcher and handlers.
    Groups,
    /// An event lists handlers, and the file states a version.
    Handlers,
}

enum Project {
    Variable(&'static str),
    /// Hooks run in the session's folder, which may lie deeper.
    AskGit,
    WorkingDirectory,
}

struct Events {
    session_start: &'static str,
    prompt: &'static str,
    before_tool: &'static str,
    after_tool: &'static str,
    stop: &'static str,
}

const CLAUDE: Wiring = Wiring {
    file: ".claude/settings.json",
    personal_file: Some(".claude/settings.local.json"),
    note: None,
    layout: Layout::Groups,
    events: Events {
        session_start: "SessionStart",
        prompt: "UserPromptSubmit",
        before_tool: "PreToolUse",
        after_tool: "PostToolUse",
        stop: "Stop",
    },
    before_change: "Write|Edit|NotebookEdit|Bash|PowerShell",
    after_change: "Write|Edit|Bash|PowerShell",
    project: Project::Variable("\"$CLAUDE_PROJECT_DIR\""),
    timeout_key: "timeout",
    timeout_units_per_second: 1,
    fails_closed: &[],
};

const CODEX: Wiring = Wiring {
    file: ".codex/hooks.json",
    personal_file: None,
    note: Some(
        "Codex runs no hook until you trust it: open Codex here, trust the project, then approve each hook under /hooks. \
        Do so again after editing one; `codex exec` skips untrusted hooks without a word.",
    ),
    project: Project::AskGit,
    ..CLAUDE
};

const CURSOR: Wiring = Wiring {
    file: ".cursor/hooks.json",
    personal_file: None,
    layout: Layout::Handlers,
    events: Events {
        session_start: "sessionStart",
        prompt: "beforeSubmitPrompt",
        before_tool: "preToolUse",
        after_tool: "postToolUse",
        stop: "stop",
    },
    before_change: "^(Write|Delete|Shell)$",
    after_change: "^(Write|Delete|Shell)$",
    project: Project::WorkingDirectory,
    ..CLAUDE
};

const GEMINI: Wiring = Wiring {
    file: ".gemini/settings.json",
    personal_file: None,
    note: Some("Gemini CLI runs a project's hooks only in a folder that you have trusted."),
    layout: Layout::Groups,
    events: Events {
        session_start: "SessionStart",
        prompt: "BeforeAgent",
        before_tool: "BeforeTool",
        after_tool: "AfterTool",
        stop: "AfterAgent",
    },
    before_change: "^(write_file|replace|run_shell_command)$",
    after_change: "^(write_file|replace|run_shell_command)$",
    // The client quotes it.
    project: Project::Variable("$GEMINI_PROJECT_DIR"),
    timeout_key: "timeout",
    timeout_units_per_second: 1000,
    fails_closed: &[
        Moment::Prompt,
        Moment::BeforeChange,
        Moment::AfterChange,
        Moment::AfterAnyTool,
        Moment::Stop,
    ],
};

const COPILOT: Wiring = Wiring {
    file: ".github/hooks/kbcheck.json",
    personal_file: None,
    note: Some("Copilot CLI runs a project's hooks only in a folder that you have trusted."),
    layout: Layout::Handlers,
    events: Events {
        prompt: "userPromptSubmitted",
        stop: "agentStop",
        ..CURSOR.events
    },
    before_change: "create|edit|str_replace_editor|apply_patch|bash|powershell",
    after_change: "create|edit|str_replace_editor|apply_patch|bash|powershell",
    project: Project::WorkingDirectory,
    timeout_key: "timeoutSec",
    timeout_units_per_second: 1,
    fails_closed: &[Moment::BeforeChange],
};

impl Project {
    fn in_shell(&self, root: &Root) -> String {
        match self {
            Self::Variable(variable) => (*variable).to_owned(),
            Self::AskGit if root.is_repository() => {
                let mut words = r#""$(git rev-parse --show-toplevel)""#.to_owned();
                if !root.folder.is_empty() {
                    words += &format!("/{}", shlex::try_quote(&root.folder).unwrap_or_default());
                }
                words
            }
            Self::AskGit | Self::WorkingDirectory => ".".to_owned(),
        }
    }
}

impl Wiring {
    pub fn of(agent: Agent) -> &'static Self {
        match agent {
            Agent::Claude => &CLAUDE,
            Agent::Codex => &CODEX,
            Agent::Cursor => &CURSOR,
            Agent::Gemini => &GEMINI,
            Agent::Copilot => &COPILOT,
        }
    }

    pub fn event(&self, hook: &Hook) -> &'static str {
        match hook.moment {
            Moment::SessionStart => self.events.session_start,
            Moment::Prompt => self.events.prompt,
            Moment::BeforeChange => self.events.before_tool,
            Moment::AfterChange | Moment::AfterAnyTool => self.events.after_tool,
            Moment::Stop => self.events.stop,
        }
    }

    pub fn matcher(&self, hook: &Hook) -> Option<&'static str> {
        match hook.moment {
            Moment::BeforeChange => Some(self.before_change),
            Moment::AfterChange => Some(self.after_change),
            Moment::AfterAnyTool if self.layout == Layout::Groups => Some("*"),
            Moment::AfterAnyTool | Moment::SessionStart | Moment::Prompt | Moment::Stop => None,
        }
    }

    /// What to add to the list of the hook's event.
    pub fn entry(&self, hook: &Hook, root: &Root) -> Value {
        let mut command = hook.command_line();
        if root.has_own_copy() {
            command = format!("{}/{NODE_PROGRAMS}/{command}", self.project.in_shell(root));
        }
        if self.fails_closed.contains(&hook.moment) {
            command += "; exit 0";
        }
        let mut handler = json!({ "type": "command", "command": command });
        handler[self.timeout_key] = json!(hook.timeout_seconds * self.timeout_units_per_second);

        let mut entry = match self.layout {
            Layout::Groups => json!({}),
            Layout::Handlers => handler.take(),
        };
        if let Some(matcher) = self.matcher(hook) {
            entry["matcher"] = matcher.into();
        }
        if self.layout == Layout::Groups {
            entry["hooks"] = json!([handler]);
        }
        entry
    }
}
