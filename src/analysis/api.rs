//! The library's public interface.

use std::path::Path;

use super::environment::Filter;
use super::kb::Analysis;
use super::report::Report;
use super::{Listing, Question, formatting};
use crate::error::{Error, Result};
use crate::finding::Severity;
use crate::format::Reach;
use crate::text::{apply, path};
use crate::workspace::{self, Root, Workspace};

/// A knowledge base: a folder of pages, and its configuration.
pub struct Kb {
    root: Root,
}

// The storage holds no state that a panic could leave half changed.
impl std::panic::UnwindSafe for Kb {}
impl std::panic::RefUnwindSafe for Kb {}

impl Kb {
    /// Opens the knowledge base that holds a file or folder.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let root = Root::find(&workspace::canonical(path.as_ref())?, None, None)?;
        Ok(Self { root })
    }

    /// Checks every page, and leaves out what the baseline accepts.
    pub fn check(&self) -> Result<Report> {
        let mut report = Report::default();
        for analysis in Analysis::open_with_nested(&self.root, Filter::at_least(Severity::Low))? {
            report.absorb(
                analysis.report_on(analysis.judge(Question::default())?, Listing::All)?,
                &analysis.root().path(),
                &self.root.path(),
            );
        }
        Ok(report)
    }

    /// Normalizes the punctuation of `text`, as if it were the page at `path` under the root. Writes nothing.
    pub fn format(&self, path: &str, text: &str) -> Result<String> {
        let page = path::child(&self.root.folder, path);
        let workspace = Workspace::around(&self.root, &page);
        let edits = formatting::edits(&workspace, &page, text, Reach::Page)
            .map_err(|reason| Error::at(path, reason))?;
        Ok(apply(text, &edits))
    }
}
