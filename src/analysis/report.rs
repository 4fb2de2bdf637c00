//! The findings that are shown, with their lines, excerpts and suggestions.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use super::kb::Analysis;
use crate::analysis::{Judgement, Listing};
use crate::error::{Result, isolated};
use crate::finding::{self, Finding, PlacedFinding, Severity, Source};
use crate::text::{ShownPath, path, secret};
use crate::{rules, workspace};

/// The outcome of a check.
#[derive(Debug, Clone, Default)]
pub struct Report {
    pub(crate) findings: Vec<PlacedFinding>,
    /// How many findings each rule has at each severity, listed or not.
    pub(crate) counts: BTreeMap<(&'static str, Severity), usize>,
    pub(crate) pages: usize,
    /// How many findings the baseline hides.
    pub(crate) accepted: usize,
    /// How many others were there before the change, if one is being judged.
    pub(crate) inherited: usize,
    /// How many of those block, and came to light through the change.
    pub(crate) uncovered: usize,
    pub(crate) sites: Vec<SiteCount>,
}

/// A site that builds pages of the KB, as a report's summary names it.
#[derive(Debug, Clone)]
pub(crate) struct SiteCount {
    pub generator: &'static str,
    pub folder: ShownPath,
    pub pages: usize,
}

impl Report {
    /// The findings, by path and then by position.
    pub fn findings(&self) -> &[PlacedFinding] {
        &self.findings
    }

    /// How many pages were checked.
    pub fn pages(&self) -> usize {
        self.pages
    }

    /// How many findings, listed or not, `wanted` holds for, given their rule and severity.
    pub(crate) fn count_if(&self, wanted: impl Fn(&str, Severity) -> bool) -> usize {
        let counts = self
            .counts
            .iter()
            .filter(|((rule, severity), _)| wanted(rule, *severity));
        counts.map(|(_, count)| count).sum()
    }

    pub(crate) fn count(&self, severity: Severity) -> usize {
        self.count_if(|_, own| own == severity)
    }

    pub(crate) fn add_to_counts(&mut self, rule: &'static str, severity: Severity, count: usize) {
        *self.counts.entry((rule, severity)).or_default() += count;
    }

    fn paths_mut(&mut self) -> impl Iterator<Item = &mut ShownPath> {
        let folders = self.sites.iter_mut().map(|site| &mut site.folder);
        let files = self.findings.iter_mut().flat_map(PlacedFinding::paths_mut);
        files.chain(folders)
    }

    /// For output alone, since a masked path names no file.
    pub(crate) fn mask_paths(&mut self) {
        for path in self.paths_mut() {
            *path = ShownPath::new(secret::mask(path.as_str()));
        }
    }

    /// Makes paths that start at `from` start at `to`. The order stays.
    pub(crate) fn rebase(&mut self, from: &Path, to: &Path) {
        for path in self.paths_mut().filter(|_| from != to) {
            *path = rebased(path, from, to);
        }
    }

    /// Orders the findings by path. Those of one file are in order already.
    pub(crate) fn sort(&mut self) {
        self.findings
            .sort_by(|one, other| one.path.cmp(&other.path));
    }

    /// Adds another report, whose paths start at `from`, to this one, whose paths start at `to`.
    pub(crate) fn absorb(&mut self, mut other: Self, from: &Path, to: &Path) {
        other.rebase(from, to);
        self.findings.extend(other.findings);
        self.sort();
        for ((rule, severity), count) in other.counts {
            self.add_to_counts(rule, severity, count);
        }
        self.sites.extend(other.sites);
        self.pages += other.pages;
        self.accepted += other.accepted;
        self.inherited += other.inherited;
        self.uncovered += other.uncovered;
    }
}

fn rebased(shown: &ShownPath, from: &Path, to: &Path) -> ShownPath {
    let mut file = from.to_owned();
    for step in path::segments(shown.as_str()) {
        if step == ".." {
            file.pop();
        } else {
            file.push(step);
        }
    }
    ShownPath::new(workspace::shown(&file, to))
}

impl Analysis {
    /// A report of the open findings, which counts the others.
    pub fn report_on(&self, judgement: Judgement, listing: Listing) -> Result<Report> {
        let sites = self.site_counts();
        let mut report = Report {
            pages: sites.iter().map(|site| site.pages).sum(),
            accepted: judgement.baselined.len(),
            inherited: judgement.inherited.len(),
            uncovered: judgement.uncovered,
            sites,
            ..Report::default()
        };
        for finding in &judgement.open {
            report.add_to_counts(finding.rule, finding.severity, 1);
        }
        report.findings = self.placed(listing.select(judgement.open))?;
        Ok(report)
    }

    /// A report of some of this analysis's findings, in their order. Its paths start at the KB's folder.
    pub fn report(&self, open: Vec<Finding>) -> Result<Report> {
        self.report_on(
            Judgement {
                open,
                ..Judgement::default()
            },
            Listing::All,
        )
    }

    fn placed(&self, findings: Vec<Finding>) -> Result<Vec<PlacedFinding>> {
        let mut by_file: Vec<Vec<Finding>> = Vec::new();
        for finding in findings {
            match by_file.last_mut() {
                Some(own) if own[0].file == finding.file => own.push(finding),
                _ => by_file.push(vec![finding]),
            }
        }
        isolated("describing the findings", || {
            let placed = by_file.into_par_iter().flat_map_iter(|own| self.place(own));
            Ok(placed.collect())
        })
    }

    /// Gives findings the help and the fixes that take a search.
    pub fn advise(&self, findings: &mut [Finding]) {
        let kb = self.view();
        findings.par_iter_mut().with_min_len(8).for_each(|finding| {
            if let Some(advice) = rules::advice(&kb, finding) {
                finding.take_advice(advice);
            }
        });
    }

    /// Sources are not kept, so this reads the findings' one file again, unless all are about it as a whole.
    fn place(&self, mut findings: Vec<Finding>) -> Vec<PlacedFinding> {
        self.advise(&mut findings);
        let tree = &self.workspace().tree;
        let path_of = |file: &str| {
            let name = tree.real_name(file);
            ShownPath::from(tree.root.local(name.as_deref().unwrap_or(file)))
        };
        let read = |file: &str| {
            let bytes = tree.root.storage.bytes(&tree.path(file));
            Source {
                path: path_of(file),
                text: String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned(),
            }
        };
        let needs_text = |Finding { fault, .. }: &Finding| {
            fault.span.is_some() || fault.fix.as_ref().is_some_and(|fix| !fix.edits.is_empty())
        };
        let file = &findings[0].file;
        let source = if findings.iter().any(needs_text) {
            read(file)
        } else {
            Source {
                path: path_of(file),
                text: String::new(),
            }
        };
        finding::place(findings, &source, read)
    }

    fn site_counts(&self) -> Vec<SiteCount> {
        let root = self.root();
        let mut counts = Vec::new();
        for active in self.active_sites() {
            let holds_kb = path::within(&active.site.folder, &root.folder).is_some();
            counts.push(SiteCount {
                generator: active.site.name,
                folder: if holds_kb {
                    ShownPath::new("")
                } else {
                    root.local(&active.site.folder).into()
                },
                pages: active.pages,
            });
        }
        counts
    }
}
