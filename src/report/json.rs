//! `--format json`. `schema/report.schema.json` is generated from these types. Fields are only ever added.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use crate::analysis::Report;
use crate::finding::{PlacedEdit, PlacedFix, Severity};
use crate::text::is_unprintable;

/// The output of `kbcheck --format json` and `kbcheck audit --format json`.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(test, schemars(title = "kbcheck report"))]
pub struct JsonReport<'a> {
    /// The version of this format.
    #[cfg_attr(test, schemars(extend("const" = 1)))]
    version: u32,
    /// In order of path, then position.
    findings: Vec<Finding<'a>>,
    summary: Summary<'a>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Finding<'a> {
    rule: &'a str,
    #[cfg_attr(test, schemars(extend("enum" = ["CRITICAL", "HIGH", "MEDIUM", "LOW"])))]
    severity: String,
    /// Relative to the working directory, with `/`.
    path: &'a str,
    /// Counted from 1.
    line: usize,
    /// In characters, counted from 1.
    column: usize,
    /// The line of the finding's end. A finding about a whole file ends where it starts.
    end_line: usize,
    /// The column just past its last character.
    end_column: usize,
    /// What is wrong.
    message: &'a str,
    /// How to repair it.
    help: &'a str,
    /// Edits that repair it.
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<Fix<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Fix<'a> {
    /// What it does, in a few words.
    title: &'a str,
    /// `--fix` applies those that are certain, and `--unsafe-fixes` adds the guesses.
    #[cfg_attr(test, schemars(extend("enum" = ["certain", "guess"])))]
    safety: &'a str,
    /// To the finding's own file. In order, and not overlapping.
    edits: Vec<Edit<'a>>,
    /// The edits to other files, which belong to the same fix.
    #[serde(skip_serializing_if = "Option::is_none")]
    other_files: Option<Vec<FileEdits<'a>>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct FileEdits<'a> {
    /// Relative to the working directory, with `/`.
    path: &'a str,
    /// In order, and not overlapping.
    edits: Vec<Edit<'a>>,
}

/// Replaces a range, which is counted as a finding's is.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Edit<'a> {
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    text: &'a str,
}

impl<'a> Edit<'a> {
    fn of(PlacedEdit { range, text }: &'a PlacedEdit) -> Self {
        Self {
            line: range.line,
            column: range.column,
            end_line: range.end_line,
            end_column: range.end_column,
            text,
        }
    }
}

impl<'a> Fix<'a> {
    fn of(fix: &'a PlacedFix) -> Self {
        let others = fix.other_files.iter().map(|other| FileEdits {
            path: other.path.as_str(),
            edits: other.edits.iter().map(Edit::of).collect(),
        });
        Self {
            title: &fix.title,
            safety: fix.safety.name(),
            edits: fix.edits.iter().map(Edit::of).collect(),
            other_files: (others.len() > 0).then(|| others.collect()),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Summary<'a> {
    /// The pages that were checked, or the files that were audited.
    pages: usize,
    critical: usize,
    high: usize,
    medium: usize,
    low: usize,
    /// The findings that the baseline hides.
    baselined: usize,
    /// The number of findings of each rule that has any.
    rules: BTreeMap<&'a str, usize>,
    sites: Vec<Site<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Site<'a> {
    generator: &'a str,
    /// Relative to the working directory.
    folder: &'a str,
    pages: usize,
}

/// With `statistics`, the list of findings is empty, and the summary counts them.
pub(super) fn write(report: &Report, statistics: bool, out: &mut dyn Write) -> io::Result<()> {
    let findings = report
        .findings
        .iter()
        .filter(|_| !statistics)
        .map(|finding| Finding {
            rule: finding.rule,
            severity: finding.severity.to_string(),
            path: finding.path(),
            line: finding.range.line,
            column: finding.range.column,
            end_line: finding.range.end_line,
            end_column: finding.range.end_column,
            message: finding.message(),
            help: finding.help(),
            fix: finding.fix.as_deref().map(Fix::of),
        });
    let sites = report.sites.iter().map(|site| Site {
        generator: site.generator,
        folder: match site.folder.as_str() {
            "" => ".",
            folder => folder,
        },
        pages: site.pages,
    });
    let summary = Summary {
        pages: report.pages,
        critical: report.count(Severity::Critical),
        high: report.count(Severity::High),
        medium: report.count(Severity::Medium),
        low: report.count(Severity::Low),
        baselined: report.accepted,
        rules: super::counts_by_rule(report),
        sites: sites.collect(),
    };
    writeln!(
        out,
        "{}",
        escaped(serde_json::to_string_pretty(&JsonReport {
            version: 1,
            findings: findings.collect(),
            summary
        })?)
    )
}

/// JSON may hold invisible characters as they are, and the `##[` that a GitHub job obeys. Escaped,
/// they mean the same and act on nothing.
pub fn escaped(mut json: String) -> String {
    if json.contains("##[") {
        json = json.replace("##[", "##\\u005b");
    }
    let needs_escape = |c: char| c > '~' && is_unprintable(c);
    if !json.contains(needs_escape) {
        return json;
    }
    let escape = |c: char| {
        c.encode_utf16(&mut [0; 2])
            .iter()
            .map(|unit| format!("\\u{unit:04x}"))
            .collect::<String>()
    };
    json.chars()
        .map(|c| {
            if needs_escape(c) {
                escape(c)
            } else {
                c.to_string()
            }
        })
        .collect()
}
