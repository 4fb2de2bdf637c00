//! The KBs that a hook is about, and what is new in each.

use std::cmp::Reverse;
use std::path::Path;

use super::event::Event;
use super::session::Session;
use crate::analysis::{Analysis, Before, Cache, Wanted};
use crate::error::Result;
use crate::finding::{Finding, FindingKey, Severity};
use crate::workspace::Root;
use crate::workspace::git::Revision;

/// Where a hook acts.
#[derive(Clone, Copy, PartialEq)]
pub enum Where {
    Anywhere,
    /// Only in a KB that has a `kbcheck.toml`, for wiring that applies to every project.
    IfConfigured,
}

impl Where {
    /// The session's KBs, with their configs not yet read.
    pub(super) fn roots(self, event: &Event) -> Result<Vec<Root>> {
        let root = event.root()?;
        if self == Self::Anywhere || root.has_config() {
            return Ok(vec![root]);
        }
        Ok(root.configured_subfolders())
    }
}

/// One setting for all hooks, so that they can compare their analyses.
fn wanted() -> Wanted {
    Wanted::at_least(Severity::Medium).comparing()
}

/// These KBs and those inside them.
pub(super) fn analyse(roots: &[Root]) -> Result<Vec<Analysis>> {
    let cache = Cache::find();
    let mut analyses = Vec::new();
    for root in roots {
        let root = root.clone().configured(None)?;
        analyses.extend(match &cache {
            Some(cache) => cache.open_with_nested(&root, wanted())?,
            None => Analysis::open_with_nested(&root, wanted())?,
        });
    }
    Ok(analyses)
}

/// What the KB was like when the turn began.
pub(super) fn before(session: &Session, root: &Root) -> Option<Before> {
    if session.has_recorded(root) {
        return session.record(root);
    }
    // The agent entered this worktree or KB during the turn. Git's log knows what it held until then.
    let began = session.recorded_at()?;
    let revision = Revision::named(root, &format!("HEAD@{{{began}}}")).ok()?;
    Before::at(&revision, root, &wanted()).ok()
}

/// The findings of one KB that its baseline does not accept.
pub(super) struct Judged {
    pub analysis: Analysis,
    pub new: Vec<Finding>,
    pub inherited: Vec<Finding>,
    pub is_compared: bool,
    /// How many the baseline hides.
    accepted: usize,
}

impl Judged {
    /// With no `before`, every finding is new.
    pub fn of(analysis: Analysis, before: Option<Before>) -> Result<Self> {
        let mut findings = match &before {
            Some(before) => analysis.findings_since(before)?,
            None => analysis.findings()?,
        };
        let accepted = analysis
            .root()
            .baseline()?
            .unwrap_or_default()
            .hide(&mut findings);
        let (inherited, new) = findings
            .into_iter()
            .partition(|finding| finding.is_inherited);
        Ok(Self {
            analysis,
            new,
            inherited,
            accepted,
            is_compared: before.is_some(),
        })
    }

    pub fn has_older_findings(&self) -> bool {
        self.is_compared
            && self.analysis.root().is_repository()
            && self.accepted + self.inherited.len() > 0
    }

    /// A hashed key that no other KB's finding has.
    pub fn key(&self, finding: &Finding) -> FindingKey {
        let page = format!("{}/{}", self.analysis.root().folder, finding.path());
        finding.key().on_page(&page).hashed()
    }

    /// The worst of these findings, in full and with paths from `cwd`. An answer has room for no more.
    pub fn describe_worst(&self, mut findings: Vec<Finding>, cwd: &Path) -> Result<Vec<Finding>> {
        const MOST: usize = 60;
        findings.sort_by_key(|finding| Reverse(finding.severity));
        findings.truncate(MOST);
        findings.sort_by(Finding::order);
        let mut report = self.analysis.report(findings)?;
        report.rebase(&self.analysis.root().path(), cwd);
        Ok(report.findings)
    }
}
