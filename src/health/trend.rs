//! How many findings the KB had at some of its recent commits.

use std::sync::Arc;

use serde::Serialize;

use crate::analysis::Analysis;
use crate::finding::Severity;
use crate::workspace::git::Revision;

#[derive(Serialize)]
pub struct Point {
    commit: String,
    day: String,
    pages: usize,
    blocking: usize,
    warnings: usize,
}

/// The oldest comes first. Each commit is judged by today's config and without a baseline, so that they
/// can be compared. One that cannot be read is left out.
pub fn trend(now: &Analysis) -> Vec<Point> {
    const MOST_POINTS: usize = 12;
    let root = now.root();
    let commits = Revision::recent(root, MOST_POINTS * 10);
    let point = |(revision, day): &(Revision, String)| {
        let earlier = root.with_files_of(Arc::new(revision.overlay(root).ok()?));
        let analysis = now.open_version(&earlier).ok()?;
        let mut findings = analysis.findings().ok()?;
        findings.retain(|finding| finding.severity >= Severity::Medium);
        let blocking = findings
            .iter()
            .filter(|finding| finding.severity.blocks())
            .count();
        let pages = analysis.view().index.members().count();
        Some(Point {
            commit: revision.short_id(),
            day: day.clone(),
            pages,
            blocking,
            warnings: findings.len() - blocking,
        })
    };
    commits
        .iter()
        .step_by(commits.len().div_ceil(MOST_POINTS).max(1))
        .rev()
        .filter_map(point)
        .collect()
}
