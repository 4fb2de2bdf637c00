//! Codex CLI 0.177.3, by its source and by what the client lists as loaded.

use super::answers::{Answers, Budget};
use super::settings::{
    Engine, Field, FileRules, HandlerRules, HandlerType, Layout, Loss, MatcherSyntax, Matches,
    Names, Runs, Settings, Switch, Version,
};
use super::wiring::{Commands, Project, Windows, Wiring};
use super::{Client, Tools, claude, transcript_has};
use crate::shell::Dialect;

pub static CODEX: Client = Client {
    id: "codex",
    // Its SessionStart has no turn, so only the name of the transcript tells.
    is_sender_of: |payload| {
        payload.get("turn_id").is_some() || transcript_has(payload, "/rollout-")
    },
    tools: Tools {
        writers: Names("Write Edit apply_patch"),
        shells: &[("Bash", Dialect::Posix)],
        ..claude::TOOLS
    },
    answers: Answers {
        can_ask: false,
        // Of more than 10,000, it keeps the head and the tail.
        budget: Budget::Bytes(9_800),
        ..claude::ANSWERS
    },
    wiring: Some(Wiring::Commands(Commands {
        file: ".codex/hooks.json",
        personal_file: None,
        project: Project::AskGit,
        windows: Windows::Key("commandWindows"),
        fails_closed: &[],
        ..claude::COMMANDS
    })),
    note: Some(
        "Codex runs no hook until you trust it: open Codex here, trust the project, then approve each hook under /hooks. \
         Do so again after editing one; `codex exec` skips untrusted hooks without a word.",
    ),
    settings: Some(&SETTINGS),
    ..claude::CLAUDE
};

pub static SETTINGS: Settings = Settings {
    name: "Codex",
    folders: Names(".codex"),
    settings: Names("hooks.json config.toml"),
    manifest: ".codex-plugin/plugin.json",
    file: FileRules {
        allows_comments: false,
        version: Version::Unread,
        only_keys: Some(Names("hooks description")),
        other_keys: Names("state"),
        layout: Layout::Groups,
        off_switch: Some(Switch {
            keys: &["features", "hooks"],
            value: false,
        }),
        on_unknown_event: Loss::Entry,
    },
    events: &[
        (
            Matches::Tools,
            Names("PreToolUse PostToolUse PermissionRequest"),
        ),
        (
            Matches::OneOf(Names("startup resume clear compact fork")),
            Names("SessionStart"),
        ),
        (
            Matches::OneOf(Names("manual auto")),
            Names("PreCompact PostCompact"),
        ),
        (
            Matches::Other,
            Names("SessionEnd SubagentStart SubagentStop"),
        ),
        (
            Matches::Nothing,
            Names("UserPromptSubmit Stop Interrupt PreModelRequest PostModelRequest"),
        ),
    ],
    matchers: MatcherSyntax {
        separators: &['|'],
        also_in_lists: &[],
        engine: Engine::Rust,
        allows_null: true,
    },
    tools: Names("Bash apply_patch Edit Write Agent"),
    handlers: HandlerRules {
        types: &[
            HandlerType {
                name: "command",
                required: &[Names("command")],
                fields: &[
                    (Names("command"), Field::Command),
                    (
                        Names("commandWindows command_windows"),
                        Field::WindowsCommand,
                    ),
                    (Names("async"), Field::Flag),
                    (Names("additionalContextLimit"), Field::Count),
                    (Names("args"), Field::DroppedArguments),
                ],
                runs: Runs::Always,
            },
            HandlerType {
                name: "mcp_tool",
                required: &[Names("server"), Names("tool")],
                fields: &[
                    (Names("server tool"), Field::Text),
                    (Names("input"), Field::Table),
                ],
                runs: Runs::Except(Names("SessionEnd")),
            },
            HandlerType {
                name: "prompt",
                required: &[],
                fields: &[],
                runs: Runs::Never,
            },
            HandlerType {
                name: "agent",
                required: &[],
                fields: &[],
                runs: Runs::Never,
            },
        ],
        default_type: None,
        fields: &[
            (Names("timeout"), Field::WholeSeconds),
            (Names("statusMessage"), Field::Text),
            (Names("onFailure"), Field::OneOf(Names("continue block"))),
            (Names("if"), Field::IgnoredCondition),
        ],
        default_timeout_seconds: 600,
        on_malformed: Loss::WholeFile,
    },
    variables: Names("CLAUDE_PLUGIN_ROOT CLAUDE_PLUGIN_DATA"),
    quotes_variables: false,
};
