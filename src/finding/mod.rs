//! What is wrong, in three steps.
//!
//! A rule reports a `Fault` with a byte span. With its rule, file and severity that is a `Finding`, which
//! baselines and hooks compare. Only one that is shown becomes a `PlacedFinding`, with lines and an excerpt.

mod fault;
mod fix;
mod key;
mod placed;
mod placing;
mod severity;

use std::borrow::Cow;
use std::cmp::Ordering;

pub(crate) use fault::{Detail, Fault, LostUrl, Rule};
pub(crate) use fix::{Advice, FileEdits, Fix, Safety};
pub(crate) use key::{FindingKey, Tally};
pub use placed::PlacedFinding;
pub(crate) use placed::{LineRange, PlacedEdit, PlacedFix};
pub(crate) use placing::{Source, place};
pub use severity::Severity;

use crate::text::{KbPath, secret};

/// One thing that is wrong in one file. Its words have their secrets masked.
#[derive(Debug, Clone)]
pub(crate) struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    pub file: String,
    /// The same file, as the baseline and messages name it.
    pub path: KbPath,
    pub fault: Fault,
    /// It was there before the change that is being judged.
    pub is_inherited: bool,
}

impl Finding {
    pub fn new(
        rule: &'static str,
        severity: Severity,
        kb_folder: &str,
        file: &str,
        mut fault: Fault,
    ) -> Self {
        for text in [&mut fault.subject, &mut fault.message, &mut fault.help] {
            if let Cow::Owned(masked) = secret::mask(text) {
                *text = masked;
            }
        }
        let most = if fault.certain {
            Severity::Critical
        } else {
            Severity::Medium
        };
        Self {
            rule,
            severity: severity.min(most),
            file: file.to_owned(),
            path: KbPath::of(kb_folder, file),
            fault,
            is_inherited: false,
        }
    }

    pub fn take_advice(&mut self, advice: Advice) {
        self.fault.help = secret::mask(&advice.help).into_owned();
        self.fault.detail = None;
        if let Some(fix) = advice.fix {
            self.fault.fix = Some(Box::new(fix));
        }
    }

    pub fn key(&self) -> FindingKey {
        FindingKey::new(self.path.as_str(), self.rule, &self.fault.subject)
    }

    /// The order of a report.
    pub fn order(&self, other: &Self) -> Ordering {
        self.file
            .cmp(&other.file)
            .then_with(|| self.fault.start().cmp(&other.fault.start()))
            .then_with(|| self.rule.cmp(other.rule))
            .then_with(|| self.fault.message.cmp(&other.fault.message))
    }
}
