//! Counts each form's links for a snapshot. A change is then held to the forms as they were before it,
//! so that it can neither hide behind a doubt that no link needed, nor make a convention of its own slips.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Form, Standing, slips};
use crate::compare::line_hash;
use crate::index::{
    FailedLink, FormCounts, LinkGraph, LinkState, PageId, PageSnapshot, Resolver, Snapshot,
    StoredLink, Verdict,
};
use crate::page::LinkKind;
use crate::site::CauseKind;
use crate::text::fingerprint;

/// The forms that a link's fragment belongs to: those into its target's page, and those of its site.
fn fragment_forms(resolver: &Resolver, graph: &LinkGraph, page: PageId, link: usize) -> Vec<u64> {
    let record = &resolver.index[page];
    let target = graph
        .listed_targets(page)
        .find(|(number, _)| *number == link);
    let file = target.map_or(&record.path, |(_, file)| {
        &resolver.index.files.all()[file.position()]
    });
    let mut forms = vec![fingerprint(&format!("fragments into {file}"))];
    let verdict = graph
        .failed_link(resolver.index, page, link)
        .map(|failed| failed.verdict);
    if !matches!(verdict, Some(Verdict::Unknown(cause)) if cause.kind == CauseKind::Content) {
        forms.push(fingerprint(&format!(
            "{} fragments",
            resolver.sites[record.site].folder
        )));
    }
    forms
}

fn target_hash(resolver: &Resolver, graph: &LinkGraph, page: PageId, link: usize) -> u32 {
    let target = graph
        .listed_targets(page)
        .find(|(number, _)| *number == link);
    target.map_or(0, |(_, file)| {
        line_hash(resolver.index.files.all()[file.position()].as_bytes())
    })
}

fn hash_of(link: &StoredLink) -> u32 {
    line_hash(link.destination().path.as_bytes())
}

pub fn count_forms(resolver: &Resolver, graph: &LinkGraph) -> BTreeMap<u64, FormCounts> {
    #[derive(Default)]
    struct Seen<'a> {
        found: FxHashSet<(&'a str, &'a str)>,
        unsure: BTreeSet<u32>,
    }
    let index = resolver.index;
    let mut forms = FxHashMap::<Form, Seen>::default();
    let mut fragments = FxHashMap::<u64, Seen>::default();
    for (page, record) in index.members() {
        for (number, link) in record
            .links()
            .enumerate()
            .filter(|(_, link)| link.kind != LinkKind::Wiki)
        {
            let verdict = graph
                .failed_link(index, page, number)
                .map(|failed| failed.verdict);
            let is_unsure = matches!(verdict, Some(Verdict::Unknown(cause)) if cause.kind != CauseKind::Supplied);
            let is_of_path = graph.is_miss(page, number);
            let fragment = link.destination().fragment;
            if !fragment.is_empty() && verdict.is_none() || is_unsure && !is_of_path {
                for form in fragment_forms(resolver, graph, page, number) {
                    let seen = fragments.entry(form).or_default();
                    if is_unsure {
                        seen.unsure
                            .insert(target_hash(resolver, graph, page, number));
                    } else {
                        seen.found.insert(("", fragment));
                    }
                }
            }
            let Some(form) = Form::of(resolver, page, &link) else {
                continue;
            };
            for form in form.family().into_iter().chain([form]) {
                let destination = form.destination(&record.path, &link);
                let seen = forms.entry(form).or_default();
                if verdict.is_none() {
                    seen.found.insert(destination);
                } else if is_unsure && is_of_path {
                    seen.unsure.insert(hash_of(&link));
                }
            }
        }
    }
    let counts = |seen: Seen, is_left_to_others| FormCounts {
        found: seen.found.len(),
        unsure: seen.unsure,
        is_left_to_others,
    };
    let is_left = |form: &Form| {
        index
            .conventions
            .of(form)
            .is_some_and(|it| it.standing != Standing::Settled)
    };
    let by_form = forms
        .into_iter()
        .map(|(form, seen)| (form.fingerprint(resolver), counts(seen, is_left(&form))));
    by_form
        .chain(
            fragments
                .into_iter()
                .filter(|(_, seen)| seen.found.len() >= super::ENOUGH)
                .map(|(form, seen)| (form, counts(seen, false))),
        )
        .collect()
}

/// What a new, unverified link is certain to lack.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lack {
    Target,
    Anchor,
}

/// `None` if the doubt about a link stands. `earlier` is its page before the change.
pub fn lack(
    resolver: &Resolver,
    graph: &LinkGraph,
    before: &Snapshot,
    earlier: Option<&PageSnapshot>,
    failed: &FailedLink,
) -> Option<Lack> {
    let Verdict::Unknown(cause) = failed.verdict else {
        return None;
    };
    let was_unsure = |state| matches!(state, LinkState::Failed | LinkState::Likely(_));
    if !failed.certain || earlier.is_some_and(|page| page.states_of(&failed.link).any(was_unsure)) {
        return None;
    }
    let page: PageId = failed.page;
    let site = resolver.index[page].site;
    if resolver.sites[site]
        .unreadable_files(resolver.files)
        .next()
        .is_some()
    {
        return None;
    } else if let Some(lack) = slips::lack(resolver, graph, failed) {
        return Some(lack);
    } else if cause.kind == CauseKind::Supplied {
        return None;
    } else if !graph.is_miss(page, failed.number) {
        // What adds anchors does so on some pages, and the earlier links show on which.
        let target = target_hash(resolver, graph, page, failed.number);
        let forms = fragment_forms(resolver, graph, page, failed.number);
        let mut counts = forms.iter().filter_map(|form| before.forms.get(form));
        return counts
            .any(|it| it.is_trusted() && !it.unsure.contains(&target))
            .then_some(Lack::Anchor);
    }
    let form = Form::of(resolver, page, &failed.link)?;
    let counts_of = |form: &Form| before.forms.get(&form.fingerprint(resolver));
    let own = counts_of(&form);
    if cause.kind == CauseKind::Convention {
        // A KB that is being written has no earlier links to go by.
        let is_established = before.pages.len() >= super::ENOUGH;
        return (own.is_none_or(|it| !it.is_left_to_others) && (is_established || own.is_some()))
            .then_some(Lack::Target);
    }
    let own = own.filter(|it| !it.unsure.contains(&hash_of(&failed.link)))?;
    let is_like_its_family = own.found >= 3
        && own.unsure.is_empty()
        && form
            .family()
            .and_then(|it| counts_of(&it))
            .is_some_and(FormCounts::is_trusted);
    let has_likely_target = graph
        .listed_targets(page)
        .any(|(number, _)| number == failed.number);
    ((own.is_trusted() || is_like_its_family) && !has_likely_target).then_some(Lack::Target)
}
