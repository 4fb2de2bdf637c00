//! The demo KBs, and this repository's own docs.

use std::collections::BTreeSet;

use crate::project::{KBCHECK, Project, in_checkout, outcome};

#[test]
fn the_clean_demo_and_our_own_docs_have_no_finding() {
    let project = Project::with(&[]);
    for folder in ["content-fixtures/clean", ""] {
        for arguments in [
            &["--fail-on", "low"][..],
            &["fmt", "--check"],
            &["audit", "--fail-on", "low"],
        ] {
            let outcome = outcome(
                project
                    .command(KBCHECK, arguments)
                    .current_dir(in_checkout(folder)),
            );
            assert_eq!(outcome.code, 0, "{folder}: {outcome:?}");
        }
    }
}

#[test]
fn the_faulty_demo_has_a_fault_for_each_rule() {
    let project = Project::copy_of("content-fixtures/faulty");
    let listing = project.kbcheck(&["rules"]).stdout;
    let lines = listing.lines().take_while(|line| !line.is_empty());
    let rules: BTreeSet<&str> = lines
        .map(|line| line.split_whitespace().nth(1).unwrap())
        .filter(|rule| {
            *rule != "url-dead"
                && !project
                    .kbcheck(&["explain", rule])
                    .stdout
                    .contains("Before the change")
        })
        .collect();
    let findings = project.findings();
    assert_eq!(
        findings
            .iter()
            .map(|finding| finding.rsplit(' ').next().unwrap())
            .collect::<BTreeSet<_>>(),
        rules
    );
    assert_eq!(
        project
            .kbcheck(&["fmt", "--check"])
            .stdout
            .lines()
            .filter(|line| line.contains(".mdx"))
            .count(),
        1
    );
}
