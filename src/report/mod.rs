//! Reports as text. Each format has its own wire types, and keeps users' text from acting as markup.

pub mod actions_log;
pub mod diff;
mod fingerprints;
mod github;
mod gitlab;
pub mod json;
pub mod reference;
mod sarif;
pub mod terminal;

use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::analysis::Report;
use crate::finding::{Rule, Severity};
use crate::text::{counted, printable};

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// Source snippets, with the repair
    Full,
    /// One line for each finding
    Concise,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// A Code Quality report for GitLab
    Gitlab,
}

impl Format {
    /// A CI service looks for files from the repository's root, wherever the command ran.
    pub fn is_for_ci(self) -> bool {
        matches!(self, Self::Sarif | Self::Github | Self::Gitlab)
    }
}

/// How a report is to be written.
pub struct Style<'a> {
    pub format: Format,
    /// Count findings by rule instead of listing them. The JSON summary always has these counts.
    pub statistics: bool,

    /// What `Report::pages` counts.
    pub noun: &'a str,
    /// Every rule that the report may name.
    pub rules: &'a [&'static Rule],
    pub colour: bool,
}

pub fn write(report: &Report, style: &Style, out: &mut dyn Write) -> io::Result<()> {
    match style.format {
        Format::Json => return json::write(report, style.statistics, out),
        Format::Sarif => return sarif::write(report, style.rules, out),
        Format::Gitlab => return gitlab::write(report, out),
        _ if style.statistics => terminal::write_statistics(report, out)?,
        Format::Full => terminal::write_full(&report.findings, style.colour, out)?,
        Format::Concise => {
            for finding in &report.findings {
                writeln!(out, "{}", terminal::concise(finding))?;
            }
        }
        Format::Github => github::write(report, out)?,
    }
    let mut summary = summary(report, style.noun);
    let unlisted = report.count_if(|_, _| true) - report.findings.len();
    if unlisted > 0 && !style.statistics {
        summary += &format!(" `--all` lists {unlisted} more.");
    }
    writeln!(out, "{}", actions_log::defused(&summary))
}

fn summary(report: &Report, noun: &str) -> String {
    const MOST_SITES: usize = 6;
    let mut sites: Vec<String> = report
        .sites
        .iter()
        .take(MOST_SITES)
        .map(|site| match site.folder.as_str() {
            folder if folder.split('/').all(|step| matches!(step, "" | "..")) => {
                site.generator.to_owned()
            }
            folder => format!("{} in {}", site.generator, printable(folder)),
        })
        .collect();
    sites.extend(
        (report.sites.len() > MOST_SITES)
            .then(|| format!("{} more", report.sites.len() - MOST_SITES)),
    );
    let sites = if sites.is_empty() {
        String::new()
    } else {
        format!(" ({})", sites.join(", "))
    };
    let counts = [
        Severity::Critical,
        Severity::High,
        Severity::Medium,
        Severity::Low,
    ]
    .map(|severity| (report.count(severity), severity));
    let counts: Vec<String> = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, severity)| format!("{count} {severity}"))
        .collect();
    let found = if counts.is_empty() {
        "no findings".to_owned()
    } else {
        counts.join(", ")
    };
    let mut accepted = String::new();
    if report.accepted > 0 {
        accepted += &format!(
            "; the baseline hides {}",
            counted(report.accepted, "finding")
        );
    }
    if report.inherited > 0 {
        accepted += &format!("; left out, as older than the change: {}", report.inherited);
    }
    if report.uncovered > 0 {
        accepted += &format!(
            "; {} of those came to light now, and `kbcheck baseline` accepts them",
            report.uncovered
        );
    }
    format!(
        "Checked {}{sites}: {found}{accepted}.",
        counted(report.pages, noun)
    )
}

/// How many findings each rule has, by name.
fn counts_by_rule(report: &Report) -> BTreeMap<&'static str, usize> {
    let mut counts = BTreeMap::new();
    for ((rule, _), count) in &report.counts {
        *counts.entry(*rule).or_default() += count;
    }
    counts
}
