//! Counts the links of each group for a snapshot. A change is then held to the groups as they were before
//! it, so that it can neither hide behind a doubt that no link needed, nor make a convention of its own slips.
//!
//! A link's path belongs to its form, to that form's family, and to the folder that it leads into. Its
//! fragment belongs to its site, to its target's page, and to each doubt about that page's anchors.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{ENOUGH, Form, Standing, Start, slips};
use crate::compare::line_hash;
use crate::index::{
    FailedLink, GroupCounts, LinkGraph, LinkState, PageId, PageRecord, PageSnapshot, Resolver,
    Snapshot, StoredLink, Verdict,
};
use crate::page::LinkKind;
use crate::site::{CauseKind, Doubt, decoded, skeleton};
use crate::text::{fingerprint, path};

/// So many are enough within one folder or page, if none of them is an exception.
const ENOUGH_NEIGHBOURS: usize = 5;

/// Of one page. Those past it are never vouched for.
const MOST_DOUBTS: usize = 16;

impl GroupCounts {
    /// Whether so many were found, and so few needed a doubt, that a new miss is no exception.
    fn are_found(&self) -> bool {
        self.found >= ENOUGH && self.unsure.len() * 20 <= self.found
    }

    /// The same, for those that at least have the name of something in the KB.
    fn are_named(&self) -> bool {
        let named = self.found + self.resembling;
        named >= ENOUGH / 2 && self.unnamed.len() * 20 <= named
    }

    fn are_all_named(&self) -> bool {
        self.found + self.resembling >= ENOUGH_NEIGHBOURS && self.unnamed.is_empty()
    }
}

/// One link of a KB, with what it comes to.
struct Counted<'a> {
    resolver: &'a Resolver<'a>,
    page: PageId,
    link: StoredLink<'a>,
    /// `None` if it was found.
    verdict: Option<&'a Verdict>,
    /// The generator alone did not find its path.
    is_miss: bool,
    /// The file that it leads to, or most likely does.
    target: Option<&'a str>,
}

impl<'a> Counted<'a> {
    fn new(resolver: &'a Resolver, graph: &'a LinkGraph, page: PageId, number: usize) -> Self {
        let index = resolver.index;
        let target = graph.listed_target(page, number);
        Self {
            resolver,
            page,
            link: index[page].link(number),
            verdict: graph.failed_link(index, page, number).map(|it| it.verdict),
            is_miss: graph.is_miss(page, number),
            target: target.map(|file| index.files.all()[file.position()].as_str()),
        }
    }

    /// `None` unless it is unverified, and other links could tell whether it works.
    fn doubt(&self) -> Option<CauseKind> {
        let Some(Verdict::Unknown(cause)) = self.verdict else {
            return None;
        };
        let is_likely = self.is_miss && self.target.is_some();
        (cause.kind != CauseKind::Supplied || is_likely).then_some(cause.kind)
    }

    fn site_folder(&self) -> &str {
        &self.resolver.site_of(self.page).folder
    }

    fn path_hash(&self) -> u32 {
        line_hash(self.link.destination().path.as_bytes())
    }

    fn target_hash(&self) -> u32 {
        self.target.map_or(0, |file| line_hash(file.as_bytes()))
    }

    /// `None` at the top of a site, where routes of every kind meet.
    fn folder_group(&self, form: &Form) -> Option<u64> {
        let written = path::parent(self.link.destination().path.trim_end_matches('/'));
        let folder = match form.start {
            Start::Relative => {
                path::join(path::parent(&self.resolver.index[self.page].path), written)?
            }
            _ => written.to_owned(),
        };
        (!folder.is_empty()).then(|| form.fingerprint(self.resolver) ^ fingerprint(&folder))
    }

    fn page_group(&self) -> u64 {
        fingerprint(self.target.unwrap_or(&self.resolver.index[self.page].path))
    }

    /// What adds anchors to one page says nothing of the others.
    fn site_group(&self) -> Option<u64> {
        let group = || fingerprint(&format!("{} fragments", self.site_folder()));
        (self.doubt() != Some(CauseKind::Content)).then(group)
    }

    /// The doubts about the anchors of its target, and of all that is spliced into that.
    fn target_doubts(&self) -> Vec<(&'a str, &'a Doubt)> {
        let index = self.resolver.index;
        let page = self.target.and_then(|file| index.page_at(file));
        let parts = page
            .into_iter()
            .flat_map(|page| index.includes.with_parts(page).pages);
        let own = |part: &'a PageRecord| {
            part.doubts()
                .iter()
                .map(|doubt| (part.path.as_str(), doubt))
        };
        parts.flat_map(|part| own(&index[part])).collect()
    }

    /// The fragments into all pages that have one component, shortcode or other doubt.
    fn doubt_group(&self, doubt: &Doubt) -> u64 {
        FxBuildHasher.hash_one((self.site_folder(), doubt))
    }

    /// Whether its last step has the letters and digits of a file, a folder or a page's name.
    fn path_is_named(&self) -> bool {
        let index = self.resolver.index;
        let written = decoded(self.link.destination().path);
        let last = path::file_name(written.trim_end_matches('/'));
        let steps = index.catalogue().steps(index);
        self.target.is_some()
            || [last, path::without_extension(last)]
                .iter()
                .any(|name| steps.contains_key(&skeleton(name)))
    }

    /// Whether a redirect has its last step, or a page in a format that we do not read has that name.
    fn may_be_served_otherwise(&self) -> bool {
        let written = decoded(self.link.destination().path).to_lowercase();
        let written = written.trim_end_matches('/').trim_end_matches(".html");
        let name = path::file_name(written);
        let files = self.resolver.files;
        let lookup = self.resolver.lookup(self.resolver.index[self.page].site);
        let is_namesake = |position: usize| {
            let file = &files.under("")[position];
            !path::is_page(file)
                && path::without_extension(file).ends_with(written.trim_start_matches('.'))
        };
        self.resolver.site_of(self.page).may_redirect(name, files)
            || lookup.named_like(&format!("{written}.")).any(is_namesake)
    }

    /// Whether its fragment has the letters and digits of an id in its target.
    fn fragment_is_named(&self) -> bool {
        let index = self.resolver.index;
        let page = self.target.and_then(|file| index.page_at(file));
        let fragment = decoded(self.link.destination().fragment);
        page.is_none_or(|page| index[page].outline().has_id_like(&fragment))
    }

    /// Whether its target has the fragment's words outside any link. A label in an unknown syntax, or a
    /// component's attribute, may make an id of them.
    fn fragment_is_in_source(&self) -> bool {
        let written = self.link.destination().fragment;
        let source = self.target.and_then(|file| self.resolver.files.read(file));
        let source = source
            .unwrap_or_default()
            .replace(&format!("#{written}"), "");
        skeleton(&source).contains(&skeleton(&decoded(written)))
    }
}

/// The distinct destinations of one group.
#[derive(Default)]
struct Seen<'a> {
    found: FxHashSet<(&'a str, &'a str)>,
    resembling: FxHashSet<(&'a str, &'a str)>,
    unsure: BTreeSet<u32>,
    unnamed: BTreeSet<u32>,
}

impl<'a> Seen<'a> {
    fn add_unsure(&mut self, destination: (&'a str, &'a str), hash: u32, is_named: bool) {
        self.unsure.insert(hash);
        if is_named {
            self.resembling.insert(destination);
        } else {
            self.unnamed.insert(hash);
        }
    }

    fn counts(self) -> GroupCounts {
        GroupCounts {
            found: self.found.len(),
            resembling: self.resembling.len(),
            unsure: self.unsure,
            unnamed: self.unnamed,
            is_left_to_others: false,
        }
    }
}

#[derive(Default)]
struct Groups<'a> {
    forms: FxHashMap<Form, Seen<'a>>,
    others: FxHashMap<u64, Seen<'a>>,
}

impl<'a> Groups<'a> {
    fn add_path(&mut self, own: &Counted<'a>) {
        let is_unsure = own.is_miss && own.doubt().is_some();
        let Some(form) = Form::of(own.resolver, own.page, &own.link) else {
            return;
        };
        if own.verdict.is_some() && !is_unsure {
            return;
        }
        let destination = form.destination(&own.resolver.index[own.page].path, &own.link);
        let is_named = is_unsure && own.path_is_named();
        let add = |seen: &mut Seen<'a>| {
            if is_unsure {
                seen.add_unsure(destination, own.path_hash(), is_named);
            } else {
                seen.found.insert(destination);
            }
        };
        if let Some(folder) = own.folder_group(&form) {
            add(self.others.entry(folder).or_default());
        }
        for form in form.family().into_iter().chain([form]) {
            add(self.forms.entry(form).or_default());
        }
    }

    fn add_fragment(&mut self, own: &Counted<'a>) {
        let fragment = own.link.destination().fragment;
        let is_unverified =
            matches!(own.verdict, Some(Verdict::Unknown(_))) && own.target.is_some();
        if fragment.is_empty() || own.verdict.is_some() && !is_unverified {
            return;
        }
        let is_named = is_unverified && own.fragment_is_named();
        let doubts = own.target_doubts();
        let of_doubts = doubts
            .iter()
            .take(MOST_DOUBTS)
            .map(|(_, doubt)| own.doubt_group(doubt));
        for group in of_doubts.chain(own.site_group()).chain([own.page_group()]) {
            let seen = self.others.entry(group).or_default();
            if own.verdict.is_none() {
                seen.found.insert(("", fragment));
            } else if own.doubt().is_some() {
                seen.add_unsure(("", fragment), own.target_hash(), is_named);
            } else if is_named {
                seen.resembling.insert(("", fragment));
            }
        }
    }
}

pub fn count_groups(resolver: &Resolver, graph: &LinkGraph) -> BTreeMap<u64, GroupCounts> {
    let index = resolver.index;
    let mut groups = Groups::default();
    for (page, record) in index.members() {
        for number in 0..record.links().len() {
            let own = Counted::new(resolver, graph, page, number);
            if own.link.kind != LinkKind::Wiki {
                groups.add_path(&own);
                groups.add_fragment(&own);
            }
        }
    }
    let mut counts = BTreeMap::new();
    for (form, seen) in groups.forms {
        let convention = index.conventions.of(&form);
        let own = GroupCounts {
            is_left_to_others: convention.is_some_and(|it| it.standing != Standing::Settled),
            ..seen.counts()
        };
        counts.insert(form.fingerprint(resolver), own);
    }
    let others = groups
        .others
        .into_iter()
        .map(|(group, seen)| (group, seen.counts()));
    counts.extend(others.filter(|(_, it)| it.found + it.resembling >= ENOUGH_NEIGHBOURS));
    counts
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
    let was_unsure = |state| matches!(state, LinkState::Failed | LinkState::Likely(_));
    if !matches!(failed.verdict, Verdict::Unknown(_))
        || !failed.certain
        || earlier.is_some_and(|page| page.states_of(&failed.link).any(was_unsure))
    {
        return None;
    }
    let mut unreadable = resolver
        .site_of(failed.page)
        .unreadable_files(resolver.files);
    if unreadable.next().is_some() {
        return None;
    }
    if let Some(lack) = slips::lack(resolver, graph, failed) {
        return Some(lack);
    }
    let own = Counted::new(resolver, graph, failed.page, failed.number);
    let doubt = own.doubt()?;
    if own.is_miss && own.target.is_none() {
        (lacks_target(&own, doubt, before) && !own.may_be_served_otherwise())
            .then_some(Lack::Target)
    } else {
        lacks_anchor(&own, doubt, before).then_some(Lack::Anchor)
    }
}

fn lacks_anchor(own: &Counted, doubt: CauseKind, before: &Snapshot) -> bool {
    if own.link.destination().fragment.is_empty() {
        return false;
    }
    let counts_of = |group: Option<u64>| before.groups.get(&group?);
    let (of_page, of_site) = (
        counts_of(Some(own.page_group())),
        counts_of(own.site_group()),
    );
    let mut both = of_page.iter().chain(&of_site);
    // What adds anchors does so on some pages, and the earlier links show on which.
    let target = own.target_hash();
    if !own.is_miss
        && both
            .clone()
            .any(|it| it.are_found() && !it.unsure.contains(&target))
    {
        return true;
    }
    let is_unneeded = |(file, it): &(&str, &Doubt)| {
        let fragment = decoded(own.link.destination().fragment);
        let site = own.resolver.sites.of(file);
        !site.doubts(file, it, &fragment, own.resolver.files)
            || counts_of(Some(own.doubt_group(it))).is_some_and(GroupCounts::are_all_named)
    };
    let are_named = both.any(|it| it.are_named() && !it.unnamed.contains(&target))
        || if doubt == CauseKind::Content {
            own.target_doubts().iter().all(is_unneeded)
        } else {
            of_page.is_some_and(GroupCounts::are_all_named)
        };
    are_named && !own.fragment_is_named() && !own.fragment_is_in_source()
}

fn lacks_target(own: &Counted, doubt: CauseKind, before: &Snapshot) -> bool {
    let Some(form) = Form::of(own.resolver, own.page, &own.link) else {
        return false;
    };
    let counts_of = |form: &Form| before.groups.get(&form.fingerprint(own.resolver));
    let Some(of_form) = counts_of(&form) else {
        // A KB that is being written has no earlier links to go by.
        return doubt == CauseKind::Convention && before.pages.len() >= ENOUGH;
    };
    if doubt == CauseKind::Convention && !of_form.is_left_to_others {
        return true;
    } else if of_form.unsure.contains(&own.path_hash()) {
        return false;
    }
    // Routes of every kind meet at the top of a site, so the sections below say nothing of them.
    let is_at_top = form.start == Start::Rooted(String::new());
    let of_family = form
        .family()
        .filter(|_| !is_at_top)
        .and_then(|it| counts_of(&it));
    let of_folder = own
        .folder_group(&form)
        .and_then(|it| before.groups.get(&it));
    let is_like_its_family = of_form.found >= 3
        && of_form.unsure.is_empty()
        && of_family.is_some_and(GroupCounts::are_found);
    let are_named = of_form.are_named() && !is_at_top
        || of_form.unnamed.is_empty() && of_family.is_some_and(GroupCounts::are_named)
        || of_folder.is_some_and(GroupCounts::are_all_named);
    of_form.are_found() || is_like_its_family || are_named && !own.path_is_named()
}
