//! The second pass: runs the rules that compare pages, and gives every fault its severity.

use rayon::prelude::*;

use super::kb::Analysis;
use crate::error::{Result, isolated};
use crate::finding::{Fault, Finding, Rule, Severity};
use crate::policy::Suppressor;
use crate::rules::{CHECKS, page_skipped, secret, suppression_unused};

impl Analysis {
    /// The wanted findings that no comment suppresses, in order, with paths from the KB's folder.
    /// `report` gives them their lines and suggestions.
    pub fn findings(&self) -> Result<Vec<Finding>> {
        Ok(self.apply_policy(self.raw_findings()?))
    }

    /// In any order, and with paths from the repository.
    pub(super) fn raw_findings(&self) -> Result<Vec<Finding>> {
        let mut findings = isolated("comparing pages", || Ok(self.findings_across_pages()))?;
        findings.extend(self.findings_within_pages());
        findings.extend(self.findings_of_unreadable_files());
        Ok(findings)
    }

    pub(super) fn apply_policy(&self, mut findings: Vec<Finding>) -> Vec<Finding> {
        findings.retain(|finding| self.basis.is_in_scope(&finding.path));
        self.suppress(&mut findings);

        let least = self.basis.wanted.least;
        findings
            .retain(|finding| finding.severity >= least || finding.rule == page_skipped::RULE.name);
        findings.par_sort_by(Finding::order);
        if !self.root().folder.is_empty() {
            for finding in &mut findings {
                finding.path = self.root().local(&finding.path);
            }
        }
        findings
    }

    /// `None` if the rule is off there.
    pub(super) fn finding(&self, rule: &Rule, file: &str, mut fault: Fault) -> Option<Finding> {
        let root = self.root();
        let collections = root.collections_of(file);
        let severity = root.config.severity(rule, &collections)?;
        // A test's input may be wrong on purpose, but a secret in one has leaked all the same.
        if collections.is_empty() && rule.name != secret::RULE.name {
            fault.certain &= !self.workspace().sites.is_test_input(file);
        }
        Some(Finding::new(rule.name, severity, file, fault))
    }

    fn findings_across_pages(&self) -> Vec<Finding> {
        let kb = self.view();
        let wanted = CHECKS.par_iter().filter(|check| {
            kb.config.highest_severity(check.rule) >= Some(self.basis.wanted.least)
        });
        wanted
            .flat_map_iter(|check| {
                let faults = check.kb.map(|run| run(&kb)).unwrap_or_default();
                faults
                    .into_iter()
                    .filter_map(|(file, fault)| self.finding(check.rule, file, fault))
            })
            .collect()
    }

    fn findings_within_pages(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for ((_, page), own) in self.index.iter().zip(&self.page_findings) {
            for found in own.iter().flat_map(|own| &own.faults) {
                findings.extend(self.finding(found.rule.rule(), &page.path, found.fault.clone()));
            }
        }
        findings
    }

    fn findings_of_unreadable_files(&self) -> Vec<Finding> {
        let skipped = |file: &str, cause: &str| {
            self.finding(&page_skipped::RULE, file, page_skipped::fault(cause))
        };
        let mut findings = Vec::new();
        for unreadable in self.workspace().tree.unreadable_folders() {
            findings.extend(skipped(&unreadable.folder, &unreadable.cause));
        }
        for (id, site) in self.workspace().sites.iter() {
            if self.index.is_active(id) {
                for settings in site.unreadable_files(&self.workspace().tree) {
                    findings.extend(skipped(&settings.file, &settings.cause));
                }
            }
        }
        findings
    }

    /// Removes the findings that comments suppress, and adds one for each comment that hid nothing.
    fn suppress(&self, findings: &mut Vec<Finding>) {
        let mut suppressor = Suppressor::default();
        for ((_, page), own) in self.index.iter().zip(&self.page_findings) {
            if let Some(own) = own {
                suppressor.add_page(&page.path, &own.suppressions);
            }
        }
        findings.retain(|finding| !suppressor.suppresses(finding));
        // A comment may be there for a rule that was not run.
        if self.basis.wanted.least > Severity::Low {
            return;
        }
        for (page, unused) in suppressor.unused() {
            let fault = suppression_unused::fault(unused.comment.clone(), &unused.rule);
            findings.extend(self.finding(&suppression_unused::RULE, page, fault));
        }
    }
}
