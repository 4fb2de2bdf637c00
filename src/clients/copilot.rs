//! GitHub Copilot CLI 1.0.102, by its hooks reference. It also takes Claude Code's names and layout.

use serde_json::{Value, json};

use super::answers::{Answers, Budget, Message, Notice};
use super::settings::{
    Engine, Field, FileRules, HandlerRules, HandlerType, Layout, Loss, MatcherSyntax, Matches,
    Names, Runs, Settings, Switch, Version,
};
use super::wiring::{Commands, Events, Moment, Windows, Wiring};
use super::{Client, Tools, claude, cursor};
use crate::shell::Dialect;

/// Hooks that are wired for Claude Code get Claude's names for the payload's fields and for the tools.
pub static COPILOT: Client = Client {
    id: "copilot",
    is_sender_of: |payload| {
        payload.get("sessionId").is_some() || payload.get("timestamp").is_some()
    },
    tools: Tools {
        writers: Names("create edit str_replace_editor apply_patch"),
        shells: &[
            ("bash", Dialect::Posix),
            ("powershell", Dialect::PowerShell),
        ],
        readers: None,
        // On autopilot it ignores a block at the stop that follows this tool.
        finisher: Some("task_complete"),
    },
    states_what_it_wrote: false,
    marks_first_stop: true,
    answers: Answers {
        words,
        can_ask: true,
        notice: Notice::ProgressLine,
        // It keeps 10 kB of all that the hooks of one call say, and we have two.
        budget: Budget::Bytes(4_800),
    },
    wiring: Some(Wiring::Commands(Commands {
        file: ".github/hooks/kbcheck.json",
        events: Events {
            prompt: "userPromptSubmitted",
            stop: "agentStop",
            ..cursor::COMMANDS.events
        },
        anchors_matchers: false,
        windows: Windows::Key("powershell"),
        timeout_key: "timeoutSec",
        fails_closed: &[Moment::BeforeChange, Moment::BeforeFinish],
        ..cursor::COMMANDS
    })),
    note: Some(
        "Copilot CLI runs a project's hooks only in a folder that you have trusted. VS Code's agent runs the same file.",
    ),
    settings: Some(&SETTINGS),
};

fn words(message: Message) -> Value {
    match message {
        Message::Briefing(text) | Message::News(text) => json!({ "additionalContext": text }),
        Message::Block(reason) => json!({ "decision": "block", "reason": reason }),
        Message::Ask(reason) => permission("ask", &reason),
        Message::Deny(reason) => permission("deny", &reason),
    }
}

/// In the shapes of both wirings.
fn permission(decision: &str, reason: &str) -> Value {
    let mut line = claude::permission(decision, reason);
    line["permissionDecision"] = decision.into();
    line["permissionDecisionReason"] = reason.into();
    line
}

pub static SETTINGS: Settings = Settings {
    name: "Copilot CLI",
    folders: Names(".github .copilot"),
    settings: Names("hooks/*.json copilot/settings.json copilot/settings.local.json"),
    manifest: ".github/plugin/plugin.json",
    file: FileRules {
        allows_comments: true,
        version: Version::Optional,
        only_keys: None,
        other_keys: Names(""),
        layout: Layout::Either,
        off_switch: Some(Switch {
            keys: &["disableAllHooks"],
            value: true,
        }),
        on_unknown_event: Loss::Entry,
    },
    events: &[
        (
            Matches::Tools,
            Names(
                "preToolUse postToolUse permissionRequest PreToolUse PostToolUse PermissionRequest",
            ),
        ),
        (
            Matches::OneOf(Names("manual auto")),
            Names("preCompact PreCompact"),
        ),
        (
            Matches::Other,
            Names(
                "notification Notification subagentStart SubagentStart subagentStop SubagentStop
                postToolUseFailure PostToolUseFailure sessionStart SessionStart preMcpToolCall",
            ),
        ),
        (
            Matches::Nothing,
            Names(
                "sessionEnd SessionEnd userPromptSubmitted UserPromptSubmit userPromptTransformed
                agentStop Stop errorOccurred ErrorOccurred",
            ),
        ),
    ],
    matchers: MatcherSyntax {
        separators: &['|'],
        also_in_lists: &[],
        engine: Engine::JavaScript,
        allows_null: true,
    },
    tools: Names(
        "bash powershell view create edit str_replace_editor apply_patch grep glob task web_fetch
        Bash Read Write Edit Grep Glob WebFetch WebSearch Agent Task",
    ),
    handlers: HandlerRules {
        types: &[
            HandlerType {
                name: "command",
                required: &[Names("command bash powershell exec")],
                fields: &[
                    (Names("command bash"), Field::Command),
                    (Names("powershell"), Field::WindowsCommand),
                    (Names("exec"), Field::Program),
                    (Names("args"), Field::Texts),
                    (Names("cwd"), Field::Text),
                    (Names("env"), Field::Table),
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
                ],
                runs: Runs::Always,
            },
            HandlerType {
                name: "prompt",
                required: &[Names("prompt")],
                fields: &[(Names("prompt"), Field::Text)],
                runs: Runs::Only(Names("sessionStart SessionStart")),
            },
        ],
        default_type: Some("command"),
        fields: &[
            (Names("timeoutSec timeout"), Field::Seconds),
            (Names("matcher"), Field::Any),
        ],
        default_timeout_seconds: 30,
        on_malformed: Loss::Entry,
    },
    variables: Names("CLAUDE_PROJECT_DIR CLAUDE_PLUGIN_ROOT CLAUDE_PLUGIN_DATA"),
    quotes_variables: false,
};
