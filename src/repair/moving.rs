//! Plans a move.
//!
//! Navigation and includes go first, since they decide which pages a site builds and where the links of
//! an included page start. Links follow. Last, the whole is checked against the KB as it is now.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::draft::Draft;
use super::obstacle::Obstacle;
use super::plan::Plan;
use super::relocation::{Need, Relocation, Renames};
use super::search;
use super::survey::Survey;
use super::texts::Side;
use super::{redirects, request, translations, unverified};
use crate::analysis::Analysis;
use crate::edit::Moves;
use crate::error::Result;
use crate::index::mentions::Mention;
use crate::index::{PageId, Reference, ReferenceKind, is_internal};
use crate::rules::KbInput;
use crate::text::{Edit, path};

/// What becomes of the URLs of moved pages.
#[derive(Clone, Copy, PartialEq)]
pub enum OldUrls {
    Drop,
    Redirect,
}

/// `analysis` must be of the whole KB. A path in `moves` has no symlink above its last step.
pub fn plan_moves(analysis: &Analysis, moves: Moves, old_urls: OldUrls) -> Result<Plan> {
    let tree = &analysis.workspace().tree;
    let moves = translations::with_translations(analysis, moves);
    let renames = request::renames(tree, &moves)?;
    let survey = Survey::of(tree);
    request::check_repositories(tree, &survey, &renames)?;
    request::check_symlinks(tree, &survey, &moves)?;
    let mut draft = Draft::new(analysis, moves, &renames);
    let mut trial = draft.trial()?;
    request::check_ignored(&trial.workspace().tree, &survey, &renames)?;
    draft.notes = request::check_sites(analysis, &trial, &renames)?;
    draft
        .notes
        .extend(request::left_collections(analysis, &renames));

    let moved = survey
        .files
        .iter()
        .map(String::as_str)
        .filter(|file| renames.moves(file));
    let targets = moved.chain(renames.sources());
    let mentions = search::find(analysis, targets, &survey.files, |file| {
        path::is_page(file) && renames.moves(file)
    });
    let (paths, urls): (Vec<_>, Vec<_>) = mentions.into_iter().partition(|mention| {
        matches!(
            mention.reference.kind,
            ReferenceKind::Beside | ReferenceKind::From(_)
        )
    });

    follow_mentions(&mut draft, &trial, &paths)?;
    follow_navigation(&mut draft, &mut trial)?;
    follow_mentions(&mut draft, &trial, &urls)?;
    follow_links(&mut draft, &trial)?;
    draft.retry(&mut trial)?;
    draft.accept(&trial)?;
    if old_urls == OldUrls::Redirect {
        redirects::add(&mut draft, &trial)?;
    }
    draft
        .notes
        .extend(translations::left_behind(&analysis.view(), &renames));
    draft.into_plan()
}

/// What a move needs in navigation and links, with none of a plan's checks.
pub(super) fn edits_to_links(
    analysis: &Analysis,
    moves: Moves,
    renames: &Renames,
) -> Result<BTreeMap<String, BTreeMap<usize, Edit>>> {
    let mut draft = Draft::new(analysis, moves, renames);
    let mut trial = draft.trial()?;
    follow_navigation(&mut draft, &mut trial)?;
    follow_links(&mut draft, &trial)?;
    Ok(draft.into_edits())
}

fn relocation<'a>(draft: &Draft<'a>, trial: &'a Analysis) -> Relocation<'a> {
    Relocation {
        before: draft.before.view(),
        after: trial.view(),
        renames: draft.renames,
    }
}

fn follow_mentions(draft: &mut Draft, trial: &Analysis, mentions: &[Mention]) -> Result<()> {
    let renames = draft.renames;
    let relocation = relocation(draft, trial);
    for mention in mentions {
        let reference = &mention.reference;
        let need = if is_internal(&reference.text) {
            relocation.need(reference)
        } else if renames.moves(&mention.target) {
            Need::Unknown
        } else {
            Need::Nothing
        };
        let is_page_of_kb = draft.before.workspace().tree.is_member(&reference.file);
        match need {
            Need::Nothing => {}
            _ if let Some(obstacle) = search::obstacle(mention) => {
                // In a moved page, what merely looks like a path to something else is most likely a sample.
                if !is_page_of_kb
                    || renames.moves(&mention.target)
                    || obstacle == Obstacle::InTemplate
                {
                    draft.leave(reference, obstacle);
                }
            }
            Need::Path(new) if !is_page_of_kb && mention.previous_path.as_ref() == Some(&new) => {
                draft.leave(reference, Obstacle::SelfRedirect);
            }
            Need::Path(new) => draft.set_path(reference, &new)?,
            Need::Unknown => draft.leave(reference, Obstacle::NoSpelling),
        }
    }
    Ok(())
}

/// A navigation entry that does not yet reach its page.
struct OpenEntry {
    reference: Reference,
    /// The entry's file and its target, as they are afterwards.
    file: String,
    target: String,
    /// The path that is being tried, then those to try next.
    spellings: Vec<String>,
}

/// Only its site can follow an entry, so each round tries one spelling for all that are still open.
fn follow_navigation(draft: &mut Draft, trial: &mut Analysis) -> Result<()> {
    const MOST_ROUNDS: usize = 6;
    let mut open = Vec::new();
    for entry in draft.before.view().graph.navigation_entries() {
        let reference = Reference::of_entry(entry, draft.source(&entry.file)?);
        if let Some(target) = reference.meant(entry.target.files()) {
            open.push(OpenEntry {
                file: draft.renames.after(&entry.file),
                target: target.clone(),
                spellings: vec![reference.path()],
                reference,
            });
        }
    }
    for round in 0..=MOST_ROUNDS {
        draft.retry(trial)?;
        let renames = draft.renames;
        let relocation = relocation(draft, trial);
        let mut working = FxHashSet::default();
        for entry in relocation.after.graph.navigation_entries() {
            let path = Reference::of_entry(entry, "").path();
            let files = entry.target.files().iter();
            working.extend(files.map(|target| (entry.file.clone(), path.clone(), target.clone())));
        }
        open.retain(|it| {
            !working.contains(&(
                it.file.clone(),
                it.spellings[0].clone(),
                renames.after(&it.target),
            ))
        });
        let mut still_open = Vec::new();
        for mut entry in open {
            entry.spellings.remove(0);
            if round == 0 {
                entry.spellings = relocation.spellings(&entry.reference, &entry.target);
            }
            if entry.spellings.is_empty()
                || round == MOST_ROUNDS
                || entry.reference.spelled.is_none()
            {
                draft.restore(&entry.reference, Side::Staying)?;
                draft.leave(&entry.reference, Obstacle::NoSpelling);
            } else {
                draft.set_path(&entry.reference, &entry.spellings[0])?;
                still_open.push(entry);
            }
        }
        open = still_open;
        if open.is_empty() {
            break;
        }
    }
    Ok(())
}

/// The links of a page, unless the navigation has them.
fn links_of<'a>(
    kb: &KbInput<'a>,
    page: PageId,
    entries: &'a FxHashSet<(&str, usize)>,
) -> impl Iterator<Item = Reference> + use<'a> {
    let record = &kb.index[page];
    record
        .links()
        .filter(|link| !entries.contains(&(record.path.as_str(), link.span.start)))
        .map(|link| Reference::of_link(&record.path, &link))
}

fn follow_links(draft: &mut Draft, trial: &Analysis) -> Result<()> {
    let relocation = relocation(draft, trial);
    let kb = &relocation.before;
    let entries = kb
        .graph
        .navigation_entries()
        .map(|entry| (entry.file.as_str(), entry.span.start))
        .collect();
    let pages: Vec<PageId> = kb.index.members().map(|(id, _)| id).collect();
    let needs: Vec<(Reference, Need)> = pages
        .par_iter()
        .flat_map_iter(|&page| links_of(kb, page, &entries))
        .filter_map(|link| match relocation.need(&link) {
            Need::Nothing => None,
            need => Some((link, need)),
        })
        .collect();
    for (link, need) in needs {
        match need {
            Need::Path(new) => draft.set_path(&link, &new)?,
            _ => draft.leave(&link, Obstacle::NoSpelling),
        }
    }
    let names = draft.renames.sources().map(str::to_owned).collect();
    unverified::list(draft, &relocation, names);
    Ok(())
}
