//! `--format gitlab`: a Code Quality report.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::fingerprints::fingerprints;
use crate::analysis::Report;
use crate::finding::{PlacedFinding, Severity};
use crate::text::printable;

fn violation(finding: &PlacedFinding, fingerprint: String) -> Value {
    let severity = match finding.severity {
        Severity::Critical => "critical",
        Severity::High => "major",
        Severity::Medium => "minor",
        Severity::Low => "info",
    };
    json!({
        "description": printable(&format!("{}; {}", finding.message(), finding.help())),
        "check_name": finding.rule,
        "fingerprint": fingerprint,
        "severity": severity,
        "location": {
            "path": printable(finding.path()),
            "lines": { "begin": finding.range.line, "end": finding.range.end_line },
        },
    })
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let violations: Value = std::iter::zip(&report.findings, fingerprints(report))
        .map(|(finding, fingerprint)| violation(finding, fingerprint))
        .collect();
    writeln!(out, "{violations:#}")
}
