//! Judges a change by the rules that it began with.
//!
//! If it touched the config, a schema or an ignore file, today's pages are analysed again under the
//! earlier ones. What only those rules find was hidden by the change, and what only today's find was
//! uncovered by it.

use std::collections::BTreeSet;

use super::rule_files;
use crate::analysis::findings::Sorted;
use crate::analysis::{Analysis, Filter, Judgement, Question};
use crate::clients;
use crate::config::{BASELINE_NAME, Config, FILE_NAME};
use crate::error::{Error, Result};
use crate::finding::{Finding, Tally};
use crate::index::{RuleFiles, Snapshot};
use crate::policy::Baseline;
use crate::rules::check_weakened::{self, Loosening, Means};
use crate::rules::{CHECKS, Change, content_lost};
use crate::text::path;
use crate::workspace::Root;

fn is_own_fault(finding: &Finding) -> bool {
    finding.severity.blocks() && !finding.is_inherited
}

fn blocking_keys<'a>(findings: impl Iterator<Item = &'a Finding>) -> Tally {
    findings
        .filter(|it| it.severity.blocks())
        .map(Finding::key)
        .collect()
}

impl Analysis {
    pub(in crate::analysis) fn judge_change(
        &self,
        change: &Change,
        baseline: Baseline,
    ) -> Result<Judgement> {
        let (mut findings, mut uncovered) = self.compared(change)?;
        let (before, now) = (&change.before.rules, &rule_files::of(self));
        let baseline_file = path::child(&self.root().folder, BASELINE_NAME);
        let old_baseline = before
            .texts
            .get(&baseline_file)
            .and_then(|text| Baseline::parse(text).ok());
        let mut loosenings = self.new_suppressions(change, &findings);
        loosenings.extend(self.unwired_hooks(before, now));

        let mut changed = rule_files::differing(before, now);
        let has_new_baseline = changed.remove(baseline_file.as_str());
        let mut earlier_config = None;
        // Rules that could not be read bound no one.
        if let Some(first) = changed.first()
            && let Ok(root) = rule_files::restored(self.root(), before, now)
            && let Ok(strict) = Analysis::open(&root, self.environment.filter.clone())
        {
            let (mut by_old_rules, _) =
                strict.compared(&Change::between(change.before, &strict.view()))?;
            uncovered += self.mark_uncovered(change, &mut findings, &strict, &by_old_rules);
            let file = changed
                .iter()
                .find(|file| path::file_name(file) == FILE_NAME)
                .unwrap_or(first);
            let differences = self.root().config.loosened_from(
                &root.config,
                &CHECKS.iter().map(|it| it.rule).collect::<Vec<_>>(),
            );
            let mut today = blocking_keys(
                findings
                    .shown
                    .iter()
                    .chain(findings.suppressed.iter().map(|it| &it.0)),
            );
            by_old_rules
                .shown
                .retain(|finding| finding.severity.blocks() && !today.take(&finding.key()));
            let mut hides = by_old_rules.shown;
            // To ignore a generated page that has old faults is no news.
            let is_news = !differences.is_empty()
                || hides.iter().any(is_own_fault)
                || !hides.is_empty() && path::file_name(file) != ".gitignore";
            hides.retain(is_own_fault);
            old_baseline.clone().unwrap_or_default().hide(&mut hides);
            if is_news {
                loosenings.push(Loosening {
                    file: file.to_string(),
                    span: None,
                    means: Means::Settings(differences),
                    hides,
                });
            }
            earlier_config = Some(root.config);
        }

        let mut judgement = Judgement::of(findings, baseline.clone());
        content_lost::replace_symptoms(&mut judgement.open);
        if has_new_baseline {
            loosenings.extend(grown_baseline(
                baseline_file,
                old_baseline,
                &baseline,
                &judgement,
            ));
        }
        judgement.uncovered = uncovered.min(
            judgement
                .inherited
                .iter()
                .filter(|it| it.severity.blocks())
                .count(),
        );
        self.add_loosenings(
            &mut judgement,
            loosenings,
            earlier_config.as_ref().unwrap_or(&self.root().config),
        );
        Ok(judgement)
    }

    /// On a page that was there before, what the earlier rules do not find is old. Returns how many block.
    fn mark_uncovered(
        &self,
        change: &Change,
        findings: &mut Sorted,
        strict: &Analysis,
        by_old_rules: &Sorted,
    ) -> usize {
        let mut known = blocking_keys(by_old_rules.shown.iter());
        let mut count = 0;
        for finding in findings.shown.iter_mut().filter(|it| is_own_fault(it)) {
            let file = &finding.file;
            // A page that the earlier rules left out has no earlier state, and may be old all the same.
            let is_new_page = self
                .index
                .page_at(file)
                .is_some_and(|page| change.earlier(page).is_none())
                && strict
                    .workspace()
                    .tree
                    .page_at(&self.workspace().tree.path(file))
                    .is_some();
            if !known.take(&finding.key()) && !is_new_page {
                finding.is_inherited = true;
                count += 1;
            }
        }
        count
    }

    fn new_suppressions(&self, change: &Change, findings: &Sorted) -> Vec<Loosening> {
        let old_names = self.old_names(change);
        let mut known = change.before.suppressions.clone();
        let mut loosenings = Vec::new();
        for entry in self
            .entries
            .0
            .iter()
            .filter(|entry| !entry.suppressions.is_empty())
        {
            let file = self.root().local(&entry.record.path);

            let mut suppressions = Vec::new();
            for suppression in &entry.suppressions {
                let hidden = findings.suppressed.iter().filter(|(finding, by)| {
                    by == suppression && finding.path == file && is_own_fault(finding)
                });
                suppressions.push((
                    suppression,
                    hidden
                        .map(|(finding, _)| finding.clone())
                        .collect::<Vec<_>>(),
                ));
            }
            // The comments that hide nothing new are the likeliest to be the old ones.
            suppressions.sort_by_key(|(_, hides)| !hides.is_empty());
            for (suppression, hides) in suppressions {
                if !known.take(&suppression.key(old_names.get(&file).unwrap_or(&file))) {
                    let means = Means::Comment {
                        rule: suppression.rule.clone(),
                        has_reason: suppression.has_reason,
                    };
                    loosenings.push(Loosening {
                        file: entry.record.path.clone(),
                        span: Some(suppression.comment.clone()),
                        means,
                        hides,
                    });
                }
            }
        }
        loosenings
    }

    fn unwired_hooks(&self, before: &RuleFiles, now: &RuleFiles) -> Vec<Loosening> {
        let switch = clients::ALL_DISABLED;
        let mut loosenings = Vec::new();
        let none = Default::default();
        for file in BTreeSet::from_iter(before.hooks.keys().chain(now.hooks.keys())) {
            let [old, new] = [before, now].map(|rules| rules.hooks.get(file).unwrap_or(&none));
            let mut gone: Vec<String> = old
                .difference(new)
                .filter(|hook| *hook != switch)
                .cloned()
                .collect();
            if new.contains(switch) && !old.contains(switch) {
                gone = vec![switch.to_owned()];
            }
            if !gone.is_empty() {
                loosenings.push(Loosening {
                    file: file.clone(),
                    span: None,
                    means: Means::Unwired(gone),
                    hides: Vec::new(),
                });
            }
        }
        loosenings
    }

    /// `config` is the earlier one, so that a change cannot turn this very rule off.
    fn add_loosenings(
        &self,
        judgement: &mut Judgement,
        loosenings: Vec<Loosening>,
        config: &Config,
    ) {
        let rule = &check_weakened::RULE;
        let Some(severity) = config.severity(rule, &[]) else {
            return;
        };
        for loosening in loosenings {
            let finding = Finding::new(
                rule.name,
                severity,
                &self.root().folder,
                &loosening.file,
                loosening.fault(),
            );
            if !loosening.hides.is_empty() && !loosening.is_explained() {
                judgement.dodges.push(finding.clone());
            }
            judgement.open.push(finding);
        }
        judgement.open.sort_by(Finding::order);
    }
}

/// A first baseline that accepts only old faults is how a KB adopts kbcheck, and loosens nothing.
fn grown_baseline(
    file: String,
    old: Option<Baseline>,
    new: &Baseline,
    judgement: &Judgement,
) -> Option<Loosening> {
    let is_first = old.is_none();
    let old = old.unwrap_or_default();
    let added = new.count().saturating_sub(old.count());
    let mut hides = judgement.baselined.clone();
    hides.retain(is_own_fault);
    old.hide(&mut hides);
    if hides.is_empty() && (is_first || added == 0) {
        return None;
    }
    Some(Loosening {
        file,
        span: None,
        means: Means::Baseline(added.max(hides.len())),
        hides,
    })
}

/// Judges a change that left the rules unreadable, by the earlier ones. Its own faults are then hidden
/// ones, since no command can show them. Fails with `error` if the rules are not at fault.
pub fn judge_despite(
    error: Error,
    root: &Root,
    before: &Snapshot,
    filter: Filter,
) -> Result<(Analysis, Judgement)> {
    let mut now = RuleFiles::default();
    for name in [FILE_NAME, BASELINE_NAME] {
        now.texts
            .insert(path::child(&root.folder, name), "unreadable".to_owned());
    }
    let Ok(analysis) = rule_files::restored(root, &before.rules, &now)
        .and_then(|root| Analysis::open(&root, filter))
    else {
        return Err(error);
    };
    let Ok(mut judgement) = analysis.judge(Question {
        since: Some(before),
        ..Question::default()
    }) else {
        return Err(error);
    };
    let loosening = Loosening {
        file: path::child(&root.folder, FILE_NAME),
        span: None,
        means: Means::Settings(vec![format!("made the rules unreadable ({error})")]),
        hides: judgement
            .open
            .extract_if(.., |finding| is_own_fault(finding))
            .collect(),
    };
    analysis.add_loosenings(&mut judgement, vec![loosening], &analysis.root().config);
    Ok((analysis, judgement))
}
