//! Fixes for the references that a plain move broke.
//!
//! The files are put back on an overlay and moved again as `kbcheck mv` would. Of its edits, only those
//! inside a finding are taken, so a reference that someone has already repaired stays as it is.

use std::collections::{BTreeMap, BTreeSet};

use super::history::History;
use super::identity::name_of;
use super::moving;
use super::relocation::Renames;
use crate::analysis::{Analysis, Filter};
use crate::edit::Moves;
use crate::error::Result;
use crate::finding::{Advice, Finding, Fix, Safety, Severity};
use crate::site::decoded;
use crate::text::quoted;

/// Certain moves are replayed first, and then those that git only finds likely.
pub fn add_fixes(
    analysis: &Analysis,
    findings: &mut [&mut Finding],
    history: &History,
) -> Result<()> {
    let mut renames = history.renames();
    let holders: BTreeSet<String> = findings.iter().map(|it| it.file.clone()).collect();
    let subjects = findings
        .iter()
        .map(|it| decoded(&it.fault.subject).to_lowercase());
    let subjects: String = subjects.collect();
    // A URL may drop a number that opens the name.
    let is_named = |file: &str| {
        let name = name_of(file).to_lowercase();
        subjects.contains(name.trim_start_matches(|c: char| !c.is_alphabetic()))
    };
    renames.retain(|old, rename| holders.contains(&rename.now) || is_named(old));
    let (mut certain, mut all) = (BTreeMap::new(), BTreeMap::new());
    for (old, rename) in renames {
        if history.is_certain(&rename) {
            certain.insert(old.clone(), rename.now.clone());
        }
        all.insert(old, rename.now);
    }
    let has_guesses = all.len() > certain.len();
    replay_in_rounds(analysis, findings, certain, Safety::Certain)?;
    if has_guesses {
        replay_in_rounds(analysis, findings, all, Safety::Guess)?;
    }
    Ok(())
}

/// `renames` has each file's name by an earlier one.
fn replay_in_rounds(
    analysis: &Analysis,
    findings: &mut [&mut Finding],
    mut renames: BTreeMap<String, String>,
    safety: Safety,
) -> Result<()> {
    /// A file that was moved several times can be put back to only one place at once.
    const MOST_ROUNDS: usize = 3;
    for _ in 0..MOST_ROUNDS {
        let mut taken = BTreeSet::new();
        let round: Vec<(String, String)> = renames
            .extract_if(.., |_, now| taken.insert(now.clone()))
            .collect();
        if round.is_empty() {
            break;
        }
        replay(analysis, findings, round, safety)?;
    }
    Ok(())
}

fn replay(
    analysis: &Analysis,
    findings: &mut [&mut Finding],
    renames: Vec<(String, String)>,
    safety: Safety,
) -> Result<()> {
    let tree = &analysis.workspace().tree;
    let (mut back, mut again) = (Moves::default(), Moves::default());
    for (old, now) in &renames {
        back.add(tree.path(now), tree.path(old));
        again.add(tree.path(old), tree.path(now));
    }
    let root = tree.root.over(back.over(tree.root.storage.clone()))?;
    let before = Analysis::open(&root, Filter::at_least(Severity::Critical))?;
    let renames: Renames = renames.into_iter().collect();
    let edits = moving::edits_to_links(&before, again, &renames)?;
    for finding in findings.iter_mut().filter(|it| it.fault.fix.is_none()) {
        let (Some(span), Some(own)) = (&finding.fault.span, edits.get(&finding.file)) else {
            continue;
        };
        let mut inside = own.range(span.clone());
        if let (Some((_, edit)), None) = (inside.next(), inside.next()) {
            let text = quoted(&edit.text);
            finding.take_advice(Advice {
                help: match safety {
                    Safety::Certain => format!("git shows a move, so write {text}"),
                    Safety::Guess => format!(
                        "a similar file has taken its place; if that is the same one, write {text}"
                    ),
                },
                fix: Some(Fix::writing(safety, edit.clone())),
            });
        }
    }
    Ok(())
}
