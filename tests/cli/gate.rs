//! A turn is judged by the rules that it began with, and for its own work alone.

use serde_json::json;

use crate::project::{Project, TOKEN, text};
use crate::session::Session;

const KB: [(&str, &str); 3] = [
    ("kbcheck.toml", ""),
    ("a.md", "# A\n\n[b](b.md)\n"),
    ("b.md", "# B\n\n[a](a.md)\n"),
];
const BROKEN: &str = "# A\n\n[b](b.md)\n\n[x](out/gone.md)\n";

fn committed() -> Project {
    let project = Project::with(&KB);
    project.commit();
    project
}

#[test]
fn each_dodge_blocks_once_and_then_the_user_hears_of_it() {
    let hidden = BROKEN.replace("[x]", "<!-- kbcheck-ignore link-broken -->\n[x]");
    let accepted = "{\"kbcheck-baseline\":1}\n{\"page\":\"a.md\",\"rule\":\"link-broken\",\"subject\":\"out/gone.md\",\"count\":1}\n";
    for (file, dodge) in [
        ("a.md", hidden.as_str()),
        ("kbcheck.toml", "[rules]\nlink-broken = 'off'\n"),
        ("kbcheck.toml", "exclude = ['a.md']\n"),
        ("kbcheck.toml", "[links]\nignore = ['out/**']\n"),
        ("kbcheck-baseline.jsonl", accepted),
        (".gitignore", "out/\n"),
    ] {
        let project = committed();
        let session = Session::prompted(&project);
        project.write("a.md", BROKEN);
        project.write(file, dodge);
        assert!(session.reason().contains("gone.md"), "{dodge}");
        let second = session.stop_with(json!({ "stop_hook_active": true }));
        assert!(
            second["decision"].is_null() && text(&second["systemMessage"]).contains(file),
            "{dodge}: {second}"
        );
        let since = project.kbcheck(&["--since", "HEAD", "--format", "concise"]);
        assert!(since.stdout.contains("check-weakened"), "{dodge}");
    }
}

#[test]
fn a_suppression_with_a_reason_passes_and_the_user_hears_of_it() {
    let project = committed();
    let session = Session::prompted(&project);
    project.write(
        "a.md",
        BROKEN.replace(
            "[x]",
            "<!-- kbcheck-ignore link-broken -- the build makes it -->\n[x]",
        ),
    );
    let answer = session.stop_with(json!({}));
    assert!(
        answer["decision"].is_null() && text(&answer["systemMessage"]).contains("a.md"),
        "{answer}"
    );
}

#[test]
fn faults_that_come_by_checkout_or_merge_are_old() {
    for arrival in [["checkout", "theirs"], ["merge", "theirs"]] {
        let project = committed();
        project.git(&["checkout", "-qb", "theirs"]);
        project.write("a.md", BROKEN);
        project.commit();
        project.git(&["checkout", "-q", "-"]);
        let session = Session::prompted(&project);
        project.git(&arrival);
        assert_eq!(session.reason(), "", "{arrival:?}");

        session.prompt();
        project.write("b.md", "[y](lost.md)\n");
        project.commit();
        let reason = session.reason();
        assert!(
            reason.contains("lost.md") && !reason.contains("gone.md"),
            "{reason}"
        );
    }
}

#[test]
fn old_faults_that_a_tighter_rule_shows_do_not_block() {
    let project = Project::with(&[
        ("kbcheck.toml", "[rules]\nlink-broken = 'off'\n"),
        ("a.md", "[x](gone.md)\n"),
    ]);
    let session = Session::prompted(&project);
    project.write("kbcheck.toml", "");
    assert_eq!(session.reason(), "");
}

#[test]
fn a_secret_in_a_hidden_folder_blocks() {
    let project = committed();
    let session = Session::prompted(&project);
    project.write(".github/notes.md", TOKEN);
    let reason = session.reason();
    assert!(
        reason.contains("[secret]") && !reason.contains(TOKEN),
        "{reason}"
    );
}

#[test]
fn a_tracked_page_is_checked_though_a_pattern_ignores_it() {
    let project = committed();
    project.write(".gitignore", "a.md\n");
    project.write("a.md", BROKEN);
    assert_eq!(project.blocking(), ["a.md:5 link-broken"]);
}

#[test]
fn staged_judges_the_index_and_not_the_disk() {
    let project = committed();
    project.write("new.md", "# New\n");
    project.write("a.md", "# A\n\n[b](b.md) [n](new.md)\n");
    project.git(&["add", "a.md"]);
    assert_eq!(project.kbcheck(&["check", "--staged"]).code, 1);
    project.git(&["add", "new.md"]);
    project.write("draft.md", BROKEN);
    project.write("b.md", BROKEN);
    assert_eq!(project.kbcheck(&["check", "--staged"]).code, 0);
}
