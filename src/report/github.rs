//! `--format github`: workflow commands that annotate a pull request.

use std::io::{self, Write};

use crate::analysis::Report;
use crate::finding::Severity;
use crate::text::printable;

fn data(text: &str) -> String {
    text.split('\n')
        .map(|line| printable(&line.replace('%', "%25").replace('\r', "%0D")).into_owned())
        .collect::<Vec<_>>()
        .join("%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for finding in &report.findings {
        let command = match finding.severity {
            Severity::Critical | Severity::High => "error",
            Severity::Medium => "warning",
            Severity::Low => "notice",
        };
        let file = property(finding.path());
        // GitHub keeps ten annotations of each kind for a step, and its log shows only the message.
        let message = data(&format!(
            "{}:{}: {}; {}",
            finding.path,
            finding.range.line,
            finding.message(),
            finding.help()
        ));
        writeln!(
            out,
            "::{command} file={file},line={},col={},title={} {}::{message}",
            finding.range.line, finding.range.column, finding.severity, finding.rule
        )?;
    }
    Ok(())
}
