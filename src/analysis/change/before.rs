//! A KB as it was before a change. It holds no secret, so that it can be stored.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::analysis::basis::Wanted;
use crate::analysis::kb::Analysis;
use crate::analysis::pages::PageContent;
use crate::error::Result;
use crate::finding::Tally;
use crate::index::{PageId, StoredLink};
use crate::text::secret;
use crate::workspace::Root;
use crate::workspace::git::Revision;

#[derive(Serialize, Deserialize)]
pub struct Before {
    /// Hashed keys, apart from the others, since a warning that comes to block is new.
    pub(super) blocking: Tally,
    pub(super) warnings: Tally,
    /// Every listed file, sorted as they were before secrets in their names were masked.
    pub(super) files: Vec<String>,
    pub(super) pages: Vec<PageBefore>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct PageBefore {
    /// A position in `files`.
    pub file: usize,
    pub content: PageContent,
    /// The links that were found.
    pub links: Vec<WorkingLink>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct WorkingLink {
    pub hash: u32,
    /// A position in `files`.
    pub target: u32,
}

pub(super) fn link_hash(link: &StoredLink) -> u32 {
    FxBuildHasher.hash_one((link.kind, link.target)) as u32
}

impl Before {
    /// The analysis must be one that `compares`.
    pub fn of(analysis: &Analysis) -> Result<Self> {
        let mut blocking = Vec::new();
        let mut warnings = Vec::new();
        for finding in analysis.findings()? {
            if finding.severity.blocks() {
                blocking.push(finding.key().hashed());
            } else {
                warnings.push(finding.key().hashed());
            }
        }
        let files = analysis.workspace().tree.files().all().iter();
        let members = analysis.index.members();
        Ok(Self {
            blocking: Tally::from_iter(blocking),
            warnings: Tally::from_iter(warnings),
            files: files.map(|name| secret::mask(name).into_owned()).collect(),
            pages: members
                .filter_map(|(page, _)| PageBefore::of(analysis, page))
                .collect(),
        })
    }

    /// The KB as a git revision has it.
    pub fn at(revision: &Revision, root: &Root, wanted: &Wanted) -> Result<Self> {
        let storage = Arc::new(revision.overlay(root)?);
        // A page may have been moved into the scope.
        let whole = Wanted {
            scope: Vec::new(),
            ..wanted.clone()
        };
        let open = |root: &Root| Analysis::open(root, whole.clone());
        let analysis = if storage.has_folder(&root.path()) {
            // If the change mended the config, today's is the only one to go by.
            let with_own_config = root.over(storage.clone()).and_then(|root| open(&root));
            with_own_config.or_else(|_| open(&root.with_files_of(storage)))?
        } else {
            return Ok(Self::empty());
        };
        let before = Self::of(&analysis);
        analysis.discard();
        before
    }

    fn empty() -> Self {
        Self {
            blocking: Tally::default(),
            warnings: Tally::default(),
            files: Vec::new(),
            pages: Vec::new(),
        }
    }
}

impl PageBefore {
    fn of(analysis: &Analysis, page: PageId) -> Option<Self> {
        let Analysis { index, graph, .. } = analysis;
        let mut links = Vec::new();
        for (number, target) in graph.listed_targets(page) {
            if graph.failed_link(index, page, number).is_none() {
                let hash = link_hash(&index[page].link(number));
                links.push(WorkingLink {
                    hash,
                    target: target.position() as u32,
                });
            }
        }
        links.sort_unstable_by_key(|link| link.hash);
        Some(Self {
            file: analysis
                .workspace()
                .tree
                .files()
                .id(&index[page].path)?
                .position(),
            content: analysis.content_of(page)?.clone(),
            links,
        })
    }

    /// The positions in `Before::files` of what this link reached.
    pub fn targets_of(&self, link: &StoredLink) -> impl Iterator<Item = usize> {
        let hash = link_hash(link);
        let first = self.links.partition_point(|link| link.hash < hash);
        let own = self.links[first..]
            .iter()
            .take_while(move |link| link.hash == hash);
        own.map(|link| link.target as usize)
    }
}
