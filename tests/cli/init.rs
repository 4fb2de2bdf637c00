//! `kbcheck init`.

use serde_json::{Value, json};

use crate::project::{KBCHECK, Project, outcome, text};

const SETTINGS: &str = ".claude/settings.json";

fn snapshot(project: &Project) -> Vec<(String, String)> {
    project
        .files()
        .into_iter()
        .map(|file| (project.read(&file), file))
        .collect()
}

fn project_of_pages(page: impl Fn(usize) -> String) -> Project {
    let project = Project::with(&[]);
    (0..12).for_each(|number| project.write(&format!("notes/{number}.md"), page(number)));
    project
}

#[test]
fn a_small_kb_needs_title_and_updated_of_all_but_repository_pages() {
    let project = Project::with(&[("README.md", "# Notes\n"), ("AGENTS.md", "Be brief.\n")]);
    assert_eq!(project.kbcheck(&["init"]).code, 0);
    assert_eq!(
        project.files(),
        [
            SETTINGS,
            "AGENTS.md",
            "README.md",
            "kbcheck.toml",
            "schema/page.schema.json"
        ]
    );
    assert_eq!(
        project.read(SETTINGS),
        include_str!("../../.claude/settings.json")
    );
    assert_eq!(project.stop("s", false), Value::Null);
    project.write("new.md", "---\ntitle: New\n---\n");
    assert!(text(&project.stop("s", false)["reason"]).contains("`updated`"));
}

#[test]
fn a_larger_kb_keeps_its_own_fields_and_punctuation() {
    let project = project_of_pages(|number| {
        let rare = if number < 6 { "tags: []\n" } else { "" };
        format!(
            "---\nowner: docs\n{rare}---\n\n先備份 (很重要)，再升級 (不急)，最後重啟 (必要時)。\n"
        )
    });
    project.kbcheck(&["init"]);
    assert_eq!(project.kbcheck(&["fmt", "--check"]).code, 0);
    project.write("notes/new.md", "---\nowner: docs\n---\n");
    project.write("notes/unowned.md", "---\ntags: []\n---\n");
    assert_eq!(
        project.blocking(),
        ["notes/unowned.md:1 frontmatter-schema"]
    );
}

#[test]
fn old_faults_are_accepted_once_and_a_second_run_forgives_nothing() {
    let project = project_of_pages(|number| format!("[next]({}.md)\n", number + 1));
    assert!(
        project
            .kbcheck(&["init"])
            .stdout
            .contains("kbcheck-baseline.jsonl")
    );
    assert_eq!(project.stop("s", false), Value::Null);
    project.remove("notes/5.md");
    let before = snapshot(&project);
    project.kbcheck(&["init"]);
    assert_eq!(
        (snapshot(&project), project.blocking()),
        (before, vec!["notes/4.md:1 link-broken".to_owned()])
    );
}

#[test]
fn a_dry_run_shows_the_diff_and_writes_nothing() {
    let project = Project::with(&[]);
    assert!(
        project
            .kbcheck(&["init", "--dry-run"])
            .stdout
            .contains("+            \"command\": \"validate_kb --hook\"")
    );
    assert!(project.files().is_empty());
}

#[test]
fn settings_keep_their_keys_and_order() {
    let theirs = json!({ "hooks": [{ "type": "command", "command": "make" }] });
    let script = json!({ "hooks": [{ "type": "command", "command": "python3 .claude/hooks/validate_kb.py --hook" }] });
    let settings =
        json!({ "model": "x", "hooks": { "Stop": [theirs, script] }, "env": { "A": "1" } });
    let project = Project::with(&[(SETTINGS, &format!("\u{feff}{settings}\r\n"))]);
    assert!(
        project
            .kbcheck(&["init"])
            .stdout
            .contains("--replace-scripts")
    );
    assert!(project.read(SETTINGS).contains("validate_kb.py"));
    project.kbcheck(&["init", "--replace-scripts"]);
    let merged: Value =
        serde_json::from_str(project.read(SETTINGS).trim_start_matches('\u{feff}')).unwrap();
    assert_eq!(
        merged.as_object().unwrap().keys().collect::<Vec<_>>(),
        ["model", "hooks", "env"]
    );
    assert_eq!(merged["hooks"]["Stop"][0], theirs);
    assert_eq!(
        merged["hooks"]["Stop"][1]["hooks"][0]["command"],
        "validate_kb --hook"
    );
}

#[test]
fn a_hook_that_does_more_than_the_old_script_is_kept() {
    let handler =
        json!({ "type": "command", "command": "python3 validate_kb.py --hook && ./notify.sh" });
    let project = Project::with(&[(
        SETTINGS,
        &json!({ "hooks": { "Stop": [{ "hooks": [handler] }] } }).to_string(),
    )]);
    assert!(
        project
            .kbcheck(&["init", "--replace-scripts"])
            .stdout
            .contains("by hand")
    );
    assert!(project.read(SETTINGS).contains("./notify.sh"));
}

#[test]
fn the_units_preset_covers_chapters_to_come() {
    let project = Project::with(&[(
        "en/01-basics/a.md",
        "---\ntitle: 01-1 A\nupdated: 2026-06-01\n---\n",
    )]);
    project.kbcheck(&["init", "--preset", "units"]);
    project.write("en/02-tools/b.md", "---\ntitle: 02-1 B\n---\n");
    assert!(
        project
            .blocking()
            .contains(&"en/02-tools/b.md:1 frontmatter-schema".to_owned())
    );
}

#[test]
fn unreadable_settings_are_an_error_and_nothing_is_written() {
    let project = Project::with(&[(SETTINGS, "{\"hooks\": {},}")]);
    let outcome = project.kbcheck(&["init"]);
    assert!(
        outcome.code == 2 && outcome.stderr.contains(SETTINGS),
        "{outcome:?}"
    );
    assert_eq!(project.files(), [SETTINGS]);
}

#[test]
fn it_warns_when_the_hooks_are_not_on_path() {
    let project = Project::with(&[]);
    assert!(
        outcome(project.command(KBCHECK, &["init"]).env("PATH", ""))
            .stdout
            .contains("not on PATH")
    );
}

#[test]
fn all_the_wiring_passes_the_audit() {
    let project = Project::with(&[]);
    let output = project
        .kbcheck(&[
            "init",
            "--agent",
            "claude,codex",
            "--with",
            "guard,context,log",
        ])
        .stdout;
    assert!(output.contains("/hooks"), "{output}");
    for file in [SETTINGS, ".codex/hooks.json"] {
        assert_eq!(project.read(file).matches("\"command\": ").count(), 8);
    }
    assert_eq!(
        project.kbcheck(&["audit", "--fail-on", "low"]).stdout,
        "Checked 2 files: no findings.\n"
    );
}

#[test]
fn the_units_preset_fits_the_demo() {
    let project = Project::copy_of("content-fixtures/clean");
    ["kbcheck.toml", "schema/unit.schema.json"]
        .iter()
        .for_each(|file| project.remove(file));
    assert!(
        !project
            .kbcheck(&["init", "--preset", "units"])
            .stdout
            .contains("baseline")
    );
    assert_eq!(
        project.read("schema/unit.schema.json"),
        include_str!("../../schema/unit.schema.json")
    );
    project.write(
        "en/units/01-3-new.mdx",
        "---\ntitle: 01-3 New\nupdated: 2026-06-01\n---\n\nSee 01-9.\n",
    );
    let found = project.blocking().join("\n");
    assert_eq!(
        (
            found.matches("section-missing").count(),
            found.matches("unit-undefined").count()
        ),
        (4, 1),
        "{found}"
    );
}
