//! What a rule reports, first as a byte span and then placed in its file.

use std::fmt;

use crate::text::lines::Cursor;
use crate::text::{Span, secret};

/// How much a finding matters. Higher severities compare greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// A hint, or something that the source files cannot settle.
    Low,
    /// Worth repairing, but does not block.
    Medium,
    /// Certainly wrong. Blocks.
    High,
    /// Certainly wrong, and unsafe to publish. Blocks.
    Critical,
}

impl Severity {
    /// Whether the Stop hook blocks on this severity.
    pub fn blocks(self) -> bool {
        self >= Self::High
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Low => "LOW",
            Self::Medium => "MEDIUM",
            Self::High => "HIGH",
            Self::Critical => "CRITICAL",
        })
    }
}

/// A rule's name, default severity and documentation.
pub(crate) struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    pub summary: &'static str,
    /// Why it matters, what passes, and the repair.
    pub explanation: &'static str,
    /// Files, as path and content, on which the rule reports. Tests run them.
    pub example: &'static [(&'static str, &'static str)],
}

/// A fault as a rule sees it.
#[derive(Debug, Clone)]
pub(crate) struct Fault {
    pub span: Span,
    /// What the fault is about, in words that survive edits elsewhere. Baselines store it.
    pub subject: String,
    pub message: String,
    pub help: String,
    /// False if the page may be right after all. Such a fault never blocks.
    pub certain: bool,
}

impl Fault {
    pub fn new(
        span: Span,
        subject: impl Into<String>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self {
            span,
            subject: subject.into(),
            message: message.into(),
            help: help.into(),
            certain: true,
        }
    }

    pub fn certain_if(self, certain: bool) -> Self {
        Self { certain, ..self }
    }
}

/// One thing that is wrong in one file.
#[derive(Debug, Clone)]
pub struct Finding {
    pub(crate) rule: &'static str,
    pub(crate) severity: Severity,
    pub(crate) path: String,
    pub(crate) fault: Fault,
    pub(crate) line: usize,
    pub(crate) column: usize,
    pub(crate) excerpt: Option<Excerpt>,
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
        let severity = if fault.certain {
            severity
        } else {
            severity.min(Severity::Medium)
        };
        for text in [&mut fault.subject, &mut fault.message, &mut fault.help] {
            if let std::borrow::Cow::Owned(masked) = secret::mask(text) {
                *text = masked;
            }
        }
        Self {
            rule,
            severity,
            path: path.to_owned(),
            fault,
            line: 1,
            column: 1,
            excerpt: None,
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

    /// The order of a report.
    pub(crate) fn order(&self, other: &Self) -> std::cmp::Ordering {
        (
            &self.path,
            self.fault.span.start,
            self.rule,
            &self.fault.message,
        )
            .cmp(&(
                &other.path,
                other.fault.span.start,
                other.rule,
                &other.fault.message,
            ))
    }
}

/// Gives the findings of one file, which are in order, their lines, columns and excerpts.
pub(crate) fn place(findings: &mut [Finding], source: &str) {
    const BYTES_BEFORE: usize = 90;
    const BYTES_AFTER: usize = 180;
    let source = secret::mask(source);
    let mut cursor = Cursor::new(&source);
    for finding in findings {
        let at = cursor.advance(finding.fault.span.start);
        (finding.line, finding.column) = (cursor.line, cursor.column);
        if finding.fault.span == (0..0) {
            continue;
        }
        let start = source
            .ceil_char_boundary(at.saturating_sub(BYTES_BEFORE))
            .max(cursor.line_span.start);
        let end = source
            .floor_char_boundary(at + BYTES_AFTER)
            .min(cursor.line_span.end);
        let text = source[start..end].trim_end_matches('\r');
        let marked_end = text.floor_char_boundary(finding.fault.span.end.max(at) - start);
        finding.excerpt = Some(Excerpt {
            text: text.to_owned(),
            marked: (at - start).min(marked_end)..marked_end,
        });
    }
}
