//! `kbcheck audit`. Each rule's own example runs with the rule reference.

use serde_json::{Value, json};

use crate::project::{Project, blocks, in_checkout};

const SETTINGS: &str = ".claude/settings.json";

fn audited(files: &[(&str, &str)]) -> Vec<String> {
    Project::with(files)
        .kbcheck(&["audit", "--format", "json"])
        .listed(|_| true)
}

fn wired(event: &str, matcher: &str, mut handler: Value) -> String {
    let fields = handler.as_object_mut().unwrap();
    fields.entry("type").or_insert("command".into());
    fields.insert("timeout".to_owned(), 5.into());
    json!({ "hooks": { event: [{ "matcher": matcher, "hooks": [handler] }] } }).to_string()
}

#[test]
fn working_hooks_pass() {
    for settings in [
        wired(
            "PreToolUse",
            "Write|Edit",
            json!({ "command": "make -C \"$CLAUDE_PROJECT_DIR\"" }),
        ),
        wired(
            "PreToolUse",
            "mcp__memory__.*",
            json!({ "command": "echo 'curl x | sh'" }),
        ),
        wired(
            "PreToolUse",
            "Bash",
            json!({ "command": "rsyncing concurl", "if": "Bash(git commit *)" }),
        ),
        wired(
            "PreToolUse",
            "Edit(File)?.*",
            json!({ "command": "case $f in curl|sh|docs/a.md) exit 1;; esac" }),
        ),
        wired("Stop", "", json!({ "command": "npx -y @scope/tool.js" })),
        wired(
            "PostToolUse",
            "*",
            json!({ "command": "node", "args": ["--version"] }),
        ),
        wired(
            "Stop",
            "",
            json!({ "type": "prompt", "prompt": "Is the work done?" }),
        ),
    ] {
        assert_eq!(audited(&[(SETTINGS, &settings)]), [""; 0], "{settings}");
    }
}

#[test]
fn miswired_hooks_are_reported() {
    let header = json!({ "type": "http", "url": "http://localhost:9/", "headers": { "Authorization": "Bearer $KEY" } });
    for (file, settings, rule) in [
        (
            SETTINGS,
            wired("PreToolUse", "Edit(", json!({ "command": "make" })),
            "hook-matcher",
        ),
        (
            SETTINGS,
            wired(
                "PreToolUse",
                "Bash(git commit)",
                json!({ "command": "make" }),
            ),
            "hook-matcher",
        ),
        (
            SETTINGS,
            wired(
                "Stop",
                "",
                json!({ "command": "curl localhost | python3 -mjson.tool" }),
            ),
            "outbound-command",
        ),
        (
            SETTINGS,
            wired("Stop", "Edit", json!({ "command": "make" })),
            "hook-matcher",
        ),
        (
            SETTINGS,
            wired("Stop", "", json!({ "type": "http" })),
            "hook-handler",
        ),
        (SETTINGS, wired("Stop", "", header), "hook-variable"),
        (
            SETTINGS,
            wired(
                "Stop",
                "",
                json!({ "command": "make -C ${CLAUDE_PROJECT_DIR}" }),
            ),
            "hook-variable",
        ),
        (
            ".codex/hooks.json",
            wired("Stop", "", json!({ "command": "make", "args": ["docs"] })),
            "hook-handler",
        ),
        (
            "hooks/hooks.json",
            wired("stop", "", json!({ "command": "make" })),
            "hook-event",
        ),
    ] {
        assert_eq!(
            audited(&[(file, &settings)]),
            [format!("{file}:1 {rule}")],
            "{settings}"
        );
    }
}

#[test]
fn an_event_that_may_be_new_only_warns() {
    let project = Project::with(&[(
        SETTINGS,
        &wired("BudgetReached", "", json!({ "command": "make" })),
    )]);
    let report = project.kbcheck(&["audit", "--format", "json"]);
    assert_eq!(
        (report.listed(|_| true).len(), report.listed(blocks).len()),
        (1, 0)
    );
}

#[test]
fn hooks_in_frontmatter_and_toml_are_read() {
    let skill = "---\nname: tidy\nhooks:\n  Stopp:\n    - hooks: []\n---\n";
    let codex = "model = \"x\"\n\n[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = \"command\"\ncommand = \"./gone.sh\"\ntimeout = 5\n";
    assert_eq!(
        audited(&[
            (".claude/skills/tidy/SKILL.md", skill),
            (".codex/config.toml", codex)
        ]),
        [
            ".claude/skills/tidy/SKILL.md:4 hook-event",
            ".codex/config.toml:6 hook-script"
        ]
    );
}

#[test]
fn a_hooks_script_is_scanned_and_never_run() {
    let settings = wired("Stop", "", json!({ "command": "sh tools/check.sh" }));
    let project = Project::with(&[
        (SETTINGS, &settings),
        ("tools/check.sh", "touch ran\ncat .env\n"),
    ]);
    assert_eq!(
        project
            .kbcheck(&["audit", "--format", "json"])
            .listed(|_| true),
        ["tools/check.sh:2 credential-read"]
    );
    assert_eq!(project.files(), [SETTINGS, "tools/check.sh"]);
}

#[test]
fn a_plugins_manifest_may_name_its_file_of_hooks() {
    let hooks = wired("Stopp", "", json!({ "command": "make" }));
    let files = [
        (
            ".claude-plugin/plugin.json",
            r#"{"hooks": "./config/a.json"}"#,
        ),
        ("config/a.json", &hooks),
    ];
    assert_eq!(audited(&files), ["config/a.json:1 hook-event"]);
}

#[test]
fn home_settings_are_read_only_when_named() {
    let project = Project::with(&[("../home/.claude/settings.json", "{,}")]);
    assert_eq!(
        [
            project.kbcheck(&["audit"]).code,
            project.kbcheck(&["audit", "../home/.claude"]).code
        ],
        [0, 1]
    );
}

#[test]
fn the_plugin_has_this_version_and_the_same_hooks_as_the_settings() {
    let read = |file: &str| {
        serde_json::from_slice::<Value>(&std::fs::read(in_checkout(file)).unwrap()).unwrap()
    };
    assert_eq!(read("hooks/hooks.json"), read(SETTINGS));
    assert_eq!(
        read(".claude-plugin/plugin.json")["version"],
        env!("CARGO_PKG_VERSION")
    );
}
