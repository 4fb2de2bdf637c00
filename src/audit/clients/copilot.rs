//! GitHub Copilot CLI 1.0.102, by its hooks reference. It also takes Claude Code's names and layout.

use super::{
    Client, Engine, Field, FileRules, HandlerRules, HandlerType, Layout, Loss, MatcherSyntax,
    Matches, Names, Runs, Switch, Version,
};

pub static COPILOT: Client = Client {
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
