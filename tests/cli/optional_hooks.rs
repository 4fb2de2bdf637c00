//! `kbcheck hook guard`, `context` and `log`.

use serde_json::{Value, json};

use crate::project::{KBCHECK, Project, TOKEN, outcome, text};

fn guarded() -> Project {
    let config = "[guard]\nprotect = [\"legal/**\"]\n\n[[collection]]\npages = \"**\"\nschema = \"schema/page.json\"\n";
    Project::with(&[
        ("kbcheck.toml", config),
        ("schema/page.json", "{}"),
        ("docs/a.md", "A\n"),
        ("build/a.js", ""),
    ])
}

fn decision(project: &Project, tool: &str, input: Value) -> String {
    let answer = project.hook(
        KBCHECK,
        &["hook", "guard"],
        json!({ "tool_name": tool, "tool_input": input }),
    );
    if answer.is_null() {
        "silent"
    } else {
        text(&answer["hookSpecificOutput"]["permissionDecision"])
    }
    .to_owned()
}

#[test]
fn the_guard_judges_writes() {
    let project = guarded();
    for (expected, files) in [
        (
            "deny",
            &[
                ".env",
                "app/.env.local",
                ".git/config",
                "legal/terms.md",
                "docs/../.env",
            ][..],
        ),
        (
            "ask",
            &[
                "kbcheck.toml",
                "kbcheck-baseline.jsonl",
                "schema/page.json",
                ".claude/settings.json",
            ],
        ),
        (
            "silent",
            &["docs/a.md", ".env.example", ".gitignore", "docs/env.md"],
        ),
    ] {
        for file in files {
            assert_eq!(
                decision(
                    &project,
                    "Write",
                    json!({ "file_path": project.root.join(file) })
                ),
                expected,
                "{file}"
            );
        }
    }
    assert_eq!(
        decision(
            &project,
            "apply_patch",
            json!({ "command": "*** Add File: .env\n+A=1\n" })
        ),
        "deny"
    );
}

#[test]
fn the_guard_judges_commands() {
    let project = guarded();
    for (expected, commands) in [
        (
            "deny",
            &[
                "rm -rf docs",
                "rm -r -f .",
                "cd docs && rm -fr *",
                "sh -c 'rm -rf docs'",
                "echo A=1 >> .env",
            ][..],
        ),
        (
            "deny",
            &[
                "(cd build && ls); rm -rf docs",
                "cd build; cd -; rm -rf \"$(pwd)/docs\"",
                "git mv legal/a.md a.md",
            ],
        ),
        (
            "ask",
            &[
                "git mv kbcheck.toml x.toml",
                "git checkout HEAD~1 -- kbcheck.toml",
            ],
        ),
        (
            "silent",
            &[
                "(cd legal && ls) && touch a.txt",
                "perl -Mstrict -ne print kbcheck.toml",
                "git checkout main",
                "cd legal && ls 2>&1",
            ],
        ),
        (
            "ask",
            &[
                "kbcheck baseline",
                "make && kbcheck baseline",
                "sed -i s/a/b/ kbcheck.toml",
                "rm kbcheck.toml",
            ],
        ),
        (
            "silent",
            &[
                "rm -rf build",
                "rm docs/a.md",
                "echo 'rm -rf docs'",
                "cat kbcheck.toml",
                "kbcheck",
                "ls (",
            ],
        ),
    ] {
        for command in commands {
            assert_eq!(
                decision(&project, "Bash", json!({ "command": command })),
                expected,
                "{command}"
            );
        }
    }
}

#[test]
fn the_guard_reads_powershell() {
    let project = guarded();
    for (command, expected) in [
        (r"Remove-Item -Recurse -Force .\docs", "deny"),
        ("if (Test-Path docs) { rm docs -r -Force }", "deny"),
        ("'A=1' | Out-File -Encoding utf8 .env", "deny"),
        (r"Set-Location docs; Set-Content ..\kbcheck.toml ''", "ask"),
        ("Remove-Item -Recurse -Force build", "silent"),
        ("Set-Content notes.txt .env", "silent"),
        ("Write-Output 'Remove-Item -Recurse -Force docs'", "silent"),
    ] {
        let input = json!({ "command": command });
        assert_eq!(
            decision(&project, "PowerShell", input),
            expected,
            "{command}"
        );
    }
}

#[test]
fn the_guard_says_when_it_could_not_read_a_command() {
    let project = guarded();
    for (command, cause) in [
        (
            format!("echo {}; rm -rf docs", "a".repeat(200_000)),
            "longer than 200000 bytes",
        ),
        (format!("{}rm -rf docs", "eval ".repeat(7)), "levels deep"),
        ("cat > .env <<END\nA=1".to_owned(), "left open"),
    ] {
        let payload = json!({ "tool_name": "Bash", "tool_input": { "command": command } });
        let answer = project.hook(KBCHECK, &["hook", "guard"], payload);
        let notice = text(&answer["systemMessage"]);
        assert!(
            notice.contains("did not look") && notice.contains(cause),
            "{notice}"
        );
        assert_eq!(answer["hookSpecificOutput"], Value::Null);
    }
}

#[test]
fn the_guard_denies_a_commit_with_an_env_file_staged() {
    let project = Project::with(&[(".env", "A=1\n"), ("a.md", "A\n")]);
    let commit = || {
        decision(
            &project,
            "Bash",
            json!({ "command": "git commit -m 'Add notes'" }),
        )
    };
    for arguments in [&["init"][..], &["add", "a.md"]] {
        assert_eq!(project.run("git", arguments, "").code, 0);
    }
    assert_eq!(commit(), "silent");
    project.run("git", &["add", "--force", ".env"], "");
    assert_eq!(commit(), "deny");
    let repaired = json!({ "command": "git restore --staged .env && git commit -m 'Add notes'" });
    assert_eq!(decision(&project, "Bash", repaired), "silent");
}

#[test]
fn the_context_states_the_rules_and_exports_quoted_variables() {
    let project = Project::copy_of("content-fixtures/clean");
    let mut command = project.command(KBCHECK, &["hook", "context", "--env", "NOTE=it's $HOME"]);
    let answer = outcome(
        command
            .env("CLAUDE_ENV_FILE", project.root.join("exports"))
            .write_stdin("{}"),
    )
    .json();
    let context = text(&answer["hookSpecificOutput"]["additionalContext"]);
    assert!(
        ["`updated`", "Self-check", "full-width", "Links are"]
            .iter()
            .all(|part| context.contains(part)),
        "{context}"
    );
    let expected = format!(
        "\nexport KBCHECK_ROOT='{}'\nexport NOTE='it'\\''s $HOME'\n",
        project.root.display()
    );
    assert_eq!(project.read("exports"), expected);
}

#[test]
fn the_log_keeps_whole_masked_lines_under_concurrent_writers() {
    let project = Project::with(&[]);
    let input = json!({ "command": format!("login {TOKEN} {}", "x".repeat(9000)) });
    let payload = json!({ "session_id": "s", "tool_name": "Bash", "tool_input": input });
    let log = || {
        assert_eq!(
            project.hook(KBCHECK, &["hook", "log"], payload.clone()),
            Value::Null
        )
    };
    std::thread::scope(|scope| (0..20).for_each(|_| drop(scope.spawn(log))));
    let lines = project.read(".claude/logs/tools.jsonl");
    assert_eq!(
        (
            lines.lines().count(),
            project.read(".claude/logs/.gitignore").as_str()
        ),
        (20, "*\n")
    );
    for line in lines.lines() {
        let entry: Value = serde_json::from_str(line).unwrap();
        assert_eq!(
            entry.as_object().unwrap().keys().collect::<Vec<_>>(),
            ["ts", "session_id", "tool", "input"]
        );
        assert!(line.len() < 1000 && !line.contains(&TOKEN[8..]));
    }
}
