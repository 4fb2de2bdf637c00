//! Claude Code 2.1.358, by the schema in its SDK, its hooks reference, and runs of the client.

use serde_json::{Value, json};

use super::answers::{Answers, Budget, Message, Notice};
use super::settings::{
    Engine, Field, FileRules, HandlerRules, HandlerType, Layout, Loss, MatcherSyntax, Matches,
    Names, Runs, Settings, Switch, Version,
};
use super::wiring::{Commands, Events, Moment, Project, Windows, Wiring};
use super::{Client, Tools};
use crate::shell::Dialect;

pub static CLAUDE: Client = Client {
    id: "claude",
    is_sender_of: |payload| payload.get("prompt_id").is_some(),
    tools: TOOLS,
    states_what_it_wrote: true,
    marks_first_stop: true,
    answers: ANSWERS,
    wiring: Some(Wiring::Commands(COMMANDS)),
    note: None,
    settings: Some(&SETTINGS),
};

pub const TOOLS: Tools = Tools {
    writers: Names("Write Edit NotebookEdit"),
    shells: &[
        ("Bash", Dialect::Posix),
        ("PowerShell", Dialect::PowerShell),
    ],
    readers: Some(Names("Read Grep Glob NotebookRead")),
    finisher: None,
};

pub const ANSWERS: Answers = Answers {
    words,
    can_ask: true,
    notice: Notice::SystemMessage,
    // It replaces more than 10,000 units with a preview.
    budget: Budget::Utf16Units(9_800),
};

pub const COMMANDS: Commands = Commands {
    file: ".claude/settings.json",
    personal_file: Some(".claude/settings.local.json"),
    has_groups: true,
    events: Events {
        session_start: "SessionStart",
        prompt: "UserPromptSubmit",
        before_tool: "PreToolUse",
        after_tool: "PostToolUse",
        stop: "Stop",
    },
    anchors_matchers: false,
    project: Project::Variable("CLAUDE_PROJECT_DIR"),
    windows: Windows::ShellField,
    timeout_key: "timeout",
    timeout_units_per_second: 1,
    // Copilot CLI loads this file too.
    fails_closed: &[Moment::BeforeChange],
};

pub fn words(message: Message) -> Value {
    match message {
        Message::Briefing(text) => added_context("SessionStart", &text),
        Message::News(text) => added_context("PostToolUse", &text),
        Message::Block(reason) => json!({ "decision": "block", "reason": reason }),
        Message::Ask(reason) => permission("ask", &reason),
        Message::Deny(reason) => permission("deny", &reason),
    }
}

pub fn added_context(event: &str, text: &str) -> Value {
    json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": text } })
}

pub fn permission(decision: &str, reason: &str) -> Value {
    json!({
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": decision,
            "permissionDecisionReason": reason,
        }
    })
}

const ON_FAILURE: (Names, Field) = (Names("onFailure"), Field::OneOf(Names("continue block")));

pub static SETTINGS: Settings = Settings {
    name: "Claude Code",
    folders: Names(".claude .agents"),
    settings: Names("settings.json settings.local.json hooks.json"),
    manifest: ".claude-plugin/plugin.json",
    file: FileRules {
        allows_comments: false,
        version: Version::Unread,
        only_keys: None,
        other_keys: Names(""),
        layout: Layout::Groups,
        off_switch: Some(Switch { keys: &["disableAllHooks"], value: true }),
        on_unknown_event: Loss::Entry,
    },
    events: &[
        (
            Matches::Tools,
            Names("PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionDenied
                PreSkillShellCommand"),
        ),
        (Matches::OneOf(Names("startup resume clear compact fork")), Names("SessionStart")),
        (Matches::OneOf(Names("clear resume logout prompt_input_exit other")), Names("SessionEnd")),
        (Matches::OneOf(Names("init maintenance")), Names("Setup")),
        (Matches::OneOf(Names("manual auto")), Names("PreCompact PostCompact")),
        (
            Matches::OneOf(Names("user_settings project_settings local_settings policy_settings skills")),
            Names("ConfigChange"),
        ),
        (
            Matches::OneOf(Names("session_start nested_traversal path_glob_match include compact")),
            Names("InstructionsLoaded"),
        ),
        (
            Matches::Other,
            Names("Notification StopFailure SubagentStart SubagentStop PreModelSwitch PostModelSwitch
                FileChanged DirectoryAdded UserPromptExpansion Elicitation ElicitationResult Interrupt"),
        ),
        (
            Matches::Nothing,
            Names("UserPromptSubmit Stop PostToolBatch TeammateIdle TaskCreated TaskCompleted
                WorktreeCreate WorktreeRemove CwdChanged MessageDisplay"),
        ),
    ],
    matchers: MatcherSyntax {
        separators: &['|', ','],
        also_in_lists: &['-', ' '],
        engine: Engine::JavaScript,
        allows_null: false,
    },
    tools: Names("Bash PowerShell Read Write Edit NotebookEdit Glob Grep WebFetch WebSearch Agent Task Skill"),
    handlers: HandlerRules {
        types: &[
            HandlerType {
                name: "command",
                required: &[Names("command")],
                fields: &[
                    (Names("command"), Field::Command),
                    (Names("args"), Field::Arguments),
                    (Names("shell"), Field::OneOf(Names("bash powershell"))),
                    (Names("async asyncRewake holdsTools"), Field::Flag),
                    (Names("rewakeMessage rewakeSummary"), Field::Text),
                    (Names("cloud startsIn"), Field::Any),
                    ON_FAILURE,
                ],
                runs: Runs::Always,
            },
            HandlerType {
                name: "http",
                required: &[Names("url")],
                fields: &[
                    (Names("url"), Field::Url),
                    (Names("headers"), Field::Table),
                    (Names("allowedEnvVars"), Field::Texts),
                    (Names("cloud"), Field::Any),
                    ON_FAILURE,
                ],
                runs: Runs::Except(Names("SessionStart Setup")),
            },
            HandlerType {
                name: "mcp_tool",
                required: &[Names("server"), Names("tool")],
                fields: &[
                    (Names("server tool"), Field::Text),
                    (Names("input"), Field::Table),
                    (Names("onFailure"), Field::Any),
                ],
                runs: Runs::Always,
            },
            HandlerType {
                name: "prompt",
                required: &[Names("prompt")],
                fields: &[(Names("prompt model"), Field::Text), (Names("continueOnBlock"), Field::Flag)],
                runs: Runs::Only(Names("PreToolUse PostToolUse PostToolUseFailure PostToolBatch PermissionDenied
                    PreSkillShellCommand Stop SubagentStop TaskCreated TaskCompleted TeammateIdle
                    UserPromptExpansion UserPromptSubmit PermissionRequest")),
            },
            HandlerType {
                name: "agent",
                required: &[Names("prompt")],
                fields: &[(Names("prompt model"), Field::Text)],
                runs: Runs::Only(Names("PreToolUse PostToolUse PostToolUseFailure PostToolBatch PermissionDenied
                    PreSkillShellCommand Stop SubagentStop TaskCreated TaskCompleted TeammateIdle
                    UserPromptExpansion UserPromptSubmit")),
            },
        ],
        default_type: None,
        fields: &[
            (Names("if"), Field::Condition),
            (Names("timeout"), Field::Seconds),
            (Names("statusMessage"), Field::Text),
            (Names("once"), Field::Flag),
        ],
        default_timeout_seconds: 600,
        on_malformed: Loss::Entry,
    },
    variables: Names("CLAUDE_PROJECT_DIR CLAUDE_PLUGIN_ROOT CLAUDE_PLUGIN_DATA CLAUDE_ENV_FILE
        CLAUDE_CONFIG_DIR CLAUDE_SKILL_DIR CLAUDE_EFFORT"),
    quotes_variables: false,
};
