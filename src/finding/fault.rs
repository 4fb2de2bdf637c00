//! A rule, and what it reports: a byte span and words.

use serde::{Deserialize, Serialize};

use super::{Fix, Safety, Severity};
use crate::text::{NO_SPAN, Span};

/// A rule's name, default severity and documentation.
pub(crate) struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    pub summary: &'static str,
    /// Why it matters, what passes, and the repair.
    pub explanation: &'static str,
    /// Files, as path and content, on which the rule reports. Tests run them.
    pub example: &'static [(&'static str, &'static str)],
    /// The files that differ once it is repaired. For a rule that needs a change, all files before it.
    pub repaired: &'static [(&'static str, &'static str)],
}

/// A fault as a rule sees it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fault {
    /// `None` if it is about the file as a whole.
    pub span: Option<Span>,
    /// What the fault is about, in words that survive edits elsewhere. Baselines store it.
    pub subject: String,
    pub message: String,
    pub help: String,
    /// False if the page may be right after all. Such a fault never blocks.
    pub certain: bool,
    pub detail: Option<Detail>,
    pub fix: Option<Box<Fix>>,
    /// Findings of one rule and one cause are shown to people as one.
    pub cause: Option<Box<str>>,
    /// The page whose text makes this a fault, such as the one that lacks a link's anchor.
    pub related_page: Option<Box<str>>,
}

/// What a later step needs to work out better help or a repair. That is done only where it is wanted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Detail {
    /// The number of a link in its page, or of an entry in the navigation.
    Reference(usize),
    LostUrl(Box<LostUrl>),
}

/// Where a page was published before it moved.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct LostUrl {
    pub url: String,
    pub old_file: String,
    pub new_file: String,
}

impl Fault {
    pub fn new(
        span: impl Into<Option<Span>>,
        subject: impl Into<String>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self {
            span: span.into().filter(|span| *span != NO_SPAN),
            subject: subject.into(),
            message: message.into(),
            help: help.into(),
            certain: true,
            detail: None,
            fix: None,
            cause: None,
            related_page: None,
        }
    }

    /// A fault of the file as a whole.
    pub fn in_file(
        subject: impl Into<String>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self::new(None, subject, message, help)
    }

    pub fn certain_if(self, certain: bool) -> Self {
        Self { certain, ..self }
    }

    pub fn caused_by(self, cause: &str) -> Self {
        Self {
            cause: Some(cause.into()),
            ..self
        }
    }

    pub fn related_to(self, page: &str) -> Self {
        Self {
            related_page: Some(page.into()),
            ..self
        }
    }

    pub fn with_fix(self, fix: Fix) -> Self {
        Self {
            fix: Some(Box::new(fix)),
            ..self
        }
    }

    pub fn has_certain_fix(&self) -> bool {
        let fix = self.fix.as_ref();
        fix.is_some_and(|fix| fix.safety == Safety::Certain)
    }

    /// The number of the link or entry that it is about.
    pub fn reference(&self) -> Option<usize> {
        match self.detail {
            Some(Detail::Reference(number)) => Some(number),
            _ => None,
        }
    }

    pub fn start(&self) -> usize {
        self.span.as_ref().map_or(0, |span| span.start)
    }
}
