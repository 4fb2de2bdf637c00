//! A link graph that an earlier analysis of the same KB worked out, and what it rests on.
//!
//! It serves while the files are listed alike, every page has its place, and the questions beyond the
//! listing have the same answers. Only the links that edited pages can affect are then followed again.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::Analysis;
use super::environment::Environment;
use super::pages::PageEntry;
use crate::index::conventions::Conventions;
use crate::index::{Outgoing, PageId, RecordHashes};
use crate::workspace::Answers;

pub struct KnownGraph {
    pub inputs: GraphInputs,
    pub pages: Vec<KnownPage>,
}

/// What the links of every page rest on.
#[derive(Serialize, Deserialize)]
pub struct GraphInputs {
    layout: u64,
    pub answers: Answers,
    pub conventions: Conventions,
}

#[derive(Serialize, Deserialize)]
pub struct KnownPage {
    /// A hash.
    stamp: Option<u64>,
    hashes: RecordHashes,
    /// Empty for a page without a stamp, which may hold a secret.
    pub outgoing: Outgoing,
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

fn stamp_of(entry: &PageEntry) -> Option<u64> {
    Some(BuildHasherDefault::<DefaultHasher>::new().hash_one(entry.stamp?))
}

impl GraphInputs {
    pub fn of(analysis: &Analysis) -> Self {
        Self {
            layout: layout_of(&analysis.environment),
            answers: analysis.workspace().tree.answers(),
            conventions: analysis.index.conventions.clone(),
        }
    }
}

impl KnownPage {
    pub fn all(analysis: &Analysis, positions: Range<usize>) -> Vec<Self> {
        let of = |position: usize| {
            let entry = &analysis.entries.0[position];
            let outgoing = analysis.graph.outgoing(PageId::at(position));
            Self {
                stamp: stamp_of(entry),
                hashes: entry.record.hashes(),
                outgoing: entry.stamp.map(|_| outgoing.clone()).unwrap_or_default(),
            }
        };
        positions.into_par_iter().map(of).collect()
    }
}

impl KnownGraph {
    pub fn of(analysis: &Analysis) -> Self {
        Self {
            inputs: GraphInputs::of(analysis),
            pages: KnownPage::all(analysis, 0..analysis.entries.0.len()),
        }
    }

    /// `None` if every link must be followed again.
    pub(super) fn edits(&self, environment: &Environment, entries: &[PageEntry]) -> Option<Edits> {
        if self.inputs.layout != layout_of(environment) || self.pages.len() != entries.len() {
            return None;
        }
        let mut edits = Edits::default();
        for (position, (known, now)) in self.pages.iter().zip(entries).enumerate() {
            let page = PageId::at(position);
            if known.stamp.is_none() {
                edits.stale.push(page);
            }
            let is_unchanged = known.stamp.is_some() && known.stamp == stamp_of(now);
            if !is_unchanged && !edits.add(page, known.hashes, now.record.hashes()) {
                return None;
            }
        }
        self.inputs
            .answers
            .hold_in(&environment.workspace.tree)
            .then_some(edits)
    }
}
