//! The hooks hold an agent to its own change.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::project::{KBCHECK, NORMALIZE, Project, TOKEN, VALIDATE, files_under, text};

pub const LEGACY: [(&str, &str); 4] = [
    (
        "old.md",
        "# Old\n\nWritten long ago.\n\n[a](gone.md) [b](s.md#never)\n",
    ),
    ("hub.md", "# Hub\n\n[c](c.md) and [setup](s.md#setup)\n"),
    ("s.md", "# S\n\n## Setup\n"),
    ("c.md", "# C\n\nSee also.\n"),
];

pub struct Session<'a> {
    project: &'a Project,
    cwd: PathBuf,
}

impl<'a> Session<'a> {
    pub fn prompted(project: &'a Project) -> Self {
        let session = Self {
            project,
            cwd: project.root.clone(),
        };
        session.start("startup");
        session.prompt();
        session
    }

    fn call(&self, program: &str, arguments: &[&str], mut payload: Value) -> Value {
        payload["session_id"] = json!("one");
        payload["cwd"] = json!(self.cwd);
        self.project.hook(program, arguments, payload)
    }

    fn start(&self, source: &str) {
        let payload = json!({ "hook_event_name": "SessionStart", "source": source });
        assert_eq!(self.call(KBCHECK, &["hook", "start"], payload), Value::Null);
    }

    pub fn prompt(&self) {
        self.prompt_in("default");
    }

    fn prompt_in(&self, mode: &str) {
        let payload = json!({ "hook_event_name": "UserPromptSubmit", "permission_mode": mode });
        assert_eq!(self.call(KBCHECK, &["hook", "start"], payload), Value::Null);
    }

    fn review(&self) -> String {
        let payload = json!({ "hook_event_name": "PostToolUse", "tool_name": "Bash" });
        let answer = self.call(KBCHECK, &["hook", "review"], payload);
        assert!(answer.get("decision").is_none());
        answer["hookSpecificOutput"]["additionalContext"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    }

    pub fn stop_with(&self, payload: Value) -> Value {
        self.call(VALIDATE, &["--hook"], payload)
    }

    /// Empty if it passes.
    pub fn reason(&self) -> String {
        self.stop_with(json!({}))["reason"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    }
}

#[test]
fn inherited_findings_pass_and_the_user_hears_of_them_once() {
    let project = Project::with(&LEGACY);
    let session = Session::prompted(&project);
    assert!(text(&session.stop_with(json!({}))["systemMessage"]).contains("2 blocking findings"));
    session.prompt();
    assert_eq!(session.stop_with(json!({})), Value::Null);
}

#[test]
fn only_a_passing_stop_lets_the_record_be_renewed() {
    let project = Project::with(&LEGACY);
    let session = Session::prompted(&project);
    project.remove("c.md");
    session.start("compact");
    session.prompt();
    assert!(session.stop_with(json!({ "agent_id": "helper" }))["reason"].is_string());
    let reason = session.reason();
    assert!(
        reason.contains("hub.md:3") && !reason.contains("gone.md"),
        "{reason}"
    );

    project.write("c.md", "# C\n");
    assert_eq!(session.reason(), "");
    project.remove("c.md");
    session.prompt();
    assert_eq!(session.reason(), "");
}

#[test]
fn moved_pages_keep_their_findings_but_gain_no_new_ones() {
    let project = Project::with(&LEGACY);
    let session = Session::prompted(&project);
    project.remove("old.md");
    project.write("past/older.md", LEGACY[0].1.replace("](", "](../"));
    assert_eq!(session.reason(), "");
    project.write(
        "past/older.md",
        project.read("past/older.md") + "\n[again](../gone.md)\n",
    );
    assert!(session.reason().contains("left 1 finding"));
}

#[test]
fn plan_mode_never_blocks_and_excuses_nothing() {
    let project = Project::with(&LEGACY);
    let session = Session::prompted(&project);
    let plan = json!({ "permission_mode": "plan" });
    project.remove("c.md");
    session.prompt_in("plan");
    assert_eq!(session.stop_with(plan), Value::Null);
    session.prompt();
    assert!(session.reason().contains("c.md"));
}

#[test]
fn the_whole_kb_is_judged_if_the_record_is_damaged_or_the_config_says_so() {
    let project = Project::with(&LEGACY);
    let session = Session::prompted(&project);
    project.write("kbcheck.toml", "[gate]\nscope = \"kb\"\n");
    assert!(session.reason().contains("gone.md"));

    project.remove("kbcheck.toml");
    let state = project.home.join("state/kbcheck");
    for name in files_under(&state)
        .iter()
        .filter(|name| name.ends_with(".record"))
    {
        let mut bytes = std::fs::read(state.join(name)).unwrap();
        bytes[5] ^= 1;
        std::fs::write(state.join(name), bytes).unwrap();
    }
    assert!(session.reason().contains("gone.md"));
}

#[test]
fn a_worktree_entered_during_a_turn_has_a_past_of_its_own() {
    let project = Project::with(&LEGACY);
    project.commit();
    let mut session = Session::prompted(&project);
    project.git(&["worktree", "add", "-q", ".claude/worktrees/a"]);
    session.cwd = project.root.join(".claude/worktrees/a");
    assert_eq!(session.reason(), "");
    project.remove(".claude/worktrees/a/c.md");
    assert!(session.reason().contains("left 1 finding"));
    project.remove("s.md");
    assert!(session.reason().contains("left 2 findings"));
}

#[test]
fn the_state_holds_no_secret() {
    let page = format!("{TOKEN}\n\n## {TOKEN}\n\n[a](a.md?key={TOKEN}) [b]({TOKEN}.md)\n");
    let project = Project::with(&[("a.md", &page), (&format!("{TOKEN}.md"), "# B\n")]);
    let session = Session::prompted(&project);
    project.write("b.md", &page);
    let said = session.review() + &session.reason();
    assert!(said.contains("[secret]") && !said.contains(TOKEN));
    let state = project.home.join("state");
    for name in files_under(&state) {
        let bytes = std::fs::read(state.join(&name)).unwrap();
        let lower = String::from_utf8_lossy(&bytes).to_lowercase();
        assert!(!lower.contains(&TOKEN.to_lowercase()), "{name}");
    }
}

#[test]
fn the_review_tells_each_new_finding_once() {
    let project = Project::with(&LEGACY);
    let session = Session::prompted(&project);
    assert_eq!(session.review(), "");
    project.write("s.md", "# S\n\n## Set up\n\nTODO: write this.\n");
    let said = session.review();
    assert!(
        said.contains("`#set-up`") && said.contains("placeholder") && !said.contains("never"),
        "{said}"
    );
    assert_eq!(session.review(), "");
}

#[test]
fn the_review_names_settings_that_cannot_be_read() {
    let project = Project::with(&[
        ("docs.json", "{\"name\": \"A\", \"navigation\": {},}"),
        ("a.mdx", ""),
    ]);
    let session = Session::prompted(&project);
    assert!(session.review().contains("docs.json"));
    assert_eq!(session.review(), "");
}

#[test]
fn a_rewrite_should_renew_the_date_and_the_translations() {
    let page = |body: &str| format!("---\nupdated: 2020-01-01\n---\n\n{body}\n");
    let config = "[translations]\nsource = \"en\"\nlocales = [\"ja\"]\n";
    let project = Project::with(&[
        ("kbcheck.toml", config),
        ("en/a.md", &page("Ten.")),
        ("ja/a.md", &page("十。")),
    ]);
    let session = Session::prompted(&project);
    project.write("en/a.md", page("Twelve, since June."));
    let said = session.review();
    assert!(
        said.contains("en/a.md:2 MEDIUM [stale]")
            && said.contains("ja/a.md:1 MEDIUM [translation-outdated]"),
        "{said}"
    );
    assert_eq!(session.reason(), "");
}

#[test]
fn with_if_configured_only_a_kb_that_asked_is_touched() {
    let project = Project::with(&[
        ("a.md", "先備份,再升級. [a](gone.md)\n"),
        ("docs/b.md", "[b](lost.md)\n"),
    ]);
    let session = Session {
        project: &project,
        cwd: project.root.clone(),
    };
    let edit =
        json!({ "tool_name": "Write", "tool_input": { "file_path": project.root.join("a.md") } });
    for verb in ["start", "review", "guard", "context", "log"] {
        assert_eq!(
            session.call(KBCHECK, &["hook", verb, "--if-configured"], edit.clone()),
            Value::Null
        );
    }
    assert_eq!(
        session.call(NORMALIZE, &["--if-configured"], edit),
        Value::Null
    );
    let stop = || session.call(VALIDATE, &["--hook", "--if-configured"], json!({}));
    assert_eq!(stop(), Value::Null);
    assert_eq!(
        (project.files().len(), files_under(&project.home).len()),
        (2, 0)
    );

    project.write("docs/kbcheck.toml", "");
    let answer = stop();
    assert!(
        text(&answer["reason"]).contains("lost.md") && !text(&answer["reason"]).contains("gone.md")
    );
}

#[test]
fn with_edited_only_the_lines_of_the_call_are_formatted() {
    let (before, after) = (
        "舊的,原樣.\r\n\r\nOld.\r\n",
        "舊的,原樣.\r\n\r\n新的,改正.\r\n",
    );
    let formatted = |tool: &str, mut input: Value, response: Value| {
        let project = Project::with(&[("a.md", after)]);
        input["file_path"] = json!("a.md");
        let payload = json!({ "tool_name": tool, "tool_input": input, "tool_response": response });
        project.hook(NORMALIZE, &["--edited"], payload);
        project.read("a.md")
    };
    let own_line = "舊的,原樣.\r\n\r\n新的，改正。\r\n";
    let hunks = json!([{ "newStart": 2, "lines": [" ", "-Old.", "+新的,改正."] }]);
    let patch = "*** Begin Patch\n*** Update File: b.md\n*** Move to: a.md\n@@\n-Old.\n+新的,改正.\n*** End Patch\n";
    assert_eq!(
        formatted("Write", json!({}), json!({ "originalFile": before })),
        own_line
    );
    assert_eq!(
        formatted(
            "Write",
            json!({}),
            json!({ "type": "update", "structuredPatch": hunks })
        ),
        own_line
    );
    assert_eq!(
        formatted(
            "Edit",
            json!({ "old_string": "Old", "new_string": "新的,改正" }),
            json!({})
        ),
        own_line
    );
    assert_eq!(
        formatted("apply_patch", json!({ "command": patch }), json!("Success")),
        own_line
    );

    let large_update = json!({ "type": "update", "originalFile": null, "structuredPatch": [] });
    assert_eq!(
        formatted("Write", json!({ "content": after }), large_update),
        after
    );
    assert_eq!(
        formatted("Write", json!({}), json!({ "type": "create" })),
        "舊的，原樣。\r\n\r\n新的，改正。\r\n"
    );
}

#[test]
fn init_upgrades_its_older_wiring_in_place() {
    let handler = |command: &str| json!({ "type": "command", "command": command, "timeout": 7 });
    let group =
        |command| json!({ "matcher": "Write|Edit", "hooks": [handler("make"), handler(command)] });
    let old = json!({ "hooks": { "PostToolUse": [group("normalize_punctuation")] } });
    let project = Project::with(&[(".claude/settings.json", &old.to_string())]);
    project.kbcheck(&["init"]);
    let wired = project.read(".claude/settings.json");
    let settings: Value = serde_json::from_str(&wired).unwrap();
    assert_eq!(
        settings["hooks"]["PostToolUse"][0],
        group("normalize_punctuation --edited")
    );
    assert_eq!(wired.matches("normalize_punctuation").count(), 1);
    assert_eq!(wired.matches("kbcheck hook start").count(), 2);
    project.kbcheck(&["init"]);
    assert_eq!(project.read(".claude/settings.json"), wired);
}
