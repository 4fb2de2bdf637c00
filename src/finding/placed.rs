//! A finding as it is shown: with lines, an excerpt, and a path from where its reader stands.

use super::{Fault, Safety, Severity};
use crate::text::{ShownPath, Span};

/// One thing that is wrong in one file.
#[derive(Debug, Clone)]
pub struct PlacedFinding {
    pub(crate) rule: &'static str,
    pub(crate) severity: Severity,
    pub(crate) path: ShownPath,
    pub(crate) fault: Fault,
    pub(crate) range: LineRange,
    pub(crate) excerpt: Option<Excerpt>,
    /// `None` also where the fix would show a secret.
    pub(crate) fix: Option<Box<PlacedFix>>,
}

/// Lines and characters, counted from 1. The end is just past the last character.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LineRange {
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

impl LineRange {
    /// Where reports show a finding that is about a file as a whole.
    pub const START: Self = Self {
        line: 1,
        column: 1,
        end_line: 1,
        end_column: 1,
    };
}

/// Part of a finding's line, with secrets masked.
#[derive(Debug, Clone)]
pub(crate) struct Excerpt {
    pub text: String,
    pub marked: Span,
}

/// A fix with lines and columns in place of its spans.
#[derive(Debug, Clone)]
pub(crate) struct PlacedFix {
    pub title: String,
    pub safety: Safety,
    /// To the finding's own file.
    pub edits: Vec<PlacedEdit>,
    pub other_files: Vec<PlacedFileEdits>,
}

#[derive(Debug, Clone)]
pub(crate) struct PlacedFileEdits {
    pub path: ShownPath,
    pub edits: Vec<PlacedEdit>,
}

#[derive(Debug, Clone)]
pub(crate) struct PlacedEdit {
    pub range: LineRange,
    pub text: String,
}

impl PlacedFinding {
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
        self.path.as_str()
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.range.line
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.range.column
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.fault.message
    }

    /// How to repair it.
    pub fn help(&self) -> &str {
        &self.fault.help
    }

    /// Its own path, and those of its fix.
    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut ShownPath> {
        let others = self.fix.iter_mut().flat_map(|fix| &mut fix.other_files);
        std::iter::once(&mut self.path).chain(others.map(|it| &mut it.path))
    }
}
