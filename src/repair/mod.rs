//! Repairs: moving files, rewording headings and applying fixes.

use crate::analysis::Analysis;
use crate::finding::{Finding, Safety};

/// How many of these findings of the analysis `kbcheck check --fix` would repair.
#[allow(dead_code, reason = "the hooks do not ask yet")]
pub fn count_certain(_analysis: &Analysis, findings: &[Finding]) -> usize {
    let fixes = findings.iter().filter_map(|found| found.fault.fix.as_ref());
    fixes.filter(|fix| fix.safety == Safety::Certain).count()
}
