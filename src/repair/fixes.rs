//! Plans `check --fix`, and finds the fixes that only git can vouch for.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::Draft;
use super::history::{History, Past};
use super::plan::Plan;
use super::relocation::Renames;
use super::reworded::Versions;
use super::{moved, redirects};
use crate::analysis::Analysis;
use crate::edit::Moves;
use crate::error::{Error, Result};
use crate::finding::{Detail, Finding, Safety};
use crate::index::{FailedLink, Verdict};
use crate::rules::{anchor_broken, link_broken, link_unverified, nav_broken, note_missing};

fn is_about_a_reference(finding: &Finding) -> bool {
    let rules = [
        link_broken::RULE,
        anchor_broken::RULE,
        note_missing::RULE,
        link_unverified::RULE,
        nav_broken::RULE,
    ];
    finding.fault.reference().is_some() && rules.iter().any(|rule| rule.name == finding.rule)
}

/// A broken link, and the page that has lost its heading or was deleted.
fn missed_heading<'a>(
    analysis: &'a Analysis,
    finding: &Finding,
    history: &History,
) -> Option<(FailedLink<'a>, String)> {
    if ![anchor_broken::RULE.name, link_broken::RULE.name].contains(&finding.rule) {
        return None;
    }
    let kb = analysis.view();
    let failed = kb.failed_link(finding)?;
    let file = match failed.verdict {
        Verdict::Missing(missing) => missing
            .tried
            .iter()
            .find(|file| history.is_deleted(file))?
            .clone(),
        _ => kb
            .resolver
            .trace(failed.page, failed.link.kind, failed.link.target)
            .files
            .into_iter()
            .next()?,
    };
    Some((failed, file))
}

/// Gives a fix to each finding whose page git shows to be moved, or whose heading to be reworded.
pub fn add_fixes_from_git(analysis: &Analysis, findings: &mut [Finding], past: Past) {
    /// Each costs several runs of git.
    const MOST_PAGES: usize = 200;
    let mut open: Vec<&mut Finding> = findings
        .iter_mut()
        .filter(|it| is_about_a_reference(it))
        .collect();
    if open.is_empty() {
        return;
    }
    let Some(history) = History::read(&analysis.workspace().tree, past) else {
        return;
    };
    let mut versions = BTreeMap::new();
    for finding in &mut open {
        if let Some((failed, page)) = missed_heading(analysis, finding, &history)
            && (versions.len() < MOST_PAGES || versions.contains_key(&page))
            && let Some(versions) = versions
                .entry(page)
                .or_insert_with_key(|page| Versions::read(analysis, &history, page))
        {
            versions.add_fix(finding, &failed);
        }
    }
    open.retain(|finding| finding.rule != anchor_broken::RULE.name);
    // A move that cannot be replayed leaves the findings with their guesses.
    let _ = moved::add_fixes(analysis, &mut open, &history);
}

/// The fixes of these findings that are at least this safe, less those to a file where they would add a
/// blocking finding. `analysis` must be of the whole KB.
pub fn plan_fixes(analysis: &Analysis, findings: &[Finding], least: Safety) -> Result<Plan> {
    let no_renames = Renames::default();
    let draft_without = |spared: &BTreeSet<String>| {
        let mut draft = Draft::new(analysis, Moves::default(), &no_renames);
        for finding in findings {
            if let Some(fix) = finding.fault.fix.as_ref().filter(|fix| fix.safety >= least) {
                let changes = fix.by_file(&finding.file);
                if !changes.iter().any(|it| spared.contains(&it.file)) {
                    draft.fix(&changes)?;
                }
            }
        }
        for finding in findings {
            if let Some(Detail::LostUrl(lost)) = &finding.fault.detail {
                // Settings that cannot be extended leave the finding as it is.
                let _ = redirects::repair(&mut draft, lost);
            }
        }
        Result::Ok(draft)
    };
    let mut draft = draft_without(&BTreeSet::new())?;
    if draft.is_empty() {
        return Ok(Plan::default());
    }
    // A link whose path is mended may turn out to miss its anchor as well. That is no new fault.
    let fixed = findings.iter().filter(|it| it.fault.fix.is_some());
    let anchors: BTreeSet<_> = fixed.filter_map(page_and_fragment).collect();
    let added_by = |draft: &mut Draft| {
        let trial = draft.trial()?;
        let mut added = draft.added_findings(&trial)?;
        added.retain(|it| {
            it.rule != anchor_broken::RULE.name
                || page_and_fragment(it).is_none_or(|key| !anchors.contains(&key))
        });
        added.retain(|it| !was_in_doubt(analysis, it));
        Result::Ok(added)
    };
    let added = added_by(&mut draft)?;
    if added.is_empty() {
        return draft.into_plan();
    }
    let spared: BTreeSet<String> = added.iter().map(|it| it.file.clone()).collect();
    let mut draft = draft_without(&spared)?;
    if let Some(still) = added_by(&mut draft)?.first() {
        let cause = format!(
            "nothing was changed, since the fixes would add a fault: {}",
            still.fault.message
        );
        return Err(Error::at(&still.path, cause));
    }
    let note = |file: &String| {
        let Finding { path, fault, .. } = added.iter().find(|it| it.file == *file)?;
        Some(format!(
            "{path} is left as it is, since its fixes would add a fault: {}",
            fault.message
        ))
    };
    Ok(Plan {
        notes: spared.iter().filter_map(note).collect(),
        ..draft.into_plan()?
    })
}

/// Mended links can settle how their form is read, which shows that others of that form are broken.
fn was_in_doubt(analysis: &Analysis, finding: &Finding) -> bool {
    let kb = analysis.view();
    let is_same = |failed: FailedLink| {
        failed.link.target == finding.fault.subject && kb.graph.is_miss(failed.page, failed.number)
    };
    let page = kb.index.page_at(&finding.file);
    is_about_a_reference(finding)
        && page.is_some_and(|page| kb.graph.failed_links(kb.index, page).any(is_same))
}

fn page_and_fragment(finding: &Finding) -> Option<(String, String)> {
    let (_, fragment) = finding.fault.subject.split_once('#')?;
    Some((finding.file.clone(), fragment.to_owned()))
}
