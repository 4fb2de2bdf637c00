//! Rewrites the links that a transfer of text, or the removal of a page, leaves pointing at the wrong place.

use super::draft::Draft;
use super::heading::as_in_wikilink;
use super::mapping::{self, Endpoint, Mapping, Spot};
use super::obstacle::Obstacle;
use super::relocation::{Need, Relocation, Renames};
use super::search;
use super::survey::Survey;
use super::texts::{Position, Side};
use super::unverified;
use crate::analysis::Analysis;
use crate::error::Result;
use crate::index::mentions::Context;
use crate::index::{Anchor, Reference, ReferenceKind};
use crate::rules::KbInput;

/// `trial` has the texts in their new places, with their links as they were.
pub fn follow(draft: &mut Draft, trial: &Analysis) -> Result<()> {
    let mapping = Mapping::of(draft, trial);
    for (_, record) in mapping.before.index.members() {
        for link in record.links() {
            let reference = Reference::of_link(&record.path, &link);
            let old = mapping::endpoint(&mapping.before, &reference);
            for position in mapping.positions.after(&record.path, link.span.start) {
                follow_link(draft, &mapping, &reference, &position, old.as_ref())?;
            }
        }
    }
    let relocation = Relocation {
        before: mapping.before,
        after: mapping.after,
        renames: draft.renames,
    };
    let names = unverified::names_of_removed_pages(draft)?;
    unverified::list(draft, &relocation, names);
    follow_mentions(draft, &mapping)
}

fn follow_link(
    draft: &mut Draft,
    mapping: &Mapping,
    reference: &Reference,
    position: &Position,
    old: Option<&Endpoint>,
) -> Result<()> {
    let (holder, side) = (position.file.as_str(), position.side);
    let new = old.map(|old| mapping.mapped(old, reference));
    let fragment = old.zip(new.as_ref()).and_then(|(old, new)| {
        let new_id = draft
            .new_ids
            .get(&(old.file.clone(), reference.fragment().unwrap_or_default()));
        new_id
            .cloned()
            .or_else(|| fragment_for(mapping, reference, old, new))
    });
    let spelt_anew =
        |file| spell(&mapping.after, holder, reference, file).map_or(Need::Unknown, Need::Path);
    let need = match old.zip(new.as_ref()) {
        Some((old, new)) if old.file == new.file && holder == reference.file => Need::Nothing,
        // Without its fragment, the link needs the page's own path.
        Some((_, new)) if new.file == holder && new.spot == Spot::Top => spelt_anew(holder),
        Some((old, new))
            if new.file == holder
                && (matches!(new.spot, Spot::Anchor(_)) || old.file == reference.file)
                && may_lose_path(reference, draft.source(&reference.file)?) =>
        {
            if reference.written_path().is_empty() {
                Need::Nothing
            } else {
                Need::Path(String::new())
            }
        }
        Some((old, new)) if old.file == reference.file => spelt_anew(&new.file),
        Some((old, new)) => need_after(
            mapping,
            reference,
            [(&reference.file, holder), (&old.file, &new.file)],
        ),
        None if holder != reference.file => {
            need_after(mapping, reference, [(&reference.file, holder)])
        }
        None => Need::Nothing,
    };
    match need {
        Need::Nothing if fragment.is_none() => {}
        Need::Nothing => draft.set_destination(reference, side, None, fragment.as_deref())?,
        Need::Path(path) => {
            draft.set_destination(reference, side, Some(&path), fragment.as_deref())?
        }
        Need::Unknown => draft.leave(reference, Obstacle::NoSpelling),
    }
    if old.is_some_and(|old| old.spot == Spot::Unplaced && mapping.may_shift_anchors(&old.file)) {
        draft.leave(reference, Obstacle::UnknownAnchor);
    }
    Ok(())
}

/// A tag or a template needs its path, and some sites misread a query without one. `source` is the
/// text of the reference's file.
fn may_lose_path(reference: &Reference, source: &str) -> bool {
    let whole = source.get(reference.span.clone()).unwrap_or_default();
    matches!(reference.kind, ReferenceKind::Link(kind) if !kind.is_tag())
        && !whole.contains("{{")
        && !reference.text[reference.written_path().len()..].starts_with('?')
}

/// What a reference would need if these files had those names.
fn need_after<const N: usize>(
    mapping: &Mapping,
    reference: &Reference,
    pairs: [(&str, &str); N],
) -> Need {
    let renames: Renames = pairs
        .into_iter()
        .filter(|(old, new)| old != new)
        .map(|(old, new)| (old.to_owned(), new.to_owned()))
        .collect();
    Relocation {
        before: mapping.before,
        after: mapping.after,
        renames: &renames,
    }
    .need(reference)
}

/// A path from the reference's own page to `file`. Empty within one page.
pub fn path_to(kb: &KbInput, reference: &Reference, source: &str, file: &str) -> Option<String> {
    if reference.file == file && reference.text.contains('#') && may_lose_path(reference, source) {
        return Some(String::new());
    }
    spell(kb, &reference.file, reference, file)
}

/// A path from `holder` to a page, in the style of the reference or else of the site.
fn spell(kb: &KbInput, holder: &str, reference: &Reference, file: &str) -> Option<String> {
    let ReferenceKind::Link(kind) = reference.kind else {
        return None;
    };
    let own = reference.path();
    let model = if own.is_empty() {
        kb.resolver.sites.of(holder).sample_link()
    } else {
        &own
    };
    kb.resolver
        .spell(kb.index.page_at(holder)?, kind, model, file)
}

/// `None` if the fragment can stay.
fn fragment_for(
    mapping: &Mapping,
    reference: &Reference,
    old: &Endpoint,
    new: &Endpoint,
) -> Option<String> {
    let kb = &mapping.after;
    if mapping::spot_in(kb, &new.file, reference) == new.spot {
        return None;
    }
    let Spot::Anchor(Anchor::Heading(section)) = new.spot else {
        return (new.spot == Spot::Top).then(String::new);
    };
    let (outline, site) = (
        mapping::outline(kb, &new.file)?,
        kb.resolver.sites.of(&new.file),
    );
    let id = match (old.spot, reference.fragment()) {
        (Spot::Anchor(Anchor::Heading(was)), Some(fragment)) => {
            mapping::outline(&mapping.before, &old.file)?
                .follow(&fragment, was, outline, section, site)?
        }
        _ => outline.ids_of(section).next()?.to_owned(),
    };
    Some(if reference.is_wikilink() {
        as_in_wikilink(&id)
    } else {
        id
    })
}

/// Includes and other paths in the text that goes, and whatever else names a page that is removed.
fn follow_mentions(draft: &mut Draft, mapping: &Mapping) -> Result<()> {
    let (heirs, removed) = (draft.heirs.clone(), draft.texts.removed.clone());
    let survey = Survey::of(&draft.before.workspace().tree);
    let targets = removed.iter().map(String::as_str);
    for mention in search::find(draft.before, targets, &survey.files, |file| {
        heirs.contains_key(file)
    }) {
        let is_lost = removed.contains(&mention.target);
        let reference = mention.reference;
        for position in mapping
            .positions
            .after(&reference.file, reference.span.start)
        {
            let target = heirs
                .get(&mention.target)
                .filter(|_| is_lost)
                .unwrap_or(&mention.target);
            if reference.spelled.is_none() || is_lost && *target == mention.target {
                if is_lost {
                    draft.leave(&reference, Obstacle::RemovedTarget);
                } else if mention.context == Context::Template
                    && position.side == Side::Going
                    && !reference.text.starts_with('/')
                {
                    draft.leave(&reference, Obstacle::InTemplate);
                }
            } else if is_lost || position.side == Side::Going {
                match need_after(
                    mapping,
                    &reference,
                    [(&reference.file, &position.file), (&mention.target, target)],
                ) {
                    Need::Nothing => {}
                    Need::Path(path) => {
                        draft.set_destination(&reference, position.side, Some(&path), None)?
                    }
                    Need::Unknown => draft.leave(&reference, Obstacle::NoSpelling),
                }
            }
        }
    }
    Ok(())
}
