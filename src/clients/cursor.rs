//! Cursor, by the source of its SDK 1.5.3. The editor may differ.

use serde_json::{Value, json};

use super::answers::{Answers, Budget, Message, Notice};
use super::settings::{
    Engine, Field, FileRules, HandlerRules, HandlerType, Layout, Loss, MatcherSyntax, Matches,
    Names, Runs, Settings, Version,
};
use super::wiring::{Commands, Events, Project, Windows, Wiring};
use super::{Client, SYSTEM_SHELL, Tools};

/// Hooks that are wired for Claude Code get these payloads too.
pub static CURSOR: Client = Client {
    id: "cursor",
    is_sender_of: |payload| {
        payload.get("cursor_version").is_some() || payload.get("workspace_roots").is_some()
    },
    tools: Tools {
        writers: Names("Write Delete"),
        shells: &[("Shell", SYSTEM_SHELL)],
        readers: None,
        finisher: None,
    },
    states_what_it_wrote: false,
    marks_first_stop: true,
    answers: Answers {
        words,
        can_ask: false,
        // It shows the user nothing at a stop, but its log of hooks has the notice.
        notice: Notice::SystemMessage,
        // It drops all that the hooks of one call say if that passes 10,000, and we have two.
        budget: Budget::Utf16Units(4_800),
    },
    wiring: Some(Wiring::Commands(COMMANDS)),
    note: None,
    settings: Some(&SETTINGS),
};

pub const COMMANDS: Commands = Commands {
    file: ".cursor/hooks.json",
    personal_file: None,
    has_groups: false,
    events: Events {
        session_start: "sessionStart",
        prompt: "beforeSubmitPrompt",
        before_tool: "preToolUse",
        after_tool: "postToolUse",
        stop: "stop",
    },
    anchors_matchers: true,
    project: Project::WorkingDirectory,
    windows: Windows::PowerShell,
    timeout_key: "timeout",
    timeout_units_per_second: 1,
    fails_closed: &[],
};

fn words(message: Message) -> Value {
    match message {
        Message::Briefing(text) | Message::News(text) => json!({ "additional_context": text }),
        Message::Block(reason) => json!({ "followup_message": reason }),
        Message::Ask(reason) | Message::Deny(reason) => {
            json!({ "permission": "deny", "user_message": reason, "agent_message": reason })
        }
    }
}

pub static SETTINGS: Settings = Settings {
    name: "Cursor",
    folders: Names(".cursor"),
    settings: Names("hooks.json"),
    manifest: ".cursor-plugin/plugin.json",
    file: FileRules {
        allows_comments: true,
        version: Version::Required,
        only_keys: None,
        other_keys: Names(""),
        layout: Layout::Handlers,
        off_switch: None,
        on_unknown_event: Loss::WholeFile,
    },
    events: &[
        (
            Matches::Tools,
            Names("preToolUse postToolUse postToolUseFailure"),
        ),
        (
            Matches::Other,
            Names(
                "beforeShellExecution afterShellExecution beforeMCPExecution afterMCPExecution
                beforeReadFile afterFileEdit beforeTabFileRead afterTabFileEdit beforeSubmitPrompt
                stop afterAgentResponse afterAgentThought subagentStart subagentStop",
            ),
        ),
        (
            Matches::Nothing,
            Names("sessionStart sessionEnd preCompact workspaceOpen"),
        ),
    ],
    matchers: MatcherSyntax {
        separators: &[],
        also_in_lists: &[],
        engine: Engine::JavaScript,
        allows_null: false,
    },
    tools: Names("Shell Read Write Delete List Grep Task WebFetch WebSearch"),
    handlers: HandlerRules {
        types: &[
            HandlerType {
                name: "command",
                required: &[Names("command")],
                fields: &[(Names("command"), Field::Command)],
                runs: Runs::Always,
            },
            HandlerType {
                name: "prompt",
                required: &[Names("prompt")],
                fields: &[(Names("prompt model"), Field::Text)],
                runs: Runs::Always,
            },
        ],
        default_type: Some("command"),
        fields: &[
            (Names("timeout"), Field::Seconds),
            (Names("failClosed"), Field::Flag),
            (Names("matcher loop_limit"), Field::Any),
        ],
        default_timeout_seconds: 60,
        on_malformed: Loss::WholeFile,
    },
    variables: Names("CURSOR_PROJECT_DIR CLAUDE_PROJECT_DIR CLAUDE_PLUGIN_ROOT"),
    quotes_variables: false,
};
