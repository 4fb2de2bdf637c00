//! A link graph that an earlier analysis of the same KB worked out, and what it rests on.
//!
//! It serves while the files are listed alike, every page has its place, and the questions beyond the
//! listing have the same answers. Only the links that edited pages can affect are then followed again.

use std::borrow::Cow;
use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::Analysis;
use super::environment::Environment;
use super::pages::PageEntry;
use crate::index::conventions::Conventions;
use crate::index::{Outgoing, PageId, RecordHashes};
use crate::workspace::{Answers, Stamp};

#[derive(Serialize, Deserialize)]
pub struct KnownGraph<'a> {
    layout: u64,
    pub answers: Answers,
    pub conventions: Conventions,
    pages: Vec<KnownPage>,
    /// For each page. Empty for one without a stamp, which may hold a secret.
    pub outgoing: Vec<Cow<'a, Outgoing>>,
}

#[derive(Serialize, Deserialize)]
struct KnownPage {
    stamp: Option<Stamp>,
    hashes: RecordHashes,
}

/// What edits have made out of date in a graph.
#[derive(Default)]
pub struct Edits {
    /// The pages whose own links must be followed again.
    pub stale: Vec<PageId>,
    pub new_anchors: Vec<PageId>,
    pub has_other_links: bool,
}

impl Edits {
    /// False if the page has changed its place, so that any link may be affected.
    pub fn add(&mut self, page: PageId, old: RecordHashes, new: RecordHashes) -> bool {
        if old.links != new.links {
            self.stale.push(page);
            self.has_other_links = true;
        }
        if old.anchors != new.anchors {
            self.new_anchors.push(page);
        }
        old.place == new.place
    }
}

fn layout_of(environment: &Environment) -> u64 {
    FxBuildHasher.hash_one((
        environment.fingerprint(),
        environment.workspace.tree.listing_hash(),
    ))
}

impl<'a> KnownGraph<'a> {
    pub fn of(analysis: &'a Analysis) -> Self {
        let entries = &analysis.entries.0;
        let outgoing = |(position, entry): (usize, &PageEntry)| match entry.stamp {
            Some(_) => Cow::Borrowed(analysis.graph.outgoing(PageId::at(position))),
            None => Cow::default(),
        };
        Self {
            layout: layout_of(&analysis.environment),
            answers: analysis.workspace().tree.answers(),
            conventions: analysis.index.conventions.clone(),
            pages: entries
                .par_iter()
                .map(|it| KnownPage {
                    stamp: it.stamp,
                    hashes: it.record.hashes(),
                })
                .collect(),
            outgoing: entries.par_iter().enumerate().map(outgoing).collect(),
        }
    }

    /// `None` if every link must be followed again.
    pub(super) fn edits(&self, environment: &Environment, entries: &[PageEntry]) -> Option<Edits> {
        if self.layout != layout_of(environment) || self.pages.len() != entries.len() {
            return None;
        }
        let mut edits = Edits::default();
        for (position, (known, now)) in self.pages.iter().zip(entries).enumerate() {
            let page = PageId::at(position);
            if known.stamp.is_none() {
                edits.stale.push(page);
            }
            let is_unchanged = known.stamp.is_some() && known.stamp == now.stamp;
            if !is_unchanged && !edits.add(page, known.hashes, now.record.hashes()) {
                return None;
            }
        }
        self.answers
            .hold_in(&environment.workspace.tree)
            .then_some(edits)
    }
}
