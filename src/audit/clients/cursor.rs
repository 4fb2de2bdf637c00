//! Cursor, by the source of its SDK 1.5.3. The editor may differ.

use super::{
    Client, Engine, Field, FileRules, HandlerRules, HandlerType, Layout, Loss, MatcherSyntax,
    Matches, Names, Runs, Version,
};

pub static CURSOR: Client = Client {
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
