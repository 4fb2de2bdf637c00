//! Keeps what people read short. Formats for programs keep every finding.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::analysis::Report;
use crate::finding::{PlacedFinding, Severity};
use crate::rules::page_skipped;

/// A LOW finding with no cause to share is about looks alone.
pub fn is_cosmetic(finding: &PlacedFinding) -> bool {
    finding.severity == Severity::Low
        && finding.fault.cause.is_none()
        && finding.rule != page_skipped::RULE.name
}

/// The findings without the cosmetic ones, and with those of one cause shown at their first place alone.
pub fn merged(report: &Report) -> Vec<Cow<'_, PlacedFinding>> {
    fn cause_of(finding: &PlacedFinding) -> Option<(&str, &str)> {
        let cause = finding
            .fault
            .cause
            .as_deref()
            .filter(|_| !finding.severity.blocks())?;
        Some((finding.rule, cause))
    }
    let mut counts = FxHashMap::<_, usize>::default();
    for cause in report.findings.iter().filter_map(cause_of) {
        *counts.entry(cause).or_default() += 1;
    }
    let mut shown = Vec::new();
    for finding in report
        .findings
        .iter()
        .filter(|finding| !is_cosmetic(finding))
    {
        match cause_of(finding).map(|cause| counts.remove(&cause)) {
            None | Some(Some(1)) => shown.push(Cow::Borrowed(finding)),
            Some(Some(count)) => {
                let mut first = finding.clone();
                first.fault.message += &format!(" (and {} more like it)", count - 1);
                shown.push(Cow::Owned(first));
            }
            Some(None) => {}
        }
    }
    shown
}
