//! `--format sarif`, version 2.1.0.

use std::cmp::Reverse;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::fingerprints::fingerprints;
use super::json::escaped;
use crate::analysis::Report;
use crate::finding::{LineRange, PlacedEdit, PlacedFinding, PlacedFix, Rule, Severity};
use crate::text::{ShownPath, printable, shorten};

const NOT_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

// GitHub refuses a longer description, and shows no more results than these. See
// <https://docs.github.com/en/code-security/code-scanning/integrating-with-code-scanning/sarif-support-for-code-scanning>.
const LONGEST_DESCRIPTION: usize = 1000;
const MOST_RESULTS: usize = 5000;

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Critical | Severity::High => "error",
        Severity::Medium => "warning",
        Severity::Low => "note",
    }
}

/// In a SARIF message, brackets make links and braces make placeholders.
fn plain(text: &str) -> String {
    printable(text)
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}")
}

fn location(path: &ShownPath) -> Value {
    json!({ "uri": utf8_percent_encode(path.as_str(), NOT_IN_PATHS).to_string() })
}

fn region(range: LineRange) -> Value {
    json!({
        "startLine": range.line,
        "startColumn": range.column,
        "endLine": range.end_line,
        "endColumn": range.end_column,
    })
}

fn result(finding: &PlacedFinding, fingerprint: String) -> Value {
    let mut result = json!({
        "ruleId": finding.rule,
        "level": level(finding.severity),
        "message": { "text": plain(&format!("{}; {}", finding.message(), finding.help())) },
        "locations": [{ "physicalLocation": {
            "artifactLocation": location(&finding.path),
            "region": region(finding.range),
        }}],
        // GitHub reads no fingerprint of another name.
        "partialFingerprints": { "primaryLocationLineHash": fingerprint },
        "properties": { "severity": finding.severity.to_string() },
    });
    if let Some(placed) = &finding.fix {
        result["fixes"] = json!([fix(placed, &finding.path)]);
    }
    result
}

fn change(path: &ShownPath, edits: &[PlacedEdit]) -> Value {
    let replacement = |edit: &PlacedEdit| json!({ "deletedRegion": region(edit.range), "insertedContent": { "text": edit.text } });
    json!({
        "artifactLocation": location(path),
        "replacements": edits.iter().map(replacement).collect::<Value>(),
    })
}

fn fix(fix: &PlacedFix, path: &ShownPath) -> Value {
    let own = (!fix.edits.is_empty()).then(|| change(path, &fix.edits));
    let others = fix.other_files.iter().map(|it| change(&it.path, &it.edits));
    json!({
        "description": { "text": plain(&fix.title) },
        "artifactChanges": own.into_iter().chain(others).collect::<Value>(),
        "properties": { "safety": fix.safety.name() },
    })
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": { "text": rule.summary },
        "fullDescription": { "text": shorten(rule.explanation, LONGEST_DESCRIPTION) },
        "help": { "text": format!("{}. {}", rule.summary, rule.explanation) },
        "defaultConfiguration": { "level": level(rule.severity) },
    })
}

pub fn write(report: &Report, rules: &[&Rule], out: &mut dyn Write) -> io::Result<()> {
    let rules: Value = rules.iter().map(|rule| descriptor(rule)).collect();
    let mut kept: Vec<_> = std::iter::zip(&report.findings, fingerprints(report)).collect();
    if kept.len() > MOST_RESULTS {
        kept.sort_by_key(|(finding, _)| Reverse(finding.severity));
        kept.truncate(MOST_RESULTS);
    }
    let left_out = report.findings.len() - kept.len();
    let results: Value = kept
        .into_iter()
        .map(|(finding, fingerprint)| result(finding, fingerprint))
        .collect();
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {
                "driver": { "name": "kbcheck", "version": env!("CARGO_PKG_VERSION"), "rules": rules },
            },
            "columnKind": "unicodeCodePoints",
            "results": results,
            "properties": { "pages": report.pages, "baselined": report.accepted, "leftOut": left_out },
        }],
    });
    writeln!(out, "{}", escaped(format!("{log:#}")))
}
