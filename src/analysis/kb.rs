//! Opening an analysis, and what it holds.

use rayon::prelude::*;

use super::basis::{Basis, Wanted};
use super::known::KnownPages;
use super::pages::{PageContent, PageFindings, Pages};
use crate::error::{Result, isolated};
use crate::index::{Index, LinkGraph, PageId};
use crate::page::Page;
use crate::rules::{Facts, KbInput, Schemas};
use crate::site::Site;
use crate::workspace::{Root, Stamp, Workspace};

pub struct Analysis {
    pub(super) basis: Basis,
    pub(super) index: Index,
    /// For each page of the index.
    pub(super) facts: Vec<Facts>,
    /// For each page of the index. Most have none.
    pub(super) page_findings: Vec<Option<Box<PageFindings>>>,
    /// For each page of the index.
    pub(super) contents: Vec<Option<Box<PageContent>>>,
    /// For each page of the index.
    pub(super) stamps: Vec<Option<Box<Stamp>>>,
    pub(super) graph: LinkGraph,
}

/// A site, and how many pages of the KB it builds.
pub struct ActiveSite<'a> {
    pub site: &'a Site,
    pub pages: usize,
}

impl Analysis {
    /// Reads every page of the KB, and follows every link.
    pub fn open(root: &Root, wanted: Wanted) -> Result<Self> {
        Self::assemble(Basis::open(root, wanted)?, KnownPages::none())
    }

    /// The KB, then each KB in its scope that lies inside it.
    pub fn open_with_nested(root: &Root, wanted: Wanted) -> Result<Vec<Self>> {
        Self::open_each(root, wanted, &Self::open)
    }

    pub(super) fn open_each(
        root: &Root,
        wanted: Wanted,
        open: &dyn Fn(&Root, Wanted) -> Result<Self>,
    ) -> Result<Vec<Self>> {
        let outer = open(root, wanted.clone())?;
        let tree = &outer.workspace().tree;
        let mut analyses = Vec::new();
        for folder in tree
            .nested
            .iter()
            .filter(|folder| outer.basis.is_in_scope(folder))
        {
            let whole = Wanted {
                scope: Vec::new(),
                ..wanted.clone()
            };
            analyses.extend(Self::open_each(
                &root.nested(&tree.path(folder))?,
                whole,
                open,
            )?);
        }
        analyses.insert(0, outer);
        Ok(analyses)
    }

    pub(super) fn assemble(basis: Basis, known: KnownPages) -> Result<Self> {
        let Pages {
            records,
            facts,
            findings,
            contents,
            stamps,
        } = basis.read_pages(known);
        let Workspace { tree, sites, .. } = &basis.workspace;
        let index = Index::new(records, tree.files().clone(), sites, tree);
        let graph = isolated("resolving links", || {
            Ok(LinkGraph::new(&basis.resolver(&index)))
        })?;
        Ok(Self {
            basis,
            index,
            facts,
            page_findings: findings,
            contents,
            stamps,
            graph,
        })
    }

    /// Frees the analysis in the background, so that an answer need not wait for that.
    pub fn discard(self) {
        rayon::spawn(move || drop(self));
    }

    pub fn workspace(&self) -> &Workspace {
        &self.basis.workspace
    }

    pub fn root(&self) -> &Root {
        self.basis.root()
    }

    pub(super) fn content_of(&self, page: PageId) -> Option<&PageContent> {
        self.contents[page.position()].as_deref()
    }

    pub fn schemas(&self) -> &Schemas {
        &self.basis.schemas
    }

    /// The analysis as the rules see it.
    pub fn view(&self) -> KbInput<'_> {
        KbInput {
            index: &self.index,
            facts: &self.facts,
            graph: &self.graph,
            resolver: self.basis.resolver(&self.index),
            config: &self.root().config,
            root: &self.root().folder,
        }
    }

    /// The sites that build a page in the scope.
    pub fn active_sites(&self) -> Vec<ActiveSite<'_>> {
        let mut counts = std::collections::BTreeMap::new();
        for (_, page) in self.index.members() {
            if self.basis.is_in_scope(&page.path) {
                *counts.entry(page.site).or_default() += 1;
            }
        }
        let sites = &self.workspace().sites;
        let active = |(site, pages)| ActiveSite {
            site: &sites[site],
            pages,
        };
        counts.into_iter().map(active).collect()
    }

    /// Parses each page of the KB again, for what its record does not keep. A page that cannot be
    /// read is passed over.
    pub fn study_pages<T: Send>(&self, study: impl Fn(&str, &Page) -> Option<T> + Sync) -> Vec<T> {
        let Workspace { tree, sites, .. } = self.workspace();
        let study_file = |file: &str| {
            let source = tree.root.storage.text(&tree.path(file)).ok()?;
            study(
                file,
                &Page::parse(&source, sites.of(file).dialect(file)).ok()?,
            )
        };
        let files: Vec<&str> = tree.pages().collect();
        files
            .into_par_iter()
            .filter_map(|file| isolated(file, || Ok(study_file(file))).ok()?)
            .collect()
    }
}
