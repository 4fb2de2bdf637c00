//! How a CI service knows a finding again in the next run.

use std::collections::BTreeMap;

use crate::analysis::Report;
use crate::finding::FindingKey;
use crate::text::fingerprint;

/// One for each finding. It survives edits elsewhere, and repeats of one fault are numbered.
pub fn fingerprints(report: &Report) -> Vec<String> {
    let mut counts = BTreeMap::new();
    let mut fingerprints = Vec::new();
    for finding in &report.findings {
        let key = FindingKey::new(finding.path(), finding.rule, &finding.fault.subject);
        let hash = fingerprint(&format!("{}\0{}\0{}", key.page, key.rule, key.subject));
        let count: &mut usize = counts.entry(hash).or_default();
        *count += 1;
        fingerprints.push(format!("{hash:016x}:{count}"));
    }
    fingerprints
}
