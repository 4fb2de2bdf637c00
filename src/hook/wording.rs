//! Findings as an agent is told them.

use std::cmp::Reverse;
use std::path::Path;

use crate::finding::Finding;
use crate::text::{counted, printable, shorten};
use crate::workspace::{self, Root};

/// Clients measure what we send in UTF-16 units.
pub fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

/// The command that checks the KB from the agent's working directory.
pub fn command(root: &Root, cwd: &Path) -> String {
    if cwd.starts_with(root.path()) {
        return "kbcheck".to_owned();
    }
    format!(
        "kbcheck \"{}\"",
        printable(&workspace::shown(&root.path(), cwd))
    )
}

/// Why the agent may not stop yet.
pub fn orders(mut findings: Vec<&Finding>, command: &str) -> String {
    const MOST_UNITS: usize = 4000;
    findings.sort_by_key(|finding| Reverse(finding.severity));
    let closing =
        |rest: usize| format!("…and {rest} more. `{command} --format concise` lists them all.");
    let mut text = format!(
        "The knowledge base has {} to repair before you stop:\n",
        counted(findings.len(), "finding")
    );
    for (shown, finding) in findings.iter().enumerate() {
        let line = line(finding);
        if units(&text) + units(&line) + units(&closing(findings.len())) > MOST_UNITS {
            return text + &closing(findings.len() - shown);
        }
        text += &line;
    }
    text
}

fn line(finding: &Finding) -> String {
    const MOST_CHARACTERS: usize = 900;
    let Finding {
        path,
        line,
        severity,
        rule,
        ..
    } = finding;
    let text = format!(
        "- {path}:{line} {severity} [{rule}] {}. Repair: {}",
        finding.message(),
        finding.help()
    );
    format!("{}\n", shorten(&printable(&text), MOST_CHARACTERS))
}
