//! The demo KBs, and this repository's own docs.

use std::collections::BTreeSet;

use crate::project::{KBCHECK, Project, in_checkout, outcome};

#[test]
fn the_clean_demo_and_our_own_docs_have_no_finding() {
    let project = Project::with(&[]);
    for folder in ["content-fixtures/clean", "content-fixtures/wiki", ""] {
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
fn the_faulty_demos_have_a_fault_for_each_rule() {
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
    let mut findings = project.findings();
    findings.extend(Project::copy_of("content-fixtures/faulty-wiki").findings());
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

#[test]
fn the_demo_wiki_holds_a_change_to_its_house_rules() {
    let project = Project::copy_of("content-fixtures/wiki");
    project.commit();
    project.write("raw/starter-diary.md", "# Rewritten\n");
    project.write("wiki/log.md", "# Log\n");
    let changed = project.kbcheck(&[
        "--since",
        "HEAD",
        "--rule",
        "change-forbidden",
        "--format",
        "json",
    ]);
    assert_eq!(changed.listed(|_| true).len(), 2);
    let briefing = project
        .hook(KBCHECK, &["hook", "context"], serde_json::json!({}))
        .to_string();
    assert!(
        briefing.contains("wiki/index.md") && briefing.contains("never edited"),
        "{briefing}"
    );
}

#[test]
fn init_finds_a_wiki_s_layout_and_blocks_nothing_in_it() {
    let project = Project::copy_of("content-fixtures/wiki");
    project.remove("kbcheck.toml");
    assert_eq!(project.kbcheck(&["init", "--preset", "wiki"]).code, 0);
    let config = project.read("kbcheck.toml");
    assert!(
        ["listed-in", "verbatim", "append-only"]
            .iter()
            .all(|key| config.contains(key)),
        "{config}"
    );
    assert_eq!(project.kbcheck(&["--no-baseline"]).code, 0);
}

#[test]
fn init_asks_no_fields_of_a_wiki_s_index_or_of_a_page_beside_the_wiki() {
    let project = Project::with(&[("wiki/index.md", "# Index\n")]);
    for number in 0..20 {
        project.write(&format!("wiki/p{number}.md"), "---\nowner: team\n---\n");
    }
    assert_eq!(project.kbcheck(&["init"]).code, 0);
    project.write("plans.md", "# Plans\n");
    assert_eq!(project.kbcheck(&["--no-baseline"]).code, 0);
    project.write("wiki/new.md", "# New\n");
    assert_eq!(project.kbcheck(&["--no-baseline"]).code, 1);
}
