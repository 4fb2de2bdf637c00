//! `mv`, `rename-heading`, `links` and `check --fix`: the cases in `content-fixtures/cases/repair.jsonl`,
//! and what a case cannot show.

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;

use crate::project::{Project, in_checkout, text};

fn contents(project: &Project) -> BTreeMap<String, String> {
    let files = project.files().into_iter();
    let own = files.filter(|file| !file.starts_with(".git/"));
    own.map(|file| (file.clone(), project.read(&file)))
        .collect()
}

fn entries(files: &Value) -> impl Iterator<Item = (&String, Option<&str>)> {
    let entries = files.as_object().into_iter().flatten();
    entries.map(|(name, content)| (name, content.as_str()))
}

/// What is wrong with the outcome of a case, if anything.
fn run_case(case: &Value, save: fn(&str) -> String) -> Option<String> {
    let project = Project::with(&[]);
    let put = |files: &Value| {
        for (name, content) in entries(files) {
            match content {
                Some(content) => project.write(name, save(content)),
                None => project.remove(name),
            }
        }
    };
    put(&case["files"]);
    if !case["then"].is_null() {
        project.commit();
        put(&case["then"]);
    }
    let mut expected = contents(&project);
    for (name, content) in entries(&case["changes"]) {
        match content {
            // The baseline is ours, and is written as we always write it.
            Some(content) if name.contains("baseline") => {
                expected.insert(name.clone(), content.to_owned())
            }
            // A page that is made for a section has no BOM.
            Some(content)
                if case["run"][1].to_string().contains('#') && !expected.contains_key(name) =>
            {
                expected.insert(name.clone(), save(content).replace('\u{feff}', ""))
            }
            Some(content) => expected.insert(name.clone(), save(content)),
            None => expected.remove(name),
        };
    }
    let arguments: Vec<&str> = case["run"].as_array()?.iter().map(text).collect();
    let outcome = project.kbcheck(&arguments);
    let found = contents(&project);
    let says = case["says"].as_str().unwrap_or_default();
    if found == expected
        && i64::from(outcome.code) == case["exit"].as_i64().unwrap_or(0)
        && (outcome.stdout.contains(says) || outcome.stderr.contains(says))
    {
        return None;
    }
    let differing: Vec<_> = found
        .iter()
        .filter(|(name, content)| expected.get(*name) != Some(content))
        .collect();
    Some(format!("{}: {outcome:?}, with {differing:?}", case["id"]))
}

fn run_cases(save: fn(&str) -> String) {
    let lines = fs::read_to_string(in_checkout("content-fixtures/cases/repair.jsonl")).unwrap();
    let cases = lines
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    // Such a case needs a disk that tells the names apart.
    let cases = cases.filter(|case| {
        cfg!(target_os = "linux")
            || !["fix-two-cases", "mv-decomposed-to-composed"].contains(&text(&case["id"]))
    });
    let wrong: Vec<String> = cases.filter_map(|case| run_case(&case, save)).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn cases_as_written() {
    run_cases(str::to_owned);
}

#[test]
fn cases_with_bom_and_crlf() {
    run_cases(|text| {
        let lines = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        format!("\u{feff}{}", lines.replace('\n', "\r\n"))
    });
}

#[test]
fn links_are_listed_as_json() {
    let project = Project::with(&[
        ("a.md", "字 [b](b.md)\n"),
        ("b.md", "![i](i.png)\n"),
        ("i.png", ""),
    ]);
    let listing = project
        .kbcheck(&["links", "--format", "json", "b.md"])
        .json();
    let expected = serde_json::json!({
        "version": 1,
        "incoming": [{ "path": "a.md", "line": 1, "column": 3, "kind": "link", "destination": "b.md", "target": "b.md", "status": "found" }],
        "outgoing": [{ "path": "b.md", "line": 1, "column": 1, "kind": "image", "destination": "i.png", "target": "i.png", "status": "found" }],
    });
    assert_eq!(listing, expected);
}

#[test]
fn a_page_that_cannot_be_written_stops_a_move_before_it_starts() {
    let project = Project::with(&[("a.md", "[b](b.md)\n"), ("b.md", "# B\n")]);
    let page = project.root.join("a.md");
    let mut permissions = fs::metadata(&page).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&page, permissions).unwrap();
    let before = contents(&project);
    let outcome = project.kbcheck(&["mv", "b.md", "c.md"]);
    assert!(
        outcome.code == 2 && outcome.stderr.contains("read-only"),
        "{outcome:?}"
    );
    assert_eq!(contents(&project), before);
}

#[cfg(unix)]
#[test]
fn a_move_that_would_break_a_symlink_is_refused() {
    let project = Project::with(&[("docs/b.md", "# B\n")]);
    std::os::unix::fs::symlink("docs/b.md", project.root.join("README.md")).unwrap();
    let outcome = project.kbcheck(&["mv", "docs/b.md", "docs/c.md"]);
    assert!(
        outcome.code == 2 && outcome.stderr.contains("README.md"),
        "{outcome:?}"
    );
    assert_eq!(project.read("README.md"), "# B\n");
}

#[test]
fn a_committed_move_and_rewording_are_fixed() {
    let body = "\n\nRun it.\n\nThen wait.\n\nThen look.\n";
    let project = Project::with(&[
        ("a.md", "[b](b.md) [c](c.md#setup)\n"),
        ("b.md", body),
        ("c.md", "## Setup\n\nText.\n"),
    ]);
    project.commit();
    project.git(&["mv", "b.md", "middle.md"]);
    project.commit();
    project.git(&["mv", "middle.md", "last.md"]);
    project.write("c.md", "## Install\n\nText.\n");
    project.commit();
    assert_eq!(project.kbcheck(&["check", "--fix"]).code, 0);
    assert_eq!(project.read("a.md"), "[b](last.md) [c](c.md#install)\n");
}
