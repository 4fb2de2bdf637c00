//! The hooks in each client's words, and `init --agent`.

use serde_json::{Value, json};

use crate::project::{KBCHECK, NORMALIZE, Project, VALIDATE, text};

const BROKEN: &str = "[a](gone.md)\n";
const OLD: &str = "別人的,句子.\n\n";
const ROUGH: &str = "你好,世界.\n";
const CLEAN: &str = "你好，世界。\n";

fn joined(mut marks: Value, fields: Value) -> Value {
    let fields = fields.as_object().unwrap().clone();
    marks.as_object_mut().unwrap().extend(fields);
    marks
}

fn cursor(project: &Project, event: &str, fields: Value) -> Value {
    let marks = json!({
        "conversation_id": "s", "cursor_version": "1", "cwd": "",
        "workspace_roots": [project.root], "hook_event_name": event,
    });
    joined(marks, fields)
}

fn gemini(event: &str, fields: Value) -> Value {
    let marks = json!({ "session_id": "s", "timestamp": "now", "hook_event_name": event });
    joined(marks, fields)
}

fn copilot(fields: Value) -> Value {
    joined(json!({ "sessionId": "s", "timestamp": 1 }), fields)
}

/// As hooks that are wired for Claude Code get it.
fn copilot_as_claude(event: &str, fields: Value) -> Value {
    gemini(event, fields)
}

/// The last line, since Copilot CLI gets a notice on a line of its own.
fn answer(project: &Project, program: &str, arguments: &[&str], payload: &Value) -> Value {
    let payload = joined(json!({ "cwd": project.root }), payload.clone());
    let outcome = project.run(program, arguments, payload.to_string());
    assert_eq!(outcome.code, 0, "{outcome:?}");
    let last = outcome.stdout.lines().last();
    last.map_or(Value::Null, |line| line.parse().unwrap())
}

fn blocks(project: &Project, arguments: &[&str], payload: &Value) -> bool {
    let answer = answer(project, VALIDATE, arguments, payload);
    answer["decision"] == "block" || answer["followup_message"].is_string()
}

#[test]
fn each_client_has_its_own_lines_formatted_and_is_told() {
    let project = Project::with(&[("a.md", &format!("{OLD}x\n"))]);
    project.commit();
    let file = project.root.join("a.md");
    let replacement = json!({ "path": file, "old_str": "x", "new_str": ROUGH.trim() });
    let patch = format!("*** Begin Patch\n  *** Update File: a.md\n@@\n-x\n+{ROUGH}*** End Patch");
    let shown = json!({ "returnDisplay": { "originalContent": format!("{OLD}x\n") } });
    let cases = [
        (
            "/additional_context",
            cursor(
                &project,
                "postToolUse",
                json!({ "tool_name": "Write", "tool_input": { "file_path": file } }),
            ),
        ),
        (
            "/hookSpecificOutput/additionalContext",
            gemini(
                "AfterTool",
                json!({ "tool_name": "write_file", "tool_input": { "file_path": "a.md" }, "tool_response": shown }),
            ),
        ),
        (
            "/additionalContext",
            copilot(json!({ "toolName": "edit", "toolArgs": replacement.to_string() })),
        ),
        (
            "/additionalContext",
            copilot(json!({ "toolName": "apply_patch", "toolArgs": patch })),
        ),
        (
            "/additionalContext",
            copilot_as_claude(
                "PostToolUse",
                json!({ "tool_name": "Edit", "tool_input": replacement }),
            ),
        ),
        (
            "/hookSpecificOutput/additionalContext",
            json!({ "turn_id": "t", "tool_name": "apply_patch", "tool_input": { "command": patch } }),
        ),
    ];
    for (place, payload) in cases {
        project.write("a.md", format!("{OLD}{ROUGH}"));
        let answer = answer(&project, NORMALIZE, &["--edited"], &payload);
        assert_eq!(project.read("a.md"), format!("{OLD}{CLEAN}"), "{payload}");
        assert!(
            text(answer.pointer(place).unwrap()).contains(CLEAN),
            "{payload}"
        );
    }
}

#[test]
fn a_call_that_failed_or_only_read_formats_nothing() {
    let project = Project::with(&[("a.md", ROUGH)]);
    let named = json!({ "file_path": "a.md" });
    for payload in [
        gemini(
            "AfterTool",
            json!({ "tool_name": "replace", "tool_input": named, "tool_response": { "error": {} } }),
        ),
        gemini(
            "AfterTool",
            json!({ "tool_name": "read_file", "tool_input": named }),
        ),
        cursor(
            &project,
            "postToolUse",
            json!({ "tool_name": "Read", "tool_input": named }),
        ),
        copilot(
            json!({ "toolName": "str_replace_editor", "toolArgs": { "command": "view", "path": "a.md" } }),
        ),
    ] {
        answer(&project, NORMALIZE, &[], &payload);
        assert_eq!(project.read("a.md"), ROUGH, "{payload}");
    }
}

#[test]
fn a_script_has_its_own_text_formatted_and_not_what_it_pulled_or_moved() {
    for arguments in [&[][..], &["--edited"]] {
        let moved = format!("{OLD}A page that is long enough to be known again.\n");
        let project = Project::with(&[("pulled.md", OLD), ("old.md", &moved)]);
        project.commit();
        project.git(&["mv", "old.md", "moved.md"]);
        project.write("own.md", ROUGH);
        let names = ["pulled.md", "moved.md", "own.md"];
        let diff = json!({ "changedFiles": names.map(|name| project.root.join(name)) });
        let payload = json!({ "tool_name": "Bash", "tool_input": { "command": "x" }, "tool_response": { "bashEditDiff": diff } });
        answer(&project, NORMALIZE, arguments, &payload);
        assert_eq!(names.map(|name| project.read(name)), [OLD, &moved, CLEAN]);
    }
}

#[test]
fn context_fits_each_client() {
    let page = format!("{}\n\n", ROUGH.trim().repeat(20)).repeat(200);
    let project = Project::with(&[]);
    let patch = "*** Add File: a.md\n+x\n";
    let codex =
        json!({ "turn_id": "t", "tool_name": "apply_patch", "tool_input": { "command": patch } });
    let copilot = copilot(json!({ "toolName": "apply_patch", "toolArgs": patch }));
    for (payload, most) in [(codex, 10_000), (copilot, 5_000)] {
        project.write("a.md", &page);
        let size = answer(&project, NORMALIZE, &[], &payload).to_string().len();
        assert!((most - 1000..most).contains(&size), "{size}");
    }
}

#[test]
fn three_blocks_are_the_most_whatever_the_client_says() {
    let never_repeated = json!({ "stop_hook_active": false });
    for client in 0..5 {
        let project = Project::with(&[("a.md", BROKEN)]);
        let payload = &[
            cursor(&project, "stop", json!({ "loop_count": 0 })),
            gemini("AfterAgent", never_repeated.clone()),
            copilot(never_repeated.clone()),
            json!({ "session_id": "s", "prompt_id": "p", "stop_hook_active": false }),
            json!({ "thread": "of a client that we do not know" }),
        ][client];
        let chain = [(); 5].map(|()| blocks(&project, &["--hook"], payload));
        assert_eq!(chain, [true, true, true, false, false], "{payload}");
    }
}

#[test]
fn without_state_a_client_that_cannot_count_is_not_blocked() {
    let project = Project::with(&[("a.md", BROKEN)]);
    std::fs::write(project.home.join("state"), "no folder").unwrap();
    let payload = gemini("AfterAgent", json!({ "stop_hook_active": false }));
    assert!(!blocks(&project, &["--hook"], &payload));
}

#[test]
fn a_turn_that_the_user_ended_is_not_blocked() {
    let project = Project::with(&[("a.md", BROKEN)]);
    let payload = cursor(&project, "stop", json!({ "status": "aborted" }));
    assert!(!blocks(&project, &["--hook"], &payload));
}

#[test]
fn a_hook_that_is_wired_twice_acts_once() {
    let project = Project::with(&[("a.md", BROKEN), ("kbcheck.toml", "")]);
    let both =
        |event: &str, own: Value, claude: Value| [copilot(own), copilot_as_claude(event, claude)];
    let stops = both("Stop", json!({}), json!({}));
    let round = |()| {
        stops
            .iter()
            .filter(|it| blocks(&project, &["--hook"], it))
            .count()
    };
    assert_eq!([(); 4].map(round), [1, 1, 1, 0]);

    let starts = both("SessionStart", json!({}), json!({}));
    let told = starts.map(|it| answer(&project, KBCHECK, &["hook", "context"], &it).is_object());
    assert_eq!(told, [true, false]);

    let own = json!({ "toolName": "bash", "toolArgs": r#"{"command":"ls"}"# });
    let claude = json!({ "tool_name": "Bash", "tool_input": { "command": "ls" } });
    for payload in both("PostToolUse", own, claude).iter().cycle().take(4) {
        answer(&project, KBCHECK, &["hook", "log"], payload);
    }
    assert_eq!(project.read(".claude/logs/tools.jsonl").lines().count(), 2);
}

#[test]
fn the_guard_denies_where_a_client_cannot_ask() {
    let project = Project::with(&[("a.md", "")]);
    let input = json!({ "command": "kbcheck baseline" });
    let call = |tool: &str| json!({ "tool_name": tool, "tool_input": input });
    let nested = "/hookSpecificOutput/permissionDecision";
    for (payload, place, verdict) in [
        (call("Bash"), nested, "ask"),
        (
            joined(call("Bash"), json!({ "turn_id": "t" })),
            nested,
            "deny",
        ),
        (
            cursor(&project, "preToolUse", call("Shell")),
            "/permission",
            "deny",
        ),
        (
            gemini("BeforeTool", call("run_shell_command")),
            "/decision",
            "ask",
        ),
        (
            copilot(json!({ "toolName": "bash", "toolArgs": input })),
            "/permissionDecision",
            "ask",
        ),
        (copilot_as_claude("PreToolUse", call("Bash")), nested, "ask"),
    ] {
        let answer = answer(&project, KBCHECK, &["hook", "guard"], &payload);
        assert_eq!(answer.pointer(place), Some(&json!(verdict)), "{payload}");
    }
}

#[test]
fn init_wires_several_clients_once_and_keeps_their_other_hooks() {
    let own = r#"{"version":1,"hooks":{"stop":[{"command":"true"}]}}"#;
    let project = Project::with(&[("a.md", ""), (".cursor/hooks.json", own)]);
    let agents = "claude,codex,copilot,cursor,droid,gemini,opencode,pi,qwen";
    let init = ["init", "--agent", agents, "--with", "guard,context,log"];
    assert_eq!(project.kbcheck(&init).code, 0);
    assert!(project.kbcheck(&init).stdout.contains("Nothing to write"));

    let hooks = |file: &str| project.read(file).parse::<Value>().unwrap()["hooks"].take();
    assert_eq!(hooks(".cursor/hooks.json")["stop"][0]["command"], "true");
    assert_eq!(
        hooks(".cursor/hooks.json")["stop"][1]["command"],
        "validate_kb --hook"
    );
    assert_eq!(
        hooks(".gemini/settings.json")["AfterAgent"][0]["hooks"][0]["timeout"],
        30_000
    );
    assert_eq!(
        hooks(".github/hooks/kbcheck.json")["agentStop"][0]["timeoutSec"],
        30
    );
    let audit = project.kbcheck(&["audit", "--format", "json"]);
    assert_eq!(audit.listed(|_| true), Vec::<String>::new());
}

#[test]
#[cfg(unix)]
fn a_node_project_gets_its_own_copy_wired() {
    let project = Project::with(&[("a.md", ""), ("node_modules/.bin/kbcheck", "")]);
    let init = ["init", "--agent", "claude,codex,cursor,gemini,copilot"];
    assert!(!project.kbcheck(&init).stdout.contains("PATH"));
    assert!(project.kbcheck(&init).stdout.contains("Nothing to write"));
    let settings: Value = project.read(".claude/settings.json").parse().unwrap();
    assert_eq!(
        settings["hooks"]["Stop"][0]["hooks"][0]["command"],
        r#"PATH="$CLAUDE_PROJECT_DIR/node_modules/.bin:$(git rev-parse --path-format=absolute --git-common-dir)/../node_modules/.bin:$PATH" validate_kb --hook"#
    );
    let briefing = project.hook(KBCHECK, &["hook", "context"], json!({}));
    assert!(briefing.to_string().contains("`npx kbcheck mv "));
}

#[test]
fn a_comment_in_the_settings_is_never_lost() {
    let settings = "{\n  // Ours.\n  \"theme\": \"dark\"\n}\n";
    let project = Project::with(&[(".gemini/settings.json", settings)]);
    let outcome = project.kbcheck(&["init", "--agent", "gemini"]);
    assert_eq!(outcome.code, 0, "{outcome:?}");
    let wired = project.read(".gemini/settings.json");
    assert!(
        wired.contains("// Ours.") && wired.contains("validate_kb"),
        "{wired}"
    );
}

#[test]
fn the_tools_of_the_other_clients_are_read() {
    let shown = json!({ "returnDisplay": { "originalContent": "" } });
    for fields in [
        json!({ "timestamp": "now", "tool_use_id": "1", "tool_name": "create_file", "tool_input": { "filePath": "a.md" } }),
        json!({ "timestamp": "now", "permission_mode": "yolo", "tool_name": "write_file", "tool_input": { "file_path": "a.md" }, "tool_response": shown }),
        json!({ "permission_mode": "auto-low", "tool_name": "Create", "tool_input": { "file_path": "a.md" } }),
        json!({ "client": "pi", "tool_name": "write", "tool_input": { "path": "a.md" } }),
    ] {
        let project = Project::with(&[("old.md", "")]);
        project.commit();
        project.write("a.md", ROUGH);
        let told = answer(&project, NORMALIZE, &["--edited"], &fields);
        assert!(
            text(&told["hookSpecificOutput"]["additionalContext"]).contains(CLEAN),
            "{fields}"
        );
    }
}

#[test]
fn a_command_has_only_the_lines_that_it_spells_out_formatted() {
    let project = Project::with(&[("docs/a.md", "")]);
    project.commit();
    project.write("docs/a.md", format!("{OLD}{ROUGH}"));
    let command =
        format!("cd docs && python3 - <<'END'\nopen('a.md', 'a').write('''{ROUGH}''')\nEND");
    answer(
        &project,
        NORMALIZE,
        &["--edited"],
        &json!({ "tool_name": "Bash", "tool_input": { "command": command } }),
    );
    assert_eq!(project.read("docs/a.md"), format!("{OLD}{CLEAN}"));
}

#[test]
fn the_gate_holds_vs_code_and_copilot_s_autopilot() {
    let project = Project::with(&[("a.md", BROKEN)]);
    let stop = |payload: Value| answer(&project, VALIDATE, &["--hook"], &payload);
    assert_eq!(
        stop(gemini("Stop", json!({})))["hookSpecificOutput"]["decision"],
        "block"
    );
    let read = json!({ "tool_use_id": "1", "tool_name": "read_file", "tool_input": {} });
    assert_eq!(stop(gemini("PreToolUse", read)), Value::Null);
    let finish = json!({ "sessionId": "other", "toolName": "task_complete", "toolArgs": {} });
    assert_eq!(stop(copilot(finish))["permissionDecision"], "deny");
}
