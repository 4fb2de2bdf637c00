//! Spares a reader the same doubt on page after page. Formats for programs keep every finding.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Report;
use crate::finding::Finding;
use crate::rules::link_unverified;

const MOST_PAGES: usize = 5;

/// The findings, with an unverified link that many pages share shown at its first place alone.
pub fn merged(report: &Report) -> Vec<Cow<'_, Finding>> {
    let is_unverified = |finding: &Finding| finding.rule == link_unverified::RULE.name;
    let mut pages_by_message = FxHashMap::<&str, FxHashSet<&str>>::default();
    for finding in &report.findings {
        if is_unverified(finding) {
            let pages = pages_by_message.entry(finding.message()).or_default();
            pages.insert(finding.path());
        }
    }

    let mut merged_messages = FxHashSet::default();
    let mut shown = Vec::new();
    for finding in &report.findings {
        let pages = pages_by_message
            .get(finding.message())
            .map_or(0, FxHashSet::len);
        if pages <= MOST_PAGES {
            shown.push(Cow::Borrowed(finding));
        } else if merged_messages.insert(finding.message()) {
            let mut first = finding.clone();
            first.fault.message += &format!(" ({pages} pages have this link)");
            shown.push(Cow::Owned(first));
        }
    }
    shown
}
