//! Fixes for the references that a plain move broke.
//!
//! The files are put back on an overlay and moved again as `kbcheck mv` would. Of its edits, only those
//! inside a finding are taken, so a reference that someone has already repaired stays as it is.

use std::collections::{BTreeMap, BTreeSet};

use super::moving;
use super::relocation::Renames;
use crate::analysis::{Analysis, Wanted};
use crate::edit::Moves;
use crate::error::Result;
use crate::finding::{Advice, Finding, Fix, Severity};
use crate::site::decoded;
use crate::text::{path, quoted};

/// What a link to the file would call it.
fn name_of(file: &str) -> &str {
    match path::stem(file) {
        stem if path::names_front_page(stem) => path::file_name(path::parent(file)),
        stem => stem,
    }
}

/// `renames` has each file's name by an earlier one.
pub fn add_fixes(
    analysis: &Analysis,
    findings: &mut [&mut Finding],
    mut renames: BTreeMap<String, String>,
) -> Result<()> {
    /// A file that was moved several times can be put back to only one place at once.
    const MOST_ROUNDS: usize = 3;
    let holders: BTreeSet<String> = findings.iter().map(|it| analysis.file_of(it)).collect();
    let subjects = findings
        .iter()
        .map(|it| decoded(&it.fault.subject).to_lowercase());
    let subjects: String = subjects.collect();
    // A URL may drop a number that opens the name.
    let is_named = |file: &str| {
        let name = name_of(file).to_lowercase();
        subjects.contains(name.trim_start_matches(|c: char| !c.is_alphabetic()))
    };
    renames.retain(|old, now| holders.contains(now) || is_named(old));
    for _ in 0..MOST_ROUNDS {
        let mut taken = BTreeSet::new();
        let round: Vec<(String, String)> = renames
            .extract_if(.., |_, now| taken.insert(now.clone()))
            .collect();
        if round.is_empty() {
            break;
        }
        replay(analysis, findings, round)?;
    }
    Ok(())
}

fn replay(
    analysis: &Analysis,
    findings: &mut [&mut Finding],
    renames: Vec<(String, String)>,
) -> Result<()> {
    let tree = &analysis.workspace().tree;
    let (mut back, mut again) = (Moves::default(), Moves::default());
    for (old, now) in &renames {
        back.add(tree.path(now), tree.path(old));
        again.add(tree.path(old), tree.path(now));
    }
    let root = tree.root.over(back.over(tree.root.storage.clone()))?;
    let before = Analysis::open(&root, Wanted::at_least(Severity::Critical))?;
    let renames: Renames = renames.into_iter().collect();
    let edits = moving::edits_to_links(&before, again, &renames)?;
    for finding in findings.iter_mut().filter(|it| it.fault.fix.is_none()) {
        let (Some(span), Some(own)) = (&finding.fault.span, edits.get(&analysis.file_of(finding)))
        else {
            continue;
        };
        let mut inside = own.range(span.clone());
        if let (Some((_, edit)), None) = (inside.next(), inside.next()) {
            finding.take_advice(Advice {
                help: format!("git shows a move, so write {}", quoted(&edit.text)),
                fix: Some(Fix::certain(vec![edit.clone()])),
            });
        }
    }
    Ok(())
}
