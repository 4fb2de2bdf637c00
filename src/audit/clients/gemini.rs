//! Gemini CLI 0.72.0, by its source and its hooks reference.

use super::{
    Client, Engine, Field, FileRules, HandlerRules, HandlerType, Layout, Loss, MatcherSyntax,
    Matches, Names, Runs, Switch, Version,
};

pub static GEMINI: Client = Client {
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
