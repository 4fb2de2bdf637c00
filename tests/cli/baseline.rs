//! The baseline, and the other files that users store.

use crate::project::{Project, TOKEN};

const BASELINE: &str = "kbcheck-baseline.jsonl";

fn accepted(page: &str) -> Project {
    let project = Project::with(&[("a.md", page), ("b.md", "# B\n")]);
    assert_eq!(project.kbcheck(&["baseline"]).code, 0);
    project
}

#[test]
fn a_finding_stays_accepted_when_its_line_moves() {
    let project = accepted("[x](x.md)\n");
    project.write("a.md", "# Title\n\nNew words and [x, renamed](x.md).\n");
    assert_eq!(
        project.kbcheck(&[]).stdout,
        "Checked 2 pages (github): no findings; the baseline hides 1 finding.\n"
    );
    assert_eq!(project.kbcheck(&["--no-baseline"]).code, 1);
}

#[test]
fn a_repeat_or_a_fault_caused_elsewhere_blocks() {
    let project = accepted("[x](x.md)\n[b](b.md)\n");
    project.write("a.md", "[x](x.md)\n[b](b.md)\n[x](x.md)\n");
    project.remove("b.md");
    assert_eq!(
        project.blocking(),
        ["a.md:2 link-broken", "a.md:3 link-broken"]
    );
}

#[test]
fn pruning_accepts_nothing_new() {
    let project = accepted("[x](x.md) [y](y.md)\n");
    project.write("a.md", "[y](y.md) [z](z.md)\n");
    assert!(
        project
            .kbcheck(&["baseline", "--prune"])
            .stdout
            .contains("accepts 1 finding: 0 added, 1 removed")
    );
    assert_eq!(project.blocking().len(), 1);
}

#[test]
fn it_holds_no_secret_and_a_changed_secret_blocks() {
    let project = accepted(&format!("{TOKEN} [x]({TOKEN}.md)\n"));
    assert!(!project.read(BASELINE).contains(&TOKEN[8..]) && project.blocking().is_empty());
    project.write("a.md", TOKEN.replace("R8dK", "Kd8R"));
    assert_eq!(project.blocking(), ["a.md:1 secret"]);
}

#[test]
fn a_newer_format_is_refused_and_kept() {
    let project = Project::with(&[(BASELINE, "{\"kbcheck-baseline\":2}\n")]);
    let outcome = project.kbcheck(&["baseline"]);
    assert!(
        outcome.code == 2 && outcome.stderr.contains("upgrade"),
        "{outcome:?}"
    );
    assert_eq!(project.read(BASELINE), "{\"kbcheck-baseline\":2}\n");
}

/// `stored-v1` is never edited: it stands for what users of format 1 have committed.
#[test]
fn the_files_of_format_1_open_whole() {
    let project = Project::copy_of("content-fixtures/stored-v1");
    let stored = project.read(BASELINE);
    let report = project.kbcheck(&["--format", "json"]);
    assert_eq!(
        (report.code, &report.json()["summary"]["baselined"]),
        (0, &(stored.lines().count() - 1).into())
    );
    project.kbcheck(&["baseline", "--prune"]);
    assert_eq!(project.read(BASELINE), stored);
}

#[test]
fn pruning_keeps_what_could_not_be_checked() {
    let project = accepted("[b](b.md#gone) [x](x.md)\n");
    let whole = project.read(BASELINE);
    for page in ["a.md", "b.md"] {
        let text = project.read(page);
        project.write(page, b"caf\xe9\n");
        project.kbcheck(&["baseline", "--prune"]);
        assert_eq!(project.read(BASELINE), whole, "{page}");
        project.write(page, text);
    }
}

#[test]
fn a_baseline_that_could_not_be_read_again_is_not_written() {
    let folder = vec!["long".repeat(50); 3].join("/");
    let links: String = (0..17_000).map(|n| format!("[x]({n}.md)\n\n")).collect();
    let project = Project::with(&[(&format!("{folder}/a.md"), &links)]);
    let outcome = project.kbcheck(&["baseline"]);
    assert!(outcome.code == 2 && outcome.stderr.contains("nothing was written"));
    assert_eq!(project.files().len(), 1);
}
