//! `report`, the whole graph, `--rule` and `--external`.

use crate::project::{Project, TOKEN};

const PAGE: &str = "# A\n\n[b](b.md) [x](gone.md) [y](#never) <https://docs.rs/a>\n";

#[test]
fn the_report_keeps_text_as_text_and_secrets_masked() {
    let hostile =
        format!("[x](<a/script>.md) </script><script>alert(1)</script> {TOKEN} [y](gone.md)\n");
    let project = Project::with(&[("a.md", &hostile)]);
    assert_eq!(project.kbcheck(&["report"]).code, 0);
    let page = project.read("kbcheck-report.html");
    assert!(page.contains("gone.md") && !page.contains(TOKEN) && !page.contains("<script>alert"));
}

#[test]
fn the_summary_of_a_change_leaves_out_old_findings() {
    let project = Project::with(&[("a.md", PAGE), ("b.md", "# B\n")]);
    project.commit();
    project.write("b.md", "# B\n\n[z](lost.md)\n");
    let summary = project
        .kbcheck(&["report", "--format", "markdown", "--since", "HEAD"])
        .stdout;
    assert!(
        summary.contains("lost") && !summary.contains("gone"),
        "{summary}"
    );
}

#[test]
fn links_lists_the_whole_graph_and_rule_filters() {
    let project = Project::with(&[("a.md", PAGE), ("b.md", "# B\n")]);
    let graph = project.kbcheck(&["links"]).stdout;
    assert!(
        ["b.md", "gone.md", "https://docs.rs/a"]
            .iter()
            .all(|it| graph.contains(it)),
        "{graph}"
    );
    let filtered = project.kbcheck(&["--rule", "anchor-broken", "--format", "json"]);
    assert_eq!(filtered.listed(|_| true), ["a.md:3 anchor-broken"]);
}

/// A stand-in for lychee notes what it is asked, and gives these codes in turn.
#[cfg(unix)]
#[test]
fn only_certain_answers_are_findings_and_only_public_addresses_are_asked() {
    use std::os::unix::fs::PermissionsExt;

    let withheld =
        format!("<https://example.com/a> <http://10.0.0.1/a> <https://docs.rs/d?token={TOKEN}>");
    let project = Project::with(&[(
        "a.md",
        &format!("<https://docs.rs/a>\n\n<https://docs.rs/b>\n\n{withheld}\n"),
    )]);
    let result = |line: u32, code: u32| serde_json::json!({ "span": { "line": line }, "status": { "code": code } });
    let answers = serde_json::json!({ "error_map": { "stdin": [result(1, 429), result(2, 404)] } });
    let lychee = project.home.join("lychee");
    std::fs::write(
        &lychee,
        format!("#!/bin/sh\n/bin/cat >\"$HOME/asked\"\necho '{answers}'\n"),
    )
    .unwrap();
    std::fs::set_permissions(&lychee, PermissionsExt::from_mode(0o755)).unwrap();

    let arguments = ["--external", "--rule", "url-dead", "--format", "json"];
    let with_path = |folder| {
        crate::project::outcome(
            project
                .command(crate::project::KBCHECK, &arguments)
                .env("PATH", folder),
        )
    };
    assert_eq!(
        with_path(&project.home).listed(|_| true),
        ["a.md:3 url-dead"]
    );
    assert_eq!(
        std::fs::read_to_string(project.home.join("asked"))
            .unwrap()
            .lines()
            .count(),
        2
    );
    assert!(with_path(&project.root).stderr.contains("install it with"));
}
