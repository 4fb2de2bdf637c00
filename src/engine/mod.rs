//! Runs the rules over a KB, in parallel, and applies severities, suppressions and the baseline.
//!
//! A page that cannot be read, or that makes the code panic, is reported as skipped and the run goes on.

pub mod baseline;
pub mod formatting;
mod pages;
mod run;
mod suppress;
pub mod survey;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;

use crate::error::{Error, Result};
use crate::finding::{Finding, Severity};
use crate::text::path;
use crate::workspace::{self, Disk, Root};
pub(crate) use run::run;

/// A knowledge base: a folder of pages, and its configuration.
pub struct Kb {
    root: Root,
}

/// The outcome of a check.
#[derive(Debug, Clone, Default)]
pub struct Report {
    pub(crate) findings: Vec<Finding>,
    pub(crate) pages: usize,
    pub(crate) accepted: usize,
    pub(crate) sites: Vec<SiteCount>,
}

#[derive(Debug, Clone)]
pub(crate) struct SiteCount {
    pub generator: &'static str,
    pub folder: String,
    pub pages: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Options<'a> {
    /// The files and folders to report on, as canonical paths. Empty for the whole KB.
    pub scope: &'a [PathBuf],
    pub uses_baseline: bool,
    /// Leave out what cannot block, except `page-skipped`.
    pub only_blocking: bool,
    /// Also check the KBs inside this one.
    pub descends: bool,
    /// Counts pages as they are read.
    pub progress: Option<&'a AtomicUsize>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            scope: &[],
            uses_baseline: true,
            only_blocking: false,
            descends: true,
            progress: None,
        }
    }
}

impl Kb {
    /// Opens the knowledge base that holds a file or folder.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self {
            root: Root::find(&workspace::canonical(path.as_ref())?, None, None)?,
        })
    }

    /// Checks every page, and leaves out what the baseline accepts.
    pub fn check(&self) -> Result<Report> {
        run(&self.root, Options::default())
    }

    /// Normalizes the punctuation of `text`, as if it were the page at `path` under the root. Writes nothing.
    pub fn format(&self, path: &str, text: &str) -> Result<String> {
        let page = path::child(&self.root.folder, path);
        let sites = Disk::unwalked(&self.root).sites_around(&page);
        let formatted = formatting::format_text(&self.root, &sites, &page, text)
            .map_err(|reason| Error::at(path, reason))?;
        Ok(formatted.unwrap_or_else(|| text.to_owned()))
    }
}

impl Report {
    /// The findings, by path and then by position.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// How many pages were checked.
    pub fn pages(&self) -> usize {
        self.pages
    }

    pub(crate) fn count(&self, severity: Severity) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .count()
    }

    /// Makes paths that start at `from` start at `to`. The order stays.
    pub(crate) fn rebase(&mut self, from: &Path, to: &Path) {
        let moved = |local: &mut String| {
            let steps = local.split('/').filter(|step| !step.is_empty());
            let file = steps.fold(from.to_owned(), |folder, step| {
                if step == ".." {
                    folder.parent().unwrap_or(&folder).to_owned()
                } else {
                    folder.join(step)
                }
            });
            *local = workspace::shown(&file, to);
        };
        if from != to {
            self.findings
                .iter_mut()
                .for_each(|finding| moved(&mut finding.path));
            self.sites
                .iter_mut()
                .for_each(|site| moved(&mut site.folder));
        }
    }

    /// Adds another report, whose paths start at `from`, to this one, whose paths start at `to`.
    pub(crate) fn absorb(&mut self, mut other: Self, from: &Path, to: &Path) {
        other.rebase(from, to);
        self.findings.extend(other.findings);
        self.findings.sort_by(Finding::order);
        self.sites.extend(other.sites);
        self.pages += other.pages;
        self.accepted += other.accepted;
    }
}
