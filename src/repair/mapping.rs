//! A refactoring as a map from old destinations to new, and the one verifier of every plan.
//!
//! A reference is matched with its later self by its position, and a heading too. The verifier asks of
//! each that it lead to just where its old destination is mapped.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::draft::Draft;
use super::obstacle::Obstacle;
use super::relocation::Renames;
use super::texts::{Position, Positions};
use crate::analysis::Analysis;
use crate::error::{Error, Result};
use crate::index::{Anchor, Outline, Outlook, PageId, Reference, ReferenceKind, Section};
use crate::rules::KbInput;
use crate::text::{path, quoted};

/// How a reference fails to lead where it must.
#[derive(Clone, Copy, PartialEq)]
enum Stray {
    /// It led to a file, and exactly so.
    Broken,
    /// It was never known to work.
    Unsure,
    /// It most likely leads there, but may reach a translation or a heading of the same name.
    Ambiguous,
}

/// Where a reference leads.
#[derive(Clone, PartialEq)]
pub struct Endpoint {
    pub file: String,
    pub spot: Spot,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Spot {
    Top,
    Anchor(Anchor),
    /// The fragment names nothing in the page's own outline. It may be in an included file, or be unverified or broken.
    Unplaced,
}

/// Where each old destination lies once a draft is carried out.
pub struct Mapping<'a> {
    pub before: KbInput<'a>,
    pub after: KbInput<'a>,
    pub positions: Positions<'a>,
    draft_renames: &'a Renames,
    /// For each page that loses text or is removed, the page that its links then go to.
    heirs: BTreeMap<String, String>,
    given_titles: BTreeSet<String>,
}

fn outlook(kb: &KbInput, page: PageId, number: usize) -> Outlook {
    kb.graph
        .failed_link(kb.index, page, number)
        .map_or(Outlook::Works, |failed| failed.verdict.outlook())
}

pub fn outline<'a>(kb: &KbInput<'a>, file: &str) -> Option<&'a Outline> {
    Some(kb.index[kb.index.page_at(file)?].outline())
}

pub fn spot_in(kb: &KbInput, file: &str, reference: &Reference) -> Spot {
    let Some(fragment) = reference.fragment().filter(|it| !it.is_empty()) else {
        return Spot::Top;
    };
    let (Some(outline), site) = (outline(kb, file), kb.resolver.sites.of(file)) else {
        return Spot::Unplaced;
    };
    let by_title = || {
        site.ids_of_title(&fragment)
            .iter()
            .find_map(|id| outline.find(id, site))
            .filter(|_| reference.is_wikilink())
    };
    outline
        .find(&fragment, site)
        .or_else(by_title)
        .map_or(Spot::Unplaced, Spot::Anchor)
}

pub fn endpoint(kb: &KbInput, reference: &Reference) -> Option<Endpoint> {
    let file = reference.target(&kb.resolver)?;
    Some(Endpoint {
        spot: spot_in(kb, &file, reference),
        file,
    })
}

impl<'a> Mapping<'a> {
    /// `trial` must be up to date with the draft.
    pub fn of(draft: &Draft<'a>, trial: &'a Analysis) -> Self {
        Self {
            before: draft.before.view(),
            after: trial.view(),
            positions: draft.texts.positions(draft.renames),
            draft_renames: draft.renames,
            heirs: draft.heirs.clone(),
            given_titles: draft.given_titles.clone(),
        }
    }

    pub fn may_shift_anchors(&self, file: &str) -> bool {
        self.heirs.contains_key(file) && self.takes_text_along(file)
    }

    fn takes_text_along(&self, file: &str) -> bool {
        self.positions.arrival_of(file).is_some()
    }

    /// Where a reference that led to `old` must lead.
    pub fn mapped(&self, old: &Endpoint, reference: &Reference) -> Endpoint {
        let file = self.draft_renames.after(&old.file);
        let Some(heir) = self.heirs.get(&old.file) else {
            return self.heading_after(old).unwrap_or(Endpoint {
                file,
                spot: old.spot,
            });
        };
        let is_gone = self.after.index.page_at(&file).is_none();
        let in_heir = |spot| Endpoint {
            file: heir.clone(),
            spot,
        };
        let has_it = |file: &str| spot_in(&self.after, file, reference);
        match old.spot {
            Spot::Anchor(Anchor::Heading(_)) if let Some(same) = self.heading_after(old) => {
                // Some sites give a page's title no id.
                if same.file == *heir && self.is_title(&same, &old.file) {
                    in_heir(Spot::Top)
                } else {
                    same
                }
            }
            Spot::Top | Spot::Unplaced if !is_gone => Endpoint {
                file,
                spot: old.spot,
            },
            Spot::Anchor(Anchor::Element) if has_it(&file) == old.spot => Endpoint {
                file,
                spot: old.spot,
            },
            Spot::Top => in_heir(
                self.title_in(heir, &old.file)
                    .filter(|title| reference.may_have_fragment() && self.has_one_id(heir, *title))
                    .unwrap_or(Spot::Top),
            ),
            // The heading became the title of a new page, or its page is removed for another that may have its namesake.
            Spot::Anchor(_) if has_it(heir) == Spot::Unplaced => in_heir(Spot::Top),
            Spot::Anchor(Anchor::Heading(_)) if !is_gone => in_heir(Spot::Top),
            // Nor does the text that the page included or generated go with a removal.
            Spot::Unplaced
                if has_it(heir) == Spot::Unplaced && !self.takes_text_along(&old.file) =>
            {
                in_heir(Spot::Top)
            }
            Spot::Anchor(_) | Spot::Unplaced => in_heir(has_it(heir)),
        }
    }

    /// A heading whose text goes to another page, and is none there. What held it was cut in two.
    fn lost_heading(&self) -> Option<(&str, &'a str)> {
        self.heirs.keys().find_map(|file| {
            let is_lost = |section: &Section| {
                self.positions
                    .after(file, section.title_span.start)
                    .iter()
                    .any(|position| {
                        let later = outline(&self.after, &position.file)
                            .and_then(|it| Some(it.section(it.section_at(position.at)?)));
                        later.is_none_or(|it| it.title_span.start != position.at)
                    })
            };
            Some((
                file.as_str(),
                outline(&self.before, file)?.sections().find(is_lost)?.title,
            ))
        })
    }

    /// Whether a heading that came from `source` opens its new page.
    fn is_title(&self, endpoint: &Endpoint, source: &str) -> bool {
        let opens_page = |first: Section| {
            let arrival = self.positions.arrival_of(source).unwrap_or_default();
            first.level == 1 && first.span.start <= arrival + "# ".len()
        };
        endpoint.spot == Spot::Anchor(Anchor::Heading(0))
            && outline(&self.after, &endpoint.file).is_some_and(|it| opens_page(it.section(0)))
    }

    /// Where releases of a generator give a heading different ids, none of them must work.
    fn has_one_id(&self, file: &str, spot: Spot) -> bool {
        let Spot::Anchor(Anchor::Heading(section)) = spot else {
            return true;
        };
        outline(&self.after, file).is_some_and(|it| it.ids_of(section).count() == 1)
    }

    fn heading_after(&self, old: &Endpoint) -> Option<Endpoint> {
        let Spot::Anchor(Anchor::Heading(number)) = old.spot else {
            return None;
        };
        let title = outline(&self.before, &old.file)?.section(number).title_span;
        let Position { file, at, .. } = self.positions.after(&old.file, title.start).pop()?;
        let section = outline(&self.after, &file)?.section_at(at)?;
        Some(Endpoint {
            file,
            spot: Spot::Anchor(Anchor::Heading(section)),
        })
    }

    /// The heading under which a whole page was appended to its heir.
    fn title_in(&self, heir: &str, page: &str) -> Option<Spot> {
        let start = self.positions.arrival_of(page)?;
        if !self.given_titles.contains(page) {
            return Some(
                self.heading_after(&Endpoint {
                    file: page.to_owned(),
                    spot: Spot::Anchor(Anchor::Heading(0)),
                })?
                .spot,
            );
        }
        Some(Spot::Anchor(Anchor::Heading(
            outline(&self.after, heir)?.section_at(start.checked_sub(1)?)?,
        )))
    }

    /// The references of a page that no longer lead where they must.
    fn strays(&self, page: PageId) -> Vec<(Reference, Stray)> {
        let record = &self.before.index[page];
        let mut strays = Vec::new();
        // The candidates of a `srcset` may start at one place.
        let mut namesakes = 0;
        for (number, link) in record.links().enumerate() {
            let shares_place = number > 0 && record.link(number - 1).span.start == link.span.start;
            namesakes = if shares_place { namesakes + 1 } else { 0 };
            let reference = Reference::of_link(&record.path, &link);
            let was = outlook(&self.before, page, number);
            for position in self.positions.after(&record.path, link.span.start) {
                let holder = self.after.index.page_at(&position.file);
                let later = holder.and_then(|holder| {
                    Some((
                        holder,
                        self.after.index[holder].link_at(position.at, namesakes)?,
                    ))
                });
                if let Some(stray) = self.stray(&reference, was, later) {
                    strays.push((reference.clone(), stray));
                }
            }
        }
        strays
    }

    /// `was` is the reference's outlook, and `later` its page and number afterwards.
    fn stray(
        &self,
        reference: &Reference,
        was: Outlook,
        later: Option<(PageId, usize)>,
    ) -> Option<Stray> {
        let now = later.map(|(holder, number)| outlook(&self.after, holder, number));
        let later = later.map(|(holder, number)| self.after.index[holder].reference(number));
        let Some(old) = endpoint(&self.before, reference) else {
            if now > Some(was) {
                return Some(Stray::Unsure);
            }
            // It led to something that the site generates, and now finds a file.
            let is_captured = was != Outlook::Broken
                && later.is_some_and(|it| {
                    it.text == reference.text && it.target(&self.after.resolver).is_some()
                });
            return is_captured.then_some(Stray::Ambiguous);
        };
        let was_exact = reference.is_exact(&self.before.resolver);
        let was_known =
            was == Outlook::Works || was == Outlook::MayWork && old.spot != Spot::Unplaced;
        let failure = Some(if was_known && was_exact {
            Stray::Broken
        } else {
            Stray::Unsure
        });
        let Some(later) = later else {
            return failure;
        };
        let wanted = self.mapped(&old, reference);
        if !self.reaches(&later, &wanted)
            || now > Some(was.max(Outlook::MayWork))
            || was_exact && !later.is_exact(&self.after.resolver)
        {
            return failure;
        }
        if later.is_wikilink() {
            return None;
        }
        let is_in_doubt = if later.text == reference.text {
            // Nothing shows how the site reads it from its new place.
            !was_exact
                && path::parent(&later.file) != path::parent(&reference.file)
                && !later.text.starts_with(['/', '#'])
        } else {
            // A guess at its target may have been wrong.
            was == Outlook::MayWork && !was_exact
                || later.target(&self.after.resolver).as_ref() != Some(&wanted.file)
        };
        let may_differ = is_in_doubt
            || self.may_be_renumbered(&old, &wanted)
            || self.loses_a_reading(reference, &later);
        may_differ.then_some(Stray::Ambiguous)
    }

    /// Whether a reference that may have meant one of several files no longer leads to each.
    fn loses_a_reading(&self, reference: &Reference, later: &Reference) -> bool {
        let files = reference.files(&self.before.resolver);
        if files.len() < 2 {
            return false;
        }
        let now = later.files(&self.after.resolver);
        files.iter().any(|file| {
            let heir = self.heirs.get(file);
            !now.contains(&self.draft_renames.after(file))
                && heir.is_none_or(|it| !now.contains(it))
        })
    }

    /// Whether a heading's ids change, where releases of the generator differ on them.
    fn may_be_renumbered(&self, old: &Endpoint, new: &Endpoint) -> bool {
        let ids = |kb: &KbInput<'a>, at: &Endpoint| {
            let Spot::Anchor(Anchor::Heading(section)) = at.spot else {
                return None;
            };
            let outline = outline(kb, &at.file)?;
            let ids: Vec<&str> = outline.ids_of(section).collect();
            let is_other = |owner| matches!(owner, Anchor::Heading(other) if other != section);
            let is_unsure = ids.len() > 1 || ids.iter().any(|id| outline.owners(id).any(is_other));
            Some((ids, is_unsure))
        };
        match (ids(&self.before, old), ids(&self.after, new)) {
            (Some((old, was_unsure)), Some((new, is_unsure))) => {
                old != new && (was_unsure || is_unsure)
            }
            _ => false,
        }
    }

    fn reaches(&self, reference: &Reference, wanted: &Endpoint) -> bool {
        reference.files(&self.after.resolver).contains(&wanted.file)
            && (wanted.spot == Spot::Unplaced
                || spot_in(&self.after, &wanted.file, reference) == wanted.spot)
    }
}

/// Fails unless every reference leads where it must, or is listed as left to the user. One whose target
/// was never known, and that has become less likely to work, is added to that list.
pub fn verify(draft: &mut Draft, trial: &Analysis) -> Result<()> {
    let mapping = Mapping::of(draft, trial);
    if let Some((file, title)) = mapping.lost_heading() {
        let cause = format!(
            "nothing was changed, since {} would no longer be a heading",
            quoted(title)
        );
        return Err(Error::at(draft.before.root().local(file), cause));
    }
    let pages: Vec<PageId> = mapping.before.index.members().map(|(id, _)| id).collect();
    let strays: Vec<(Reference, Stray)> = pages
        .par_iter()
        .flat_map_iter(|&page| mapping.strays(page))
        .collect();
    // A working link that cannot be spelt at all is a reason to choose another name.
    let listed = draft.unwritten.iter().filter(|it| {
        it.reason != Obstacle::NoSpelling || it.reference.kind == ReferenceKind::Navigation
    });
    let listed: FxHashSet<(String, usize)> = listed
        .map(|it| (it.reference.file.clone(), it.reference.span.start))
        .collect();
    for (reference, stray) in strays
        .iter()
        .filter(|(it, _)| !listed.contains(&(it.file.clone(), it.span.start)))
    {
        let place = draft.before.root().local(&reference.file);
        let link = quoted(&reference.text);
        match stray {
            Stray::Broken => {
                return Err(Error::new(format!(
                    "nothing was changed, since the link {link} in {place} would no longer reach its target"
                )));
            }
            Stray::Unsure => draft.leave(reference, Obstacle::NowUnlikely),
            Stray::Ambiguous => draft.notes.push(format!(
                "the link {link} in {place} has its likeliest spelling, but the generator's release or settings may send it elsewhere"
            )),
        }
    }
    Ok(())
}
