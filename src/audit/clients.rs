//! What each client accepts, as data. Claude Code 2.1.358 and Codex CLI 0.177.3.

/// What an event's `matcher` is compared with.
#[derive(Clone, Copy, PartialEq)]
pub enum Matches {
    /// Tool names. Only these events read `if`.
    Tools,
    Other,
    /// The matcher is ignored.
    Nothing,
}

pub struct Client {
    pub name: &'static str,
    events: &'static [(Matches, &'static str)],
    /// Whether a handler's `args` and `if` are read.
    pub reads_args: bool,
    /// The variables of its own that it sets for hooks.
    pub variables: &'static [&'static str],
}

pub static CLAUDE: Client = Client {
    name: "Claude Code",
    events: &[
        (
            Matches::Tools,
            "PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionDenied PreSkillShellCommand",
        ),
        (
            Matches::Other,
            "SessionStart SessionEnd Setup Notification StopFailure SubagentStart SubagentStop PreCompact PostCompact",
        ),
        (
            Matches::Other,
            "PreModelSwitch PostModelSwitch InstructionsLoaded FileChanged DirectoryAdded ConfigChange",
        ),
        (
            Matches::Other,
            "UserPromptExpansion Elicitation ElicitationResult Interrupt",
        ),
        (
            Matches::Nothing,
            "UserPromptSubmit Stop PostToolBatch TeammateIdle TaskCreated TaskCompleted",
        ),
        (
            Matches::Nothing,
            "WorktreeCreate WorktreeRemove CwdChanged MessageDisplay",
        ),
    ],
    reads_args: true,
    variables: &[
        "CLAUDE_PROJECT_DIR",
        "CLAUDE_PLUGIN_ROOT",
        "CLAUDE_PLUGIN_DATA",
        "CLAUDE_ENV_FILE",
        "CLAUDE_CONFIG_DIR",
        "CLAUDE_SKILL_DIR",
        "CLAUDE_EFFORT",
    ],
};

pub static CODEX: Client = Client {
    name: "Codex",
    events: &[
        (Matches::Tools, "PreToolUse PostToolUse PermissionRequest"),
        (
            Matches::Other,
            "SessionStart SessionEnd PreCompact PostCompact SubagentStart SubagentStop Interrupt",
        ),
        (Matches::Nothing, "UserPromptSubmit Stop"),
    ],
    reads_args: false,
    variables: &[],
};

impl Client {
    /// `None` for an event that we do not know.
    pub fn matches(&self, event: &str) -> Option<Matches> {
        let (_, matches) = self.events().find(|(name, _)| *name == event)?;
        Some(matches)
    }

    pub fn events(&self) -> impl Iterator<Item = (&'static str, Matches)> {
        self.events
            .iter()
            .flat_map(|(matches, names)| names.split(' ').map(|name| (name, *matches)))
    }
}

pub struct HandlerType {
    pub name: &'static str,
    pub required: &'static [&'static str],
    pub optional: &'static [&'static str],
}

pub const COMMON_FIELDS: [&str; 5] = ["type", "if", "timeout", "statusMessage", "once"];
pub const BOOLEAN_FIELDS: [&str; 4] = ["once", "async", "asyncRewake", "continueOnBlock"];

pub static HANDLER_TYPES: [HandlerType; 5] = [
    HandlerType {
        name: "command",
        required: &["command"],
        optional: &["args", "shell", "async", "asyncRewake", "onFailure"],
    },
    HandlerType {
        name: "http",
        required: &["url"],
        optional: &["headers", "allowedEnvVars", "onFailure"],
    },
    HandlerType {
        name: "mcp_tool",
        required: &["server", "tool"],
        optional: &["input", "onFailure"],
    },
    HandlerType {
        name: "prompt",
        required: &["prompt"],
        optional: &["model", "continueOnBlock"],
    },
    HandlerType {
        name: "agent",
        required: &["prompt"],
        optional: &["model"],
    },
];

/// Built-in tools, for telling a wrong letter case from a tool that we do not know.
pub const TOOLS: [&str; 10] = [
    "Bash",
    "Read",
    "Write",
    "Edit",
    "NotebookEdit",
    "Glob",
    "Grep",
    "WebFetch",
    "WebSearch",
    "Agent",
];

#[cfg(test)]
mod tests {
    #[test]
    fn the_tables_hold_every_event_of_those_versions() {
        assert_eq!(
            (
                super::CLAUDE.events().count(),
                super::CODEX.events().count()
            ),
            (35, 12)
        );
    }
}
