//! `validate_kb --hook`.

use serde_json::{Value, json};

use crate::project::{Project, TOKEN, VALIDATE, files_under, outcome, text};

const BROKEN: &str = "[a](gone.md)\n";

fn blocks(answer: &Value) -> bool {
    answer["decision"] == "block"
}

#[test]
fn warnings_alone_are_silent() {
    assert_eq!(
        Project::with(&[("a.md", "TODO: more.\n")]).stop("s", false),
        Value::Null
    );
}

#[test]
fn the_reason_is_short_and_has_the_worst_first() {
    let project = Project::with(&[("a.md", &BROKEN.repeat(300)), ("z.md", TOKEN)]);
    let answer = project.stop("s", false);
    let reason = text(&answer["reason"]);
    assert_eq!(
        answer.as_object().unwrap().keys().collect::<Vec<_>>(),
        ["decision", "reason"]
    );
    assert!(
        reason
            .lines()
            .nth(1)
            .unwrap()
            .starts_with("- z.md:1 CRITICAL [secret]"),
        "{reason}"
    );
    assert!(
        reason.chars().count() <= 4000
            && reason.ends_with("`kbcheck --format concise` lists them all.")
    );
}

#[test]
fn it_lets_go_after_three_blocks_until_something_new_breaks() {
    let project = Project::with(&[("a.md", BROKEN)]);
    let answers = [false, true, true, true].map(|is_repeat| project.stop("s", is_repeat));
    assert_eq!(answers.each_ref().map(blocks), [true, true, true, false]);
    assert!(text(&answers[3]["systemMessage"]).contains("after 3 blocks"));
    assert!(!blocks(&project.stop("s", false)) && blocks(&project.stop("another session", false)));
    project.write("b.md", BROKEN);
    let answer = project.stop("s", false);
    assert!(
        text(&answer["reason"]).contains("b.md:1") && !text(&answer["reason"]).contains("a.md:1")
    );
    assert_eq!(project.files(), ["a.md", "b.md"]);
}

#[test]
fn a_new_turn_starts_a_new_count() {
    let project = Project::with(&[("a.md", BROKEN)]);
    for turn in ["interrupted", "next"] {
        for is_repeat in [false, true, true] {
            let payload =
                json!({ "session_id": "s", "prompt_id": turn, "stop_hook_active": is_repeat });
            assert!(blocks(&project.hook(VALIDATE, &["--hook"], payload)));
        }
    }
}

#[test]
fn without_state_it_blocks_once() {
    let project = Project::with(&[("a.md", BROKEN)]);
    std::fs::write(
        project.home.join("state"),
        "a file, where a folder should be",
    )
    .unwrap();
    assert_eq!(
        [false, true].map(|is_repeat| blocks(&project.stop("s", is_repeat))),
        [true, false]
    );
}

#[test]
fn a_session_id_names_no_path() {
    let project = Project::with(&[("a.md", BROKEN)]);
    assert!(blocks(&project.stop("../../../escaped", false)));
    let files = files_under(project.home.parent().unwrap());
    let is_expected =
        |file: &String| file == "my kb/a.md" || file.starts_with("home/state/kbcheck/");
    assert!(
        files.len() > 1 && files.iter().all(is_expected),
        "{files:?}"
    );
}

#[test]
fn its_own_errors_are_told_and_never_block() {
    for (file, content) in [
        ("kbcheck.toml", "exlude = []"),
        (
            "kbcheck.toml",
            "[[collection]]\npages = \"**\"\nschema = \"absent.json\"\n",
        ),
        ("kbcheck-baseline.jsonl", "{"),
    ] {
        let answer = Project::with(&[("a.md", BROKEN), (file, content)]).stop("s", false);
        assert!(
            !blocks(&answer) && text(&answer["systemMessage"]).contains("not checked"),
            "{answer}"
        );
    }
    let project = Project::with(&[]);
    let answer = project.hook(
        VALIDATE,
        &["--hook"],
        json!({ "cwd": project.root.join("gone") }),
    );
    assert!(text(&answer["systemMessage"]).contains("not checked"));
}

#[test]
fn with_no_payload_it_checks_the_working_directory() {
    assert!(blocks(
        &Project::with(&[("a.md", BROKEN)])
            .run(VALIDATE, &["--hook"], "")
            .json()
    ));
}

#[test]
fn in_a_worktree_it_checks_the_worktree() {
    let project = Project::with(&[
        ("kbcheck.toml", ""),
        ("main.md", BROKEN),
        (".claude/worktrees/w/own.md", BROKEN),
    ]);
    project.write(
        ".claude/worktrees/w/.git",
        "gitdir: ../../../.git/worktrees/w\n",
    );
    let payload = json!({ "cwd": project.root.join(".claude/worktrees/w") }).to_string();
    let mut command = project.command(VALIDATE, &["--hook"]);
    let answer = outcome(
        command
            .env("CLAUDE_PROJECT_DIR", &project.root)
            .write_stdin(payload),
    )
    .json();
    assert!(
        text(&answer["reason"]).contains("- own.md:1")
            && !text(&answer["reason"]).contains("main.md")
    );
}
