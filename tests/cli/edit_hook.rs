//! `normalize_punctuation` as a PostToolUse hook.

use serde_json::{Value, json};

use crate::fmt::{CLEAN, ROUGH};
use crate::project::{KBCHECK, NORMALIZE, Project, VALIDATE, text};

fn context(answer: &Value) -> &str {
    assert_eq!(answer["hookSpecificOutput"]["hookEventName"], "PostToolUse");
    text(&answer["hookSpecificOutput"]["additionalContext"])
}

#[test]
fn it_formats_the_one_file_and_reports_its_changed_lines() {
    let project = Project::with(&[("a.md", &format!("# Title\n\n{ROUGH}")), ("b.md", ROUGH)]);
    assert!(
        context(&project.edited("a.md")).ends_with(&format!("These lines now read:\n3: {CLEAN}"))
    );
    assert_eq!(
        [project.read("a.md"), project.read("b.md")],
        [format!("# Title\n\n{CLEAN}"), ROUGH.to_owned()]
    );
    assert_eq!(project.edited("a.md"), Value::Null);
}

#[test]
fn the_report_fits_the_clients_limit() {
    let project = Project::with(&[("a.md", &"先備份🙂,再升級.\n\n".repeat(1500))]);
    let answer = project.edited("a.md");
    assert!(
        context(&answer).encode_utf16().count() <= 10_000
            && context(&answer).contains("not shown here")
    );
}

#[test]
fn what_is_no_page_of_the_project_is_left_silently() {
    let project = Project::with(&[
        ("kbcheck.toml", "exclude = \"drafts/**\"\n"),
        (".gitignore", "out\n"),
    ]);
    for path in [
        "a.txt",
        "drafts/a.md",
        "out/a.md",
        ".claude/a.md",
        "node_modules/a.md",
        "../outside.md",
    ] {
        project.write(path, ROUGH);
        assert_eq!(
            (project.edited(path), project.read(path).as_str()),
            (Value::Null, ROUGH),
            "{path}"
        );
    }
    assert_eq!(project.edited("deleted.md"), Value::Null);
}

#[test]
fn a_codex_patch_formats_each_file_it_names() {
    let project = Project::with(&[("a.md", ROUGH), ("new/b.md", ROUGH), ("c.md", ROUGH)]);
    let patch = "*** Begin Patch\n*** Add File: a.md\n+x\n*** Update File: b.md\n*** Move to: new/b.md\n*** End Patch\n";
    project.hook(
        NORMALIZE,
        &[],
        json!({ "tool_name": "apply_patch", "tool_input": { "command": patch } }),
    );
    assert_eq!(
        ["a.md", "new/b.md", "c.md"].map(|file| project.read(file)),
        [CLEAN, CLEAN, ROUGH]
    );
}

#[test]
fn a_bad_config_leaves_the_page_and_tells_the_user() {
    let project = Project::with(&[("kbcheck.toml", "exclude = ["), ("a.md", ROUGH)]);
    assert!(text(&project.edited("a.md")["systemMessage"]).contains("kbcheck.toml"));
    assert_eq!(project.read("a.md"), ROUGH);
}

#[test]
fn twenty_racing_hooks_leave_one_whole_file() {
    let project = Project::with(&[("a.md", &format!("{ROUGH}\n").repeat(200))]);
    std::thread::scope(|scope| (0..20).for_each(|_| drop(scope.spawn(|| project.edited("a.md")))));
    assert_eq!(project.read("a.md"), format!("{CLEAN}\n").repeat(200));
    assert_eq!(project.files(), ["a.md"]);
}

#[test]
fn no_hook_exits_2() {
    let project = Project::with(&[]);
    for (program, arguments) in [
        (NORMALIZE, &[][..]),
        (VALIDATE, &["--hook"]),
        (KBCHECK, &["hook", "guard"]),
    ] {
        assert_eq!(
            project
                .run(program, &[arguments, &["--mistyped"]].concat(), "")
                .code,
            1
        );
        let garbled = project.run(program, arguments, "{not json");
        assert!(
            garbled.code == 0 && text(&garbled.json()["systemMessage"]).contains("input"),
            "{garbled:?}"
        );
    }
}
