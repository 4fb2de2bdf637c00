//! How the KB's own links show that they are read.
//!
//! Links are grouped by `Form`. Where links of one form miss, and the site leaves room for another
//! reader, a few general `readings` are tried on them. What those explain decides the form's
//! `Convention`. A site whose generator is known, with nothing in doubt, keeps its model.

pub mod counts;
mod form;
mod readings;
mod slips;

use std::collections::BTreeMap;

pub use form::{Form, Start};
pub use readings::{Catalogue, Reading};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use self::form::Ending;
use super::{Index, LinkGraph, PageId, Resolver, StoredLink};
use crate::page::LinkKind;
use crate::site::{SiteId, decoded};
use crate::text::path;

/// This many destinations are enough to go by.
pub const ENOUGH: usize = 20;

/// What a KB's links show of how its sites read them.
#[derive(Debug, Default, PartialEq, Eq, Clone, Serialize, Deserialize)]
pub struct Conventions(BTreeMap<Form, Convention>);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Convention {
    pub readings: Vec<Reading>,
    pub standing: Standing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Standing {
    /// The readings explain nearly all of the form, so what they find is found.
    Settled,
    /// They explain some, and no link of the form is certain either way.
    Likely,
    /// Nothing that we know reads the form.
    Foreign,
}

/// The distinct destinations of one form.
#[derive(Default)]
struct Evidence<'a> {
    found: FxHashSet<(&'a str, &'a str)>,
    /// Each with one page that has it.
    missed: BTreeMap<(&'a str, &'a str), PageId>,
}

impl Conventions {
    pub fn of(&self, form: &Form) -> Option<&Convention> {
        self.0.get(form)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Form, &Convention)> {
        self.0.iter()
    }

    /// Goes by what the generators alone make of each link, whatever was learnt before.
    pub fn learn(resolver: &Resolver, graph: &LinkGraph) -> Self {
        let index = resolver.index;
        let has_room = |form: &Form| {
            form.start == Start::Name
                || form.site == resolver.sites.fallback()
                || resolver.sites[form.site].has_doubts(resolver.files)
        };
        let mut evidence = BTreeMap::<Form, Evidence>::new();
        for (page, number) in graph.misses() {
            let link = index[page].link(number);
            if let Some(form) = Form::of(resolver, page, &link).filter(has_room) {
                let destination = form.destination(&index[page].path, &link);
                evidence
                    .entry(form)
                    .or_default()
                    .missed
                    .entry(destination)
                    .or_insert(page);
            }
        }
        add_found(resolver, graph, &mut evidence);
        // Counting wikilinks takes a pass over all links, so that comes last.
        let is_vault = |form: &Form, own: &Evidence| {
            form.start == Start::Relative
                && own.best_readings(resolver, form, true).1 > 0
                && has_wikilinks(resolver, graph, form.site)
        };
        // A site reads all its rooted links alike, so a small section goes by the rest.
        let mut families = BTreeMap::<Form, Evidence>::new();
        for (family, own) in evidence
            .iter()
            .filter_map(|(form, own)| Some((form.family()?, own)))
        {
            let all = families.entry(family).or_default();
            all.found.extend(&own.found);
            all.missed.extend(&own.missed);
        }
        let is_settled = |it: &Convention| it.standing == Standing::Settled;
        let of_families: BTreeMap<&Form, Convention> = families
            .iter()
            .filter_map(|(family, all)| Some((family, all.judge(resolver, family, false)?)))
            .collect();
        let judged = evidence.iter().filter_map(|(form, own)| {
            let convention = own.judge(resolver, form, is_vault(form, own));
            let of_family = form.family().and_then(|family| of_families.get(&family));
            let settled = of_family
                .filter(|it| is_settled(it) && own.is_mostly_explained(index, &it.readings));
            // Rooted routes that miss in numbers are for some site, and so are the few routes beside them.
            let routes = Form {
                start: Start::Rooted(String::new()),
                ..form.clone()
            };
            let unsettled = routes
                .family()
                .and_then(|it| of_families.get(&it))
                .filter(|it| {
                    !is_settled(it)
                        && form.site == resolver.sites.fallback()
                        && form.ending == Ending::Route
                        && form.start != Start::Name
                });
            Some((
                form.clone(),
                convention
                    .clone()
                    .filter(is_settled)
                    .or(settled.cloned())
                    .or(convention)
                    .or(unsettled.cloned())?,
            ))
        });
        let conventions = Self(judged.collect());
        for (form, Convention { readings, standing }) in conventions.iter() {
            log::debug!("learnt: {form} are {standing:?}, and read as {readings:?}");
        }
        conventions
    }
}

/// The links of a site that its generator's model finds.
fn found_links<'a>(
    resolver: &Resolver<'a>,
    graph: &'a LinkGraph,
    site: SiteId,
) -> impl Iterator<Item = (PageId, StoredLink<'a>)> {
    let pages = resolver
        .index
        .members()
        .filter(move |(_, record)| record.site == site);
    pages.flat_map(move |(page, record)| {
        let links = record.links().enumerate();
        links
            .filter(move |(number, _)| !graph.is_miss(page, *number))
            .map(move |(_, link)| (page, link))
    })
}

fn has_wikilinks(resolver: &Resolver, graph: &LinkGraph, site: SiteId) -> bool {
    const FEWEST: usize = 3;
    let mut names = FxHashSet::default();
    found_links(resolver, graph, site)
        .filter(|(page, link)| {
            link.kind == LinkKind::Wiki && Form::of(resolver, *page, link).is_some()
        })
        .any(|(_, link)| names.insert(link.target) && names.len() == FEWEST)
}

/// Adds what each form finds. Wikilinks are judged by their misses alone.
fn add_found<'a>(
    resolver: &Resolver<'a>,
    graph: &'a LinkGraph,
    evidence: &mut BTreeMap<Form, Evidence<'a>>,
) {
    let is_counted = |form: &&Form| form.start != Start::Name;
    let sites: FxHashSet<SiteId> = evidence
        .keys()
        .filter(is_counted)
        .map(|form| form.site)
        .collect();
    for site in sites {
        let forms = evidence
            .iter()
            .filter(|(form, _)| is_counted(form) && form.site == site);
        let mut open = forms.clone().count();
        // With more than ten found for each miss, no further one changes what is learnt.
        let plenty = 10 * forms.map(|(_, own)| own.missed.len()).sum::<usize>() + 1;
        for (page, link) in found_links(resolver, graph, site) {
            if let Some(form) = Form::of(resolver, page, &link).filter(|form| is_counted(&form))
                && let Some(own) = evidence
                    .get_mut(&form)
                    .filter(|own| own.found.len() < plenty)
            {
                own.found
                    .insert(form.destination(&resolver.index[page].path, &link));
                open -= usize::from(own.found.len() == plenty);
                if open == 0 {
                    break;
                }
            }
        }
    }
}

impl Evidence<'_> {
    fn is_mostly_explained(&self, index: &Index, readings: &[Reading]) -> bool {
        let is_explained = |((_, path), page): &(&(&str, &str), &PageId)| {
            readings.iter().any(|reading| {
                !reading
                    .files(index, &index[**page].path, &decoded(path))
                    .is_empty()
            })
        };
        self.missed.iter().filter(is_explained).count() * 4 >= self.missed.len() * 3
    }
    fn judge(&self, resolver: &Resolver, form: &Form, is_vault: bool) -> Option<Convention> {
        const FEWEST_EXPLAINED: usize = 3;
        let is_unclaimed = form.site == resolver.sites.fallback();
        let (readings, explained) = self.best_readings(resolver, form, is_vault);
        let (found, missed) = (self.found.len(), self.missed.len());
        let all = found + missed;
        let is_note_by_name =
            is_vault && is_unclaimed && form.start == Start::Relative && explained > 0;
        let standing = if form.start == Start::Name {
            // A wikilink may name a page that is yet to be written, so many may miss.
            (explained >= FEWEST_EXPLAINED && explained * 5 >= missed)
                .then_some(Standing::Settled)?
        } else if explained >= FEWEST_EXPLAINED
            && all >= ENOUGH
            && (found + explained) * 10 >= all * 9
            && explained * 10 >= all
        {
            Standing::Settled
        } else if explained >= FEWEST_EXPLAINED && explained * 4 >= found
            || is_note_by_name && explained * 2 >= missed
        {
            Standing::Likely
        } else if is_unclaimed {
            (missed >= ENOUGH / 2 && missed * 10 >= all * 9 && !form.is_plain_path())
                .then_some(Standing::Foreign)?
        } else {
            let fewest = if form.is_plain_path() {
                ENOUGH
            } else {
                ENOUGH / 4
            };
            (missed >= fewest && missed * 10 >= all).then_some(Standing::Foreign)?
        };
        Some(Convention {
            readings: if standing == Standing::Foreign {
                Vec::new()
            } else {
                readings
            },
            standing,
        })
    }

    /// The few readings that between them explain the most, and how many of the misses that is.
    fn best_readings(
        &self,
        resolver: &Resolver,
        form: &Form,
        is_vault: bool,
    ) -> (Vec<Reading>, usize) {
        const MOST_READINGS: usize = 3;
        const SAMPLE: usize = 200;
        let index = resolver.index;
        let catalogue = index.catalogue();
        let mut open: Vec<(&str, String)> = self
            .missed
            .iter()
            .map(|((_, path), page)| (index[*page].path.as_str(), decoded(path).into_owned()))
            .collect();
        let mut candidates = Reading::general(form, is_vault);
        for (_, written) in open
            .iter()
            .step_by(open.len().div_ceil(SAMPLE).max(1))
            .filter(|_| matches!(form.start, Start::Rooted(_)))
        {
            for reading in catalogue.folders_that_hold(index, written) {
                if !candidates.contains(&reading) && candidates.len() < SAMPLE / 4 {
                    candidates.push(reading);
                }
            }
        }
        let mut readings = Vec::new();
        let mut explained = 0;
        while readings.len() < MOST_READINGS && !open.is_empty() {
            let explains = |reading: &Reading, (from, written): &(&str, String)| {
                !reading.files(index, from, written).is_empty()
            };
            let sample = || open.iter().step_by(open.len().div_ceil(SAMPLE));
            // Of equals, the earlier and stricter one.
            let Some(best) = candidates
                .iter()
                .rev()
                .max_by_key(|reading| sample().filter(|miss| explains(reading, miss)).count())
            else {
                break;
            };
            let count = open.iter().filter(|miss| explains(best, miss)).count();
            // One more reading must earn its place, or it would explain slips away.
            if count == 0 || !readings.is_empty() && (count < 3 || count * 20 < explained) {
                break;
            }
            open.retain(|miss| !explains(best, miss));
            explained += count;
            readings.push(best.clone());
        }
        (readings, explained)
    }
}

impl Form {
    /// A relative path to a page's file, which every reader takes alike.
    fn is_plain_path(&self) -> bool {
        self.start == Start::Relative && self.ending == Ending::Page
    }

    /// What makes two links of this form the same: a relative one counts once for each folder.
    pub fn destination<'a>(&self, page: &'a str, link: &StoredLink<'a>) -> (&'a str, &'a str) {
        (
            if self.start == Start::Relative {
                path::parent(page)
            } else {
                ""
            },
            link.destination().path,
        )
    }
}
