//! The KBs that a hook is about, and what is new in each.

use std::cmp::Reverse;
use std::path::Path;

use super::event::{Event, project};
use super::session::{Record, Session};
use crate::analysis::{self, Analysis, Cache, Filter, Judgement, Question};
use crate::error::Result;
use crate::finding::{Finding, FindingKey, PlacedFinding, Severity};
use crate::index::Snapshot;
use crate::workspace::git::Revision;
use crate::workspace::{self, Root};

/// One setting for all hooks, so that they can compare their analyses.
const LEAST: Severity = Severity::Medium;

/// Where a hook acts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Where {
    Anywhere,
    /// Only in a KB that has a `kbcheck.toml`, for wiring that applies to every project.
    IfConfigured,
}

impl Where {
    /// The KBs around the agent's shell, with their configs not yet read.
    pub(super) fn roots(self, event: &Event) -> Result<Vec<Root>> {
        Ok(self.at(event.root()?))
    }

    fn at(self, root: Root) -> Vec<Root> {
        if self == Self::Anywhere || root.has_config() {
            return vec![root];
        }
        root.configured_subfolders()
    }

    /// Those, and every other that the turn has been in or written to. The session remembers them.
    pub(super) fn roots_of_turn(self, event: &Event) -> Result<Vec<Root>> {
        let here = event.root()?;
        let session = Session::named(event, &here);
        let mut roots = self.at(here);
        let Some(session) = session else {
            return Ok(roots);
        };
        if let Some(project) = project() {
            roots.extend(
                self.at(Root::locate(&project, None))
                    .into_iter()
                    .filter(|root| root.has_config() || root.is_repository()),
            );
        }
        for file in event
            .paths()
            .filter(|file| crate::text::path::is_page(&file.to_string_lossy()))
        {
            let root = Root::locate(&workspace::absolute(&file), None);
            if root.has_config() || self == Self::Anywhere && root.is_linked_worktree() {
                roots.push(root);
            }
        }
        // With no KB here and no record, the hook leaves no trace.
        if roots.is_empty() && !session.is_known() {
            return Ok(roots);
        }
        let visited = session.visit(roots.iter().map(Root::path).collect());
        let earlier = visited
            .iter()
            .filter(|folder| folder.is_dir())
            .map(|folder| Root::locate(folder, Some(folder)));
        roots.extend(earlier.filter(|root| self == Self::Anywhere || root.has_config()));
        Ok(outermost(roots))
    }
}

/// A KB is analysed with those inside it, so each is named once. The order stays.
fn outermost(roots: Vec<Root>) -> Vec<Root> {
    let holds = |outer: &Root, inner: &Root| {
        let is_listed = || {
            outer
                .clone()
                .configured(None)
                .is_ok_and(|it| it.may_hold_pages(&inner.folder))
        };
        outer.base == inner.base
            && (outer.folder == inner.folder
                || inner.path().starts_with(outer.path()) && is_listed())
    };
    let mut kept: Vec<Root> = Vec::new();
    for root in roots {
        if !kept.iter().any(|outer| holds(outer, &root)) {
            kept.retain(|inner| !holds(&root, inner));
            kept.push(root);
        }
    }
    kept
}

/// A KB and those inside it.
pub(super) fn analyse(root: &Root) -> Result<Vec<Analysis>> {
    let (root, filter) = (root.clone().configured(None)?, Filter::at_least(LEAST));
    match Cache::find() {
        Some(cache) => cache.open_with_nested(&root, filter),
        None => Analysis::open_with_nested(&root, filter),
    }
}

/// What the KB was like when the turn began, with the commits that others have brought in since.
/// With it comes `Judged::began_at`.
fn before(
    session: &Session,
    root: &Root,
    now: Option<&Analysis>,
) -> Option<(Snapshot, Option<String>)> {
    let snapshot_at = |revision: &Revision| analysis::snapshot_at(revision, root, LEAST, now).ok();
    let Some(Record {
        mut snapshot,
        position,
    }) = session.record(root)
    else {
        // The agent entered this worktree or KB during the turn. Git's log knows what it held until then.
        let began = session
            .recorded_at()
            .filter(|_| !session.has_recorded(root))?;
        let revision = Revision::named(root, &format!("HEAD@{{{began}}}")).ok()?;
        ::log::debug!(
            "{} has no record, so the turn is judged from git's log",
            root.path().display()
        );
        return Some((snapshot_at(&revision)?, Some(revision.short_id())));
    };
    let mut began_at = position.if_left(root);
    for arrival in position.arrivals(root) {
        began_at = Some(arrival.revision.short_id());
        ::log::debug!(
            "commit {} came from elsewhere, so its faults are old",
            arrival.revision.short_id()
        );
        if let Some(theirs) = snapshot_at(&arrival.revision) {
            snapshot.absorb(theirs, &arrival.changed);
        }
    }
    Some((snapshot, began_at))
}

/// One KB, and what counts in it.
pub(super) struct Judged {
    pub analysis: Analysis,
    pub judgement: Judgement,
    /// False if every finding counts as new.
    pub is_compared: bool,
    /// The commit that the turn's own work starts from, if the agent has committed since.
    pub began_at: Option<String>,
}

impl Judged {
    /// A KB and those inside it. `compares` says whether a KB is held against the turn's record.
    pub fn all(
        root: &Root,
        session: Option<&Session>,
        compares: fn(&Root) -> bool,
    ) -> Result<Vec<Self>> {
        let before = |root: &Root, now: Option<&Analysis>| before(session?, root, now);
        let judge = |analysis: Analysis| {
            let (before, began_at) = before(analysis.root(), Some(&analysis)).unzip();
            let began_at = began_at.flatten();
            let mut judgement = analysis.judge(Question {
                since: before.as_ref(),
                ..Question::default()
            })?;
            // Where the whole KB is judged, the record still shows what the turn has loosened.
            let is_compared = before.is_some() && compares(analysis.root());
            if !is_compared {
                judgement.open.append(&mut judgement.inherited);
            }
            Ok(Self {
                analysis,
                judgement,
                is_compared,
                began_at,
            })
        };
        let error = match analyse(root).and_then(|all| all.into_iter().map(judge).collect()) {
            Ok(all) => return Ok(all),
            Err(error) => error,
        };
        let Some((before, began_at)) = before(root, None) else {
            return Err(error);
        };
        let (analysis, judgement) =
            analysis::judge_despite(error, root, &before, Filter::at_least(LEAST))?;
        Ok(vec![Self {
            analysis,
            judgement,
            is_compared: true,
            began_at,
        }])
    }

    pub fn has_older_findings(&self) -> bool {
        let Judgement {
            inherited,
            baselined,
            ..
        } = &self.judgement;
        self.is_compared
            && self.analysis.root().is_repository()
            && inherited.len() + baselined.len() > 0
    }

    /// A hashed key that no other KB's finding has.
    pub fn key(&self, finding: &Finding) -> FindingKey {
        key_in(
            &self.analysis.root().path().join(finding.path.as_str()),
            finding.key(),
        )
    }

    /// The worst of these findings, in full and with paths from `cwd`. An answer has room for no more.
    pub fn describe_worst(
        &self,
        mut findings: Vec<Finding>,
        cwd: &Path,
    ) -> Result<Vec<PlacedFinding>> {
        const MOST: usize = 60;
        findings.sort_by_key(|finding| Reverse(finding.severity));
        findings.truncate(MOST);
        findings.sort_by(Finding::order);
        let mut report = self.analysis.report(findings)?;
        report.rebase(&self.analysis.root().path(), cwd);
        Ok(report.findings)
    }
}

/// The hashed key of a finding in a file with this absolute path.
pub(super) fn key_in(file: &Path, key: FindingKey) -> FindingKey {
    key.on_page(&file.to_string_lossy()).hashed()
}
