//! What GitHub and GitLab read.

use serde_json::{Value, json};

use crate::project::{KBCHECK, Outcome, Project, outcome, text};

const PAGE: &str = "見 [b](gone.md) and [c](gone.md).\n";

fn from_docs(project: &Project, arguments: &[&str]) -> Outcome {
    outcome(
        project
            .command(KBCHECK, arguments)
            .current_dir(project.root.join("docs")),
    )
}

#[test]
fn paths_start_at_the_repository_except_in_json() {
    let project = Project::with(&[
        ("docs/a.md", PAGE),
        ("docs/kbcheck.toml", ""),
        (".claude/settings.json", "{,}"),
    ]);
    let report = |format| from_docs(&project, &["--format", format]);
    assert!(
        report("github")
            .stdout
            .starts_with("::error file=docs/a.md,line=1,")
    );
    let sarif = report("sarif").json();
    let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "docs/a.md");
    assert_eq!(report("gitlab").json()[0]["location"]["path"], "docs/a.md");
    assert_eq!(report("json").json()["findings"][0]["path"], "a.md");
    let audit = from_docs(&project, &["audit", "--format", "github"]).stdout;
    assert!(
        audit.starts_with("::error file=.claude/settings.json,"),
        "{audit}"
    );
}

#[test]
fn sarif_has_ends_and_help() {
    let sarif = Project::with(&[("a.md", PAGE)])
        .kbcheck(&["--format", "sarif"])
        .json();
    let run = &sarif["runs"][0];
    assert_eq!(
        run["results"][0]["locations"][0]["physicalLocation"]["region"],
        json!({ "startLine": 1, "startColumn": 3, "endLine": 1, "endColumn": 15 })
    );
    let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
    assert!(
        rules
            .iter()
            .all(|rule| !text(&rule["help"]["text"]).is_empty())
    );
}

#[test]
fn fingerprints_are_distinct_and_survive_moved_lines() {
    let project = Project::with(&[("a.md", PAGE), ("b.md", PAGE)]);
    let fingerprints = || -> Vec<String> {
        let report = project.kbcheck(&["--format", "gitlab"]).json();
        let violations = report.as_array().unwrap().iter();
        violations
            .map(|violation| text(&violation["fingerprint"]).to_owned())
            .collect()
    };
    let before = fingerprints();
    assert_eq!(std::collections::BTreeSet::from_iter(&before).len(), 4);
    project.write("a.md", format!("New.\n\n{PAGE}"));
    assert_eq!(fingerprints(), before);
    let sarif = project.kbcheck(&["--format", "sarif"]).json();
    assert_eq!(
        sarif["runs"][0]["results"][0]["partialFingerprints"]["primaryLocationLineHash"],
        before[0]
    );
}

#[test]
fn a_clean_kb_gives_gitlab_an_empty_list() {
    let report = Project::with(&[("a.md", "A\n")]).kbcheck(&["--format", "gitlab"]);
    assert_eq!(report.json(), Value::Array(Vec::new()));
}

#[test]
fn a_fix_has_a_title_and_may_be_in_another_file() {
    let project = Project::with(&[
        (
            "docs/kbcheck.toml",
            "[[collection]]\npages = \"n/**\"\nlisted-in = \"index.md\"\n",
        ),
        ("docs/index.md", "- [甲](n/a.md)\n"),
        ("docs/n/a.md", "# A\n"),
        ("docs/n/b.md", "# B\n"),
    ]);
    let edit = json!({ "line": 1, "column": 14, "end_line": 1, "end_column": 14, "text": "\n- [B](n/b.md)" });
    assert_eq!(
        from_docs(&project, &["--format", "json", "--rule", "page-unlisted"]).json()["findings"][0]
            ["fix"],
        json!({
            "title": "List this page in index.md",
            "safety": "guess",
            "edits": [],
            "other_files": [{ "path": "index.md", "edits": [edit] }],
        })
    );
    let sarif = from_docs(&project, &["--format", "sarif", "--rule", "page-unlisted"]).json();
    let changes = &sarif["runs"][0]["results"][0]["fixes"][0]["artifactChanges"];
    assert_eq!(changes[0]["artifactLocation"]["uri"], "docs/index.md");
}
