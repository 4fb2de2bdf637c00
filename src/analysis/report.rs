//! The findings that are shown, with their lines, excerpts and suggestions.

use std::borrow::Cow;
use std::path::Path;

use rayon::prelude::*;

use super::kb::Analysis;
use crate::analysis::Judgement;
use crate::error::{Result, isolated};
use crate::finding::{self, Finding, Severity};
use crate::text::{path, secret};
use crate::{rules, workspace};

/// The outcome of a check.
#[derive(Debug, Clone, Default)]
pub struct Report {
    pub(crate) findings: Vec<Finding>,
    pub(crate) pages: usize,
    /// How many findings the baseline hides.
    pub(crate) accepted: usize,
    /// How many others were there before the change, if one is being judged.
    pub(crate) inherited: usize,
    /// How many of those block, and came to light through the change.
    pub(crate) uncovered: usize,
    pub(crate) sites: Vec<SiteCount>,
}

#[derive(Debug, Clone)]
pub(crate) struct SiteCount {
    pub generator: &'static str,
    pub folder: String,
    pub pages: usize,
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
        let findings = self.findings.iter();
        findings
            .filter(|finding| finding.severity == severity)
            .count()
    }

    /// For output alone, since a masked path names no file.
    pub(crate) fn mask_paths(&mut self) {
        let folders = self.sites.iter_mut().map(|site| &mut site.folder);
        for path in self
            .findings
            .iter_mut()
            .map(|finding| &mut finding.path)
            .chain(folders)
        {
            if let Cow::Owned(masked) = secret::mask(path) {
                *path = masked;
            }
        }
    }

    /// Makes paths that start at `from` start at `to`. The order stays.
    pub(crate) fn rebase(&mut self, from: &Path, to: &Path) {
        if from == to {
            return;
        }
        for finding in &mut self.findings {
            finding.path = rebased(&finding.path, from, to);
        }
        for site in &mut self.sites {
            site.folder = rebased(&site.folder, from, to);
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
        self.inherited += other.inherited;
        self.uncovered += other.uncovered;
    }
}

fn rebased(local: &str, from: &Path, to: &Path) -> String {
    let mut file = from.to_owned();
    for step in path::segments(local) {
        if step == ".." {
            file.pop();
        } else {
            file.push(step);
        }
    }
    workspace::shown(&file, to)
}

impl Analysis {
    /// A report of the open findings, which counts the others.
    pub fn report_on(&self, judgement: Judgement) -> Result<Report> {
        Ok(Report {
            accepted: judgement.baselined.len(),
            inherited: judgement.inherited.len(),
            uncovered: judgement.uncovered,
            ..self.report(judgement.open)?
        })
    }

    /// A report of some of this analysis's findings, in their order. Its paths start at the KB's folder.
    pub fn report(&self, mut findings: Vec<Finding>) -> Result<Report> {
        isolated("describing the findings", || {
            let by_file = findings.par_chunk_by_mut(|one, other| one.path == other.path);
            by_file.for_each(|findings| self.describe(findings));
            Ok(())
        })?;
        let sites = self.site_counts();
        Ok(Report {
            findings,
            pages: sites.iter().map(|site| site.pages).sum(),
            accepted: 0,
            inherited: 0,
            uncovered: 0,
            sites,
        })
    }

    /// The name of a finding's file, from the repository.
    pub fn file_of(&self, finding: &Finding) -> String {
        path::join(&self.root().folder, &finding.path).unwrap_or_default()
    }

    /// Gives findings the help and the fixes that take a search.
    pub fn advise(&self, findings: &mut [Finding]) {
        let kb = self.view();
        findings.par_iter_mut().with_min_len(8).for_each(|finding| {
            if let Some(advice) = rules::advice(&kb, &self.file_of(finding), finding) {
                finding.take_advice(advice);
            }
        });
    }

    /// Sources are not kept, so this reads the findings' one file again.
    fn describe(&self, findings: &mut [Finding]) {
        let tree = &self.workspace().tree;
        let file = self.file_of(&findings[0]);
        self.advise(findings);
        if let Some(name) = tree.real_name(&file) {
            for finding in findings.iter_mut() {
                finding.path = tree.root.local(&name);
            }
        }
        if findings.iter().any(|finding| finding.fault.span.is_some()) {
            let bytes = tree
                .root
                .storage
                .bytes(&tree.path(&file))
                .unwrap_or_default();
            finding::place(findings, &String::from_utf8_lossy(&bytes));
        }
    }

    fn site_counts(&self) -> Vec<SiteCount> {
        let root = self.root();
        let mut counts = Vec::new();
        for active in self.active_sites() {
            let holds_kb = path::within(&active.site.folder, &root.folder).is_some();
            counts.push(SiteCount {
                generator: active.site.name,
                folder: if holds_kb {
                    String::new()
                } else {
                    root.local(&active.site.folder)
                },
                pages: active.pages,
            });
        }
        counts
    }
}
