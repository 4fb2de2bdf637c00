//! The files that come from the code. `KBCHECK_WRITE_REFERENCE=1 cargo test reference` rewrites them.

use std::fs;
use std::path::{Path, PathBuf};

use super::page_rules;
use crate::config::ConfigFile;
use crate::finding::Finding;
use crate::finding::Rule;
use crate::report::json::JsonReport;
use crate::report::reference;
use crate::{audit, limits, rules, workspace};

fn in_checkout(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(file)
}

fn assert_current(file: &str, text: &str) {
    if std::env::var_os("KBCHECK_WRITE_REFERENCE").is_some() {
        fs::write(in_checkout(file), text).unwrap();
    }
    assert!(
        fs::read_to_string(in_checkout(file)).unwrap() == text,
        "{file} is stale; see {}",
        file!()
    );
}

#[test]
fn the_schemas_are_current() {
    for (name, schema) in [
        ("config", schemars::schema_for!(ConfigFile)),
        ("report", schemars::schema_for!(JsonReport)),
    ] {
        assert_current(
            &format!("schema/{name}.schema.json"),
            &format!("{:#}\n", schema.as_value()),
        );
    }
}

#[test]
fn the_rule_reference_is_current() {
    let section = |rules: &[&Rule]| {
        let row = |rule: &&Rule| {
            format!(
                "| [`{0}`](#{0}) | {1} | {2} |\n",
                rule.name, rule.severity, rule.summary
            )
        };
        let entries: Vec<String> = rules.iter().map(|rule| reference::explain(rule)).collect();
        format!(
            "| Rule | Severity | Reports |\n|---|---|---|\n{}\n{}",
            rules.iter().map(row).collect::<String>(),
            entries.join("\n")
        )
    };
    let text = format!(
        "# Rules\n\n<!-- Generated from the rules' own files, by src/cli/reference_tests.rs. -->\n\n\
        CRITICAL and HIGH findings block. Where a page may be right after all, its finding is lowered to a warning. \
        `kbcheck explain RULE` prints an entry, and [the config](configuration.md#severities) changes a severity.\n\n\
        ## Pages\n\n{}\n## Hooks and skills\n\n\
        `kbcheck audit` raises these, and also `secret`, `hidden-unicode`, `zero-width` and `page-skipped`.\n\n{}",
        section(&page_rules()),
        section(&audit::RULES)
    );
    assert_current("docs/rules.md", &text);
}

/// A folder with these files, where a later one takes the place of an earlier.
fn write_files(folder: &Path, files: &[(&str, &str)]) -> PathBuf {
    let _ = fs::remove_dir_all(folder.join("kb"));
    let root = workspace::canonical(folder).unwrap().join("kb");
    fs::create_dir_all(root.join(".git")).unwrap();
    for (file, text) in files {
        fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
        fs::write(root.join(file), text).unwrap();
    }
    root
}

#[test]
fn each_rule_reports_on_its_example_and_not_once_that_is_repaired() {
    use crate::analysis::{Analysis, Filter, Question};
    let folder = tempfile::tempdir().unwrap();
    let open = |files: &[(&str, &str)]| {
        let root = workspace::Root::find(&write_files(folder.path(), files), None, None).unwrap();
        Analysis::open(&root, Filter::at_least(crate::Severity::Low)).unwrap()
    };
    let reports = |rule: &Rule, found: &[Finding]| {
        found
            .iter()
            .any(|it| (it.rule, it.severity) == (rule.name, rule.severity))
    };
    // Only lychee can show a dead address.
    for check in rules::CHECKS
        .iter()
        .filter(|it| it.rule.name != rules::url_dead::RULE.name)
    {
        let rule = check.rule;
        let before = check
            .needs_change()
            .then(|| open(rule.repaired).snapshot().unwrap());
        let question = Question {
            since: before.as_ref(),
            ..Question::default()
        };
        assert!(
            reports(rule, &open(rule.example).judge(question).unwrap().open),
            "{}",
            rule.name
        );
        let repaired = if before.is_some() {
            rule.repaired.to_vec()
        } else {
            [rule.example, rule.repaired].concat()
        };
        assert!(
            !reports(rule, &open(&repaired).judge(question).unwrap().open),
            "{} once repaired",
            rule.name
        );
    }
    for rule in audit::RULES {
        let audited = |files: &[(&str, &str)]| {
            let root = write_files(folder.path(), files);
            let found = audit::run(std::slice::from_ref(&root), &root, |_| true).findings;
            found
                .iter()
                .any(|it| (it.rule, it.severity) == (rule.name, rule.severity))
        };
        assert!(
            audited(rule.example) && !audited(&[rule.example, rule.repaired].concat()),
            "{}",
            rule.name
        );
    }
}

#[test]
fn the_docs_state_each_limit() {
    let text = fs::read_to_string(in_checkout("docs/limits.md"))
        .unwrap()
        .replace(',', "");
    for stated in [
        format!("| {} bytes |", limits::FILE_BYTES),
        format!("| {} bytes |", limits::FRONTMATTER_BYTES),
        format!("| {} values |", limits::COPIED_VALUES),
        format!("| {} levels |", limits::DATA_DEPTH),
        format!("| {} levels |", limits::MARKDOWN_DEPTH),
        format!("| {} bytes |", limits::PAYLOAD_BYTES),
        format!("| {} bytes |", limits::SHELL_COMMAND_BYTES),
        format!("| {} seconds |", limits::STOP_SECONDS),
    ] {
        assert!(text.contains(&stated), "{stated}");
    }
}

#[test]
fn the_docs_name_each_config_key() {
    let text = fs::read_to_string(in_checkout("docs/configuration.md")).unwrap();
    let schema = schemars::schema_for!(ConfigFile).to_value();
    let tables = schema["$defs"]
        .as_object()
        .unwrap()
        .values()
        .chain([&schema]);
    for key in tables
        .filter_map(|table| table["properties"].as_object())
        .flat_map(|keys| keys.keys())
    {
        assert!(text.contains(key.as_str()), "{key}");
    }
}
