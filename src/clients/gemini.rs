//! Gemini CLI 0.72.0, by its source and its hooks reference.

use serde_json::{Value, json};

use super::answers::{Answers, Message};
use super::settings::{
    Engine, Field, FileRules, HandlerRules, HandlerType, Layout, Loss, MatcherSyntax, Matches,
    Names, Runs, Settings, Switch, Version,
};
use super::wiring::{Commands, Events, Moment, Project, Windows, Wiring};
use super::{Client, SYSTEM_SHELL, Tools, claude};

pub static GEMINI: Client = Client {
    id: "gemini",
    is_sender_of: |payload| match payload["hook_event_name"].as_str() {
        Some("BeforeAgent" | "AfterAgent" | "BeforeTool" | "AfterTool" | "PreCompress") => true,
        Some("SessionStart") => payload.get("timestamp").is_some(),
        _ => false,
    },
    tools: Tools {
        writers: Names("write_file replace"),
        shells: &[("run_shell_command", SYSTEM_SHELL)],
        readers: None,
        finisher: None,
    },
    states_what_it_wrote: false,
    // Its `stop_hook_active` is false again after each tool call.
    marks_first_stop: false,
    answers: Answers {
        words,
        ..claude::ANSWERS
    },
    wiring: Some(Wiring::Commands(Commands {
        file: ".gemini/settings.json",
        personal_file: None,
        has_groups: true,
        events: Events {
            session_start: "SessionStart",
            prompt: "BeforeAgent",
            before_tool: "BeforeTool",
            after_tool: "AfterTool",
            stop: "AfterAgent",
        },
        anchors_matchers: true,
        project: Project::WorkingDirectory,
        windows: Windows::PowerShell,
        timeout_key: "timeout",
        timeout_units_per_second: 1000,
        fails_closed: &[
            Moment::Prompt,
            Moment::BeforeChange,
            Moment::AfterChange,
            Moment::AfterAnyTool,
            Moment::Stop,
        ],
    })),
    note: Some("Gemini CLI runs a project's hooks only in a folder that you have trusted."),
    settings: Some(&SETTINGS),
};

fn words(message: Message) -> Value {
    match message {
        Message::Briefing(text) => {
            let mut line = claude::added_context("SessionStart", &text);
            // Copilot CLI sends Claude Code's hooks a SessionStart that looks the same.
            line["additionalContext"] = text.into();
            line
        }
        Message::News(text) => claude::added_context("AfterTool", &text),
        Message::Block(reason) => json!({ "decision": "block", "reason": reason }),
        Message::Ask(reason) => {
            json!({ "decision": "ask", "reason": reason, "systemMessage": reason })
        }
        Message::Deny(reason) => json!({ "decision": "deny", "reason": reason }),
    }
}

pub static SETTINGS: Settings = Settings {
    name: "Gemini CLI",
    folders: Names(".gemini"),
    settings: Names("settings.json"),
    manifest: "gemini-extension.json",
    file: FileRules {
        allows_comments: true,
        version: Version::Unread,
        only_keys: None,
        other_keys: Names("enabled disabled notifications"),
        layout: Layout::Groups,
        off_switch: Some(Switch {
            keys: &["hooksConfig", "enabled"],
            value: false,
        }),
        on_unknown_event: Loss::Entry,
    },
    events: &[
        (Matches::Tools, Names("BeforeTool AfterTool")),
        (
            Matches::Exactly(Names("startup resume clear")),
            Names("SessionStart"),
        ),
        (
            Matches::Exactly(Names("exit clear logout prompt_input_exit other")),
            Names("SessionEnd"),
        ),
        (Matches::Exactly(Names("manual auto")), Names("PreCompress")),
        (Matches::Other, Names("Notification")),
        (
            Matches::Nothing,
            Names("BeforeAgent AfterAgent BeforeModel AfterModel BeforeToolSelection"),
        ),
    ],
    matchers: MatcherSyntax {
        separators: &[],
        also_in_lists: &[],
        engine: Engine::JavaScript,
        allows_null: true,
    },
    tools: Names(
        "run_shell_command read_file read_many_files write_file replace glob grep_search
        list_directory web_fetch google_web_search",
    ),
    handlers: HandlerRules {
        types: &[HandlerType {
            name: "command",
            required: &[Names("command")],
            fields: &[(Names("command"), Field::Command)],
            runs: Runs::Always,
        }],
        default_type: None,
        fields: &[
            (Names("timeout"), Field::Milliseconds),
            (Names("name env"), Field::Any),
            (Names("args"), Field::DroppedArguments),
            (Names("if"), Field::IgnoredCondition),
        ],
        default_timeout_seconds: 60,
        on_malformed: Loss::Entry,
    },
    variables: Names("GEMINI_PROJECT_DIR CLAUDE_PROJECT_DIR"),
    quotes_variables: true,
};
