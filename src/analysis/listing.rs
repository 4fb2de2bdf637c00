//! Which findings a report lists. Only those cost a suggestion and an excerpt, and the rest are counted.

use rustc_hash::FxHashMap;

use crate::finding::{Finding, Severity};
use crate::rules::page_skipped;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Listing {
    All,
    /// For people: without the cosmetic ones, and with those of one cause at their first place alone.
    Brief,
    CountsOnly,
}

impl Listing {
    pub(super) fn select(self, findings: Vec<Finding>) -> Vec<Finding> {
        match self {
            Self::All => findings,
            Self::Brief => merged(findings),
            Self::CountsOnly => Vec::new(),
        }
    }
}

/// A LOW finding with no cause to share is about looks alone.
fn is_cosmetic(finding: &Finding) -> bool {
    finding.severity == Severity::Low
        && finding.fault.cause.is_none()
        && finding.rule != page_skipped::RULE.name
}

fn merged(findings: Vec<Finding>) -> Vec<Finding> {
    struct Group {
        first: usize,
        others: usize,
    }
    let mut listed = Vec::new();
    let mut groups = FxHashMap::default();
    for finding in findings.into_iter().filter(|it| !is_cosmetic(it)) {
        if let Some(cause) = finding.fault.cause.clone()
            && !finding.severity.blocks()
        {
            let first = listed.len();
            let group = groups
                .entry((finding.rule, cause))
                .or_insert(Group { first, others: 0 });
            if group.first != first {
                group.others += 1;
                continue;
            }
        }
        listed.push(finding);
    }
    for Group { first, others } in groups.into_values().filter(|group| group.others > 0) {
        listed[first].fault.message += &format!(" (and {others} more like it)");
    }
    listed
}
