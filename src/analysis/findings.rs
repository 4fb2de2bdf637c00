//! The second pass: runs the rules that compare pages, and gives every fault its severity.

use rayon::prelude::*;

use super::kb::Analysis;
use super::pages::PageEntry;
use crate::error::{Result, isolated};
use crate::finding::{Fault, Finding, Rule, Severity};
use crate::policy::{Suppression, Suppressor};
use crate::rules::{CHECKS, Change, KbInput, page_skipped, secret, suppression_unused};
use crate::site::Files;
use crate::text::{path, template};
use crate::workspace::Workspace;
use crate::{data, rules};

/// Findings in order, by whether a comment hides them.
#[derive(Default)]
pub(super) struct Sorted {
    pub shown: Vec<Finding>,
    pub suppressed: Vec<(Finding, Suppression)>,
}

impl Analysis {
    /// The findings that no comment suppresses, whatever the baseline says. Front ends call `judge`.
    pub fn findings(&self) -> Result<Vec<Finding>> {
        Ok(self.findings_given(None)?.shown)
    }

    pub(super) fn findings_given(&self, change: Option<&Change>) -> Result<Sorted> {
        let (findings, others) = rayon::join(
            || isolated("comparing pages", || Ok(self.findings_across_pages(change))),
            || {
                [
                    self.findings_within_pages(),
                    self.findings_of_unreadable_files(change),
                    self.secrets_in_hidden_folders(),
                ]
            },
        );
        let mut findings = findings?;
        findings.extend(others.into_iter().flatten());
        findings.retain(|finding| self.environment.is_in_scope(&finding.file));

        let mut sorted = self.suppress(findings);
        let least = self.environment.filter.least;
        sorted
            .shown
            .retain(|finding| finding.severity >= least || finding.rule == page_skipped::RULE.name);
        sorted.shown.par_sort_by(Finding::order);
        Ok(sorted)
    }

    /// `None` if the rule is off there.
    pub(super) fn finding(&self, rule: &Rule, file: &str, mut fault: Fault) -> Option<Finding> {
        let root = self.root();
        let collections = self.view().collections_of(file);
        if collections.iter().any(|collection| collection.verbatim)
            && !rules::applies_to_verbatim_pages(rule)
        {
            return None;
        }
        let severity = root.config.severity(rule, &collections)?;
        // A test's input may be wrong on purpose, but a secret in one has leaked all the same.
        if collections.is_empty() && rule.name != secret::RULE.name {
            fault.certain &= !self.workspace().sites.is_test_input(file);
        }
        Some(Finding::new(rule.name, severity, &root.folder, file, fault))
    }

    fn findings_across_pages(&self, change: Option<&Change>) -> Vec<Finding> {
        let kb = KbInput {
            change,
            ..self.view()
        };
        let wanted = CHECKS.par_iter().filter(|check| {
            kb.config.highest_severity(check.rule) >= Some(self.environment.filter.least)
        });
        wanted
            .flat_map_iter(|check| {
                let mut faults = check.kb.map(|run| run(&kb)).unwrap_or_default();
                if let Some((run, change)) = check.change.zip(change) {
                    faults.extend(run(&kb, change));
                }
                faults
                    .into_iter()
                    .filter_map(|(file, fault)| self.finding(check.rule, file, fault))
            })
            .collect()
    }

    fn findings_within_pages(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for PageEntry {
            record: page,
            faults,
            ..
        } in &self.entries.0
        {
            for found in faults {
                findings.extend(self.finding(found.rule.rule(), &page.path, found.fault.clone()));
            }
        }
        findings
    }

    /// Each file of a site's settings that could not be read, with the cause.
    pub(super) fn unreadable_settings(&self) -> Vec<(&str, &str)> {
        let Workspace { tree, sites, .. } = self.workspace();
        let active = sites.iter().filter(|(id, _)| self.index.is_active(*id));
        let settings = active.flat_map(|(_, site)| site.unreadable_files(tree));
        settings
            .map(|it| (it.file.as_str(), it.cause.as_str()))
            .collect()
    }

    fn findings_of_unreadable_files(&self, change: Option<&Change>) -> Vec<Finding> {
        let skipped = |file: &str, cause: &str| {
            self.finding(&page_skipped::RULE, file, page_skipped::fault(cause))
        };
        let mut findings = Vec::new();
        for unreadable in self.workspace().tree.unreadable_folders() {
            findings.extend(skipped(&unreadable.folder, &unreadable.cause));
        }
        for (file, cause) in self.unreadable_settings() {
            let Some(mut finding) = skipped(file, cause) else {
                continue;
            };
            if change.is_some_and(|change| !change.before.unreadable_settings.contains(file))
                && self.is_malformed(file)
            {
                finding.severity = Severity::High;
                finding.fault.help =
                    "restore the file's syntax, since the site cannot be built without it"
                        .to_owned();
            }
            findings.push(finding);
        }
        findings
    }

    /// Whether no program could read a file of data. Our reading of a script proves nothing.
    fn is_malformed(&self, file: &str) -> bool {
        let source = self.workspace().tree.read(file);
        path::has_extension(file, &["json", "toml", "yaml", "yml"])
            && source.is_some_and(|source| {
                !template::has_placeholder(&source)
                    && data::parse_file(file, &source).is_err_and(|error| !error.past_limit)
            })
    }

    /// Pages in `.github` and its like are no part of the KB, but they are committed with it.
    fn secrets_in_hidden_folders(&self) -> Vec<Finding> {
        let tree = &self.workspace().tree;
        let search = |file: &String| {
            let bytes = tree
                .root
                .storage
                .bytes(&tree.path(file))
                .unwrap_or_default();
            let faults = secret::faults(&String::from_utf8_lossy(&bytes)).into_iter();
            faults
                .filter_map(|fault| self.finding(&secret::RULE, file, fault))
                .collect::<Vec<_>>()
        };
        tree.hidden_pages()
            .par_iter()
            .flat_map_iter(search)
            .collect()
    }

    /// Sets aside the findings that comments suppress, and adds one for each comment that hid nothing.
    fn suppress(&self, findings: Vec<Finding>) -> Sorted {
        let mut suppressor = Suppressor::default();
        for entry in self
            .entries
            .0
            .iter()
            .filter(|entry| !entry.suppressions.is_empty())
        {
            suppressor.add_page(&entry.record.path, &entry.suppressions);
        }
        let mut sorted = Sorted::default();
        for finding in findings {
            match suppressor.suppression_of(&finding) {
                Some(suppression) => sorted.suppressed.push((finding, suppression.clone())),
                None => sorted.shown.push(finding),
            }
        }
        // A comment may be there for a rule that was not run.
        if self.environment.filter.least > Severity::Low {
            return sorted;
        }
        for (page, unused) in suppressor
            .unused()
            .into_iter()
            .filter(|(_, it)| it.rule != rules::url_dead::RULE.name)
        {
            let fault = suppression_unused::fault(unused.comment.clone(), &unused.rule);
            sorted
                .shown
                .extend(self.finding(&suppression_unused::RULE, page, fault));
        }
        sorted
    }
}
