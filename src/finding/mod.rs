//! What a rule reports, first as a byte span and then placed in its file.

mod fault;
mod fix;
mod key;
mod placing;
mod severity;

use std::borrow::Cow;
use std::cmp::Ordering;

pub(crate) use fault::{Detail, Fault, LostUrl, Rule};
pub(crate) use fix::{Advice, Fix, PlacedEdit, PlacedFix, Safety};
pub(crate) use key::{FindingKey, Tally};
pub(crate) use placing::place;
pub use severity::Severity;

use crate::text::{Span, secret};

/// One thing that is wrong in one file.
#[derive(Debug, Clone)]
pub struct Finding {
    pub(crate) rule: &'static str,
    pub(crate) severity: Severity,
    pub(crate) path: String,
    pub(crate) fault: Fault,
    /// It was there before the change that is being judged.
    pub(crate) is_inherited: bool,
    pub(crate) line: usize,
    pub(crate) column: usize,
    pub(crate) end_line: usize,
    /// Just past its last character.
    pub(crate) end_column: usize,
    pub(crate) excerpt: Option<Excerpt>,
    /// `None` also where the fix would show a secret.
    pub(crate) placed_fix: Option<Box<PlacedFix>>,
}

/// Part of a finding's line, with secrets masked.
#[derive(Debug, Clone)]
pub(crate) struct Excerpt {
    pub text: String,
    pub marked: Span,
}

impl Finding {
    pub(crate) fn new(
        rule: &'static str,
        severity: Severity,
        path: &str,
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
            path: path.to_owned(),
            fault,
            is_inherited: false,
            line: 1,
            column: 1,
            end_line: 1,
            end_column: 1,
            excerpt: None,
            placed_fix: None,
        }
    }

    /// The rule's name, such as `link-broken`.
    pub fn rule(&self) -> &str {
        self.rule
    }

    /// The severity after configuration.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The file, relative to the knowledge base's root, with `/`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.fault.message
    }

    /// How to repair it.
    pub fn help(&self) -> &str {
        &self.fault.help
    }

    pub(crate) fn take_advice(&mut self, advice: Advice) {
        self.fault.help = secret::mask(&advice.help).into_owned();
        self.fault.detail = None;
        if let Some(fix) = advice.fix {
            self.fault = self.fault.clone().with_fix(fix);
        }
    }

    pub(crate) fn has_certain_fix(&self) -> bool {
        let fix = self.fault.fix.as_ref();
        fix.is_some_and(|fix| fix.safety == Safety::Certain)
    }

    pub(crate) fn key(&self) -> FindingKey {
        FindingKey::new(&self.path, self.rule, &self.fault.subject)
    }

    /// The order of a report.
    pub(crate) fn order(&self, other: &Self) -> Ordering {
        self.path
            .cmp(&other.path)
            .then_with(|| self.fault.start().cmp(&other.fault.start()))
            .then_with(|| self.rule.cmp(other.rule))
            .then_with(|| self.message().cmp(other.message()))
    }
}
