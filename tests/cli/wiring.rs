//! The commands that `init` wires, run as their clients run them.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::project::{KBCHECK, Outcome, Project, VALIDATE, outcome, text};

fn wired(project: &Project, file: &str, pointer: &str) -> String {
    text(
        project
            .read(file)
            .parse::<Value>()
            .unwrap()
            .pointer(pointer)
            .unwrap(),
    )
    .to_owned()
}

/// With no kbcheck on `PATH`.
fn run(project: &Project, folder: &str, command: &str, payload: &Value) -> Outcome {
    let folder = project.root.join(folder);
    let mut shell = project.command("/bin/sh", &["-c", command]);
    shell
        .current_dir(&folder)
        .env("CLAUDE_PROJECT_DIR", &folder)
        .env("PATH", "/usr/bin:/bin");
    outcome(shell.write_stdin(payload.to_string()))
}

#[test]
fn no_hook_denies_for_a_teammate_without_kbcheck() {
    let project = Project::with(&[("a.md", "")]);
    project.kbcheck(&[
        "init",
        "--agent",
        "claude,copilot,gemini",
        "--with",
        "guard",
    ]);
    for (file, pointer) in [
        (
            ".claude/settings.json",
            "/hooks/PreToolUse/0/hooks/0/command",
        ),
        (".github/hooks/kbcheck.json", "/hooks/preToolUse/0/command"),
        (".github/hooks/kbcheck.json", "/hooks/preToolUse/1/command"),
        (
            ".gemini/settings.json",
            "/hooks/AfterAgent/0/hooks/0/command",
        ),
    ] {
        assert_eq!(
            run(&project, "", &wired(&project, file, pointer), &json!({})).code,
            0,
            "{file}"
        );
    }
}

#[test]
fn a_new_worktree_runs_the_copy_of_its_main_checkout() {
    let project = Project::with(&[
        ("a.md", "# A\n"),
        (".gitignore", "node_modules\n"),
        ("node_modules/.bin/.keep", ""),
    ]);
    for (program, name) in [(KBCHECK, "kbcheck"), (VALIDATE, "validate_kb")] {
        std::os::unix::fs::symlink(program, project.root.join("node_modules/.bin").join(name))
            .unwrap();
    }
    project.git(&["init", "-q"]);
    project.kbcheck(&["init"]);
    project.commit();
    project.git(&["worktree", "add", "-q", "../other"]);
    project.write("../other/README.md", "[x](gone.md)\n");
    let command = wired(
        &project,
        ".claude/settings.json",
        "/hooks/Stop/0/hooks/0/command",
    );
    assert_eq!(
        run(
            &project,
            "../other",
            &command,
            &json!({ "session_id": "s" })
        )
        .json()["decision"],
        "block"
    );
}

#[test]
fn init_completes_a_plain_guard_and_keeps_a_plugin_s_optional_hooks() {
    let plain = json!({ "hooks": { "PreToolUse": [{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "kbcheck hook guard" }] }] } });
    let project = Project::with(&[(".claude/settings.json", &plain.to_string())]);
    project.kbcheck(&["init", "--agent", "claude,pi", "--with", "guard"]);
    assert!(
        wired(
            &project,
            ".claude/settings.json",
            "/hooks/PreToolUse/0/hooks/0/command"
        )
        .contains("exit 0")
    );
    assert!(
        project
            .kbcheck(&["init", "--agent", "claude,pi"])
            .stdout
            .contains("Nothing to write")
    );
    assert!(
        project
            .read(".pi/extensions/kbcheck.js")
            .contains("kbcheck hook guard")
    );
}
