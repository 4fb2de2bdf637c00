//! The one call from which every front end gets its findings, each with whether it counts.

use super::Analysis;
use super::findings::Sorted;
use crate::error::Result;
use crate::finding::Finding;
use crate::index::Snapshot;
use crate::policy::Baseline;
use crate::rules::Change;

/// What to hold the findings against.
#[derive(Default, Clone, Copy)]
pub struct Question<'a> {
    /// The state before the change that is to be judged. Without one, every finding is new.
    pub since: Option<&'a Snapshot>,
    pub ignores_baseline: bool,
}

/// Each list is in order. `Analysis::report` adds lines and suggestions.
#[derive(Default)]
pub struct Judgement {
    /// Those that count.
    pub open: Vec<Finding>,
    /// Older than the change.
    pub inherited: Vec<Finding>,
    pub baselined: Vec<Finding>,
    /// By a comment.
    pub suppressed: Vec<Finding>,
    /// How many of the inherited ones block, and show only because the change tightened a rule or
    /// made a file readable.
    pub uncovered: usize,
    /// The `check-weakened` findings for the ways in which the change hid faults of its own, and gave
    /// no reason. They are among the open ones too.
    pub dodges: Vec<Finding>,
}

impl Analysis {
    pub fn judge(&self, question: Question) -> Result<Judgement> {
        let mut baseline = Baseline::default();
        if !question.ignores_baseline {
            baseline = self.root().baseline()?.unwrap_or_default();
        }
        match question.since {
            Some(before) => self.judge_change(&Change::between(before, &self.view()), baseline),
            None => Ok(Judgement::of(self.findings_given(None)?, baseline)),
        }
    }
}

impl Judgement {
    pub(super) fn of(findings: Sorted, baseline: Baseline) -> Self {
        let mut open = findings.shown;
        Self {
            baselined: baseline.hide(&mut open),
            inherited: open
                .extract_if(.., |finding| finding.is_inherited)
                .collect(),
            suppressed: findings
                .suppressed
                .into_iter()
                .map(|(finding, _)| finding)
                .collect(),
            open,
            ..Self::default()
        }
    }
}
