//! What a change did, as a rule sees it: a `Snapshot` of the earlier state, set against the present.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::KbInput;
use super::input::Member;
use super::lost_targets::Losses;
use crate::compare::{Sketched, renames};
use crate::index::{PageId, PageSnapshot, Snapshot};
use crate::text::secret;

/// How the present differs from a snapshot.
pub struct Change<'a> {
    pub before: &'a Snapshot,
    /// New names, by old ones.
    pub renames: BTreeMap<String, String>,

    earlier: FxHashMap<PageId, &'a PageSnapshot>,
    pub(super) losses: Losses,
}

/// A page that was there before the change, under this name or another.
#[derive(Clone, Copy)]
pub(super) struct Versions<'a> {
    pub before: &'a PageSnapshot,
    pub now: Member<'a>,
}

impl<'a> Versions<'a> {
    /// In their old order.
    pub fn lost_headings(&self) -> Vec<&'a str> {
        let kept: FxHashSet<&str> = self
            .now
            .record
            .outline()
            .sections()
            .map(|it| it.title)
            .collect();
        self.before
            .headings
            .iter()
            .filter(|title| !kept.contains(title))
            .collect()
    }
    /// Its body differs at all.
    pub fn is_edited(&self) -> bool {
        self.before.body.hash != self.now.record.body.hash
    }

    /// Its body differs by more than a slip or a link.
    pub fn is_rewritten(&self) -> bool {
        self.is_edited()
            && self.now.record.is_readable
            && self.before.body.differs_in_substance(&self.now.record.body)
    }

    pub fn keeps_its_date(&self) -> bool {
        self.before.updated == self.now.facts.updated_day()
    }
}

impl<'a> Change<'a> {
    pub fn between(before: &'a Snapshot, now: &KbInput) -> Self {
        let mut gone: BTreeMap<&str, &PageSnapshot> = before
            .pages
            .iter()
            .map(|page| (before.name_of(page), page))
            .collect();
        let mut earlier = FxHashMap::default();
        let mut added = Vec::new();
        for (id, page) in now.index.members() {
            match gone.remove(secret::mask(&page.path).as_ref()) {
                Some(same) => drop(earlier.insert(id, same)),
                None => added.push(Sketched {
                    name: &page.path,
                    sketch: &page.body,
                }),
            }
        }
        let sketched: Vec<Sketched> = gone
            .iter()
            .map(|(name, page)| Sketched {
                name,
                sketch: &page.body,
            })
            .collect();
        let renames = renames(&sketched, &added);
        for (old, new) in &renames {
            earlier.extend(now.index.page_at(new).zip(gone.remove(old.as_str())));
        }
        let mut change = Self {
            before,
            renames,

            earlier,
            losses: Losses::default(),
        };
        change.losses = Losses::of(now, &change);
        change
    }

    /// A command that shows what the change took out of a file.
    pub(super) fn diff_command(&self, kb: &KbInput, file: &str) -> String {
        let commit = Some(self.before.commit.as_str())
            .filter(|it| !it.is_empty())
            .unwrap_or("HEAD");
        let path = if kb.root.is_empty() {
            file.to_owned()
        } else {
            format!(":/{file}")
        };
        format!(
            "git diff {commit} -- {}",
            shlex::try_quote(&path).unwrap_or_default()
        )
    }

    /// `None` for a page that the change added.
    pub fn earlier(&self, page: PageId) -> Option<&'a PageSnapshot> {
        self.earlier.get(&page).copied()
    }

    pub(super) fn versions<'k>(&self, now: Member<'k>) -> Option<Versions<'k>>
    where
        'a: 'k,
    {
        Some(Versions {
            before: self.earlier(now.id)?,
            now,
        })
    }

    /// Each page whose body the change edited.
    pub(super) fn edited_pages<'k>(&self, kb: &KbInput<'k>) -> Vec<Versions<'k>>
    where
        'a: 'k,
    {
        let kept = kb.members().filter_map(|page| self.versions(page));
        kept.filter(Versions::is_edited).collect()
    }
}
