//! Opening an analysis, and what it holds.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::environment::{Environment, Filter};
use super::known::KnownPages;
use super::pages::{Entries, RuleFault};
use crate::analysis::known_graph::{Edits, KnownGraph};
use crate::error::{Result, isolated};
use crate::finding::{Fault, Rule};
use crate::index::conventions::Conventions;
use crate::index::{Index, LinkGraph, Outline};
use crate::page::Page;
use crate::rules::{KbInput, RuleId, Schemas};
use crate::site::Site;
use crate::workspace::{Root, Workspace};

/// A KB that has been read: its files, its pages' records and its link graph. Every front end holds one.
pub struct Analysis {
    pub(super) environment: Environment,
    pub(super) index: Index,
    pub(super) entries: Entries,
    pub(super) graph: LinkGraph,
    /// How many pages had their links followed when it was opened.
    pub(super) pages_followed: usize,
}

/// A site, and how many pages of the KB it builds.
pub struct ActiveSite<'a> {
    pub site: &'a Site,
    pub pages: usize,
}

impl Analysis {
    /// Reads every page of the KB, and follows every link.
    pub fn open(root: &Root, filter: Filter) -> Result<Self> {
        Self::assemble(Environment::open(root, filter)?, KnownPages::none(), None)
    }

    /// Another version of the same KB. What the two have in common is not worked out again.
    pub fn open_version(&self, root: &Root) -> Result<Self> {
        let environment = Environment::open(root, Filter::at_least(self.environment.filter.least))?;
        if environment.fingerprint() != self.environment.fingerprint()
            || root.path() != self.root().path()
        {
            return Self::assemble(environment, KnownPages::none(), None);
        }
        let pages = KnownPages::in_order(self.entries.0.clone().into_iter());
        Self::assemble(environment, pages, Some(KnownGraph::of(self)))
    }

    /// The KB, then each KB in its scope that lies inside it.
    pub fn open_with_nested(root: &Root, filter: Filter) -> Result<Vec<Self>> {
        Self::open_each(root, filter, &Self::open)
    }

    pub(super) fn open_each(
        root: &Root,
        filter: Filter,
        open: &dyn Fn(&Root, Filter) -> Result<Self>,
    ) -> Result<Vec<Self>> {
        let outer = open(root, filter.clone())?;
        let tree = &outer.workspace().tree;
        let mut analyses = Vec::new();
        for folder in tree
            .nested
            .iter()
            .filter(|folder| outer.environment.is_in_scope(folder))
        {
            let whole = Filter {
                scope: Vec::new(),
                ..filter.clone()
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

    pub(super) fn assemble(
        environment: Environment,
        known: KnownPages,
        known_graph: Option<KnownGraph>,
    ) -> Result<Self> {
        let entries = environment.read_pages(known);
        let records = entries.iter().map(|entry| entry.record.clone()).collect();
        let Workspace { tree, sites, .. } = &environment.workspace;
        let mut index = Index::new(records, tree.files().clone(), sites, tree);
        let edits = known_graph
            .as_ref()
            .and_then(|known| known.edits(&environment, &entries));
        let graph = isolated("resolving links", || {
            Ok(match known_graph.filter(|_| edits.is_some()) {
                Some(known) => {
                    index.conventions = known.inputs.conventions;
                    LinkGraph::with_outgoing(&environment.resolver(&index), || {
                        known.pages.into_iter().map(|page| page.outgoing).collect()
                    })
                }
                None => LinkGraph::new(&environment.resolver(&index)),
            })
        })?;
        let pages_followed = edits
            .as_ref()
            .map_or(entries.len(), |it| it.stale.len() + it.new_anchors.len());
        let mut analysis = Self {
            environment,
            index,
            entries: Entries(entries),
            graph,
            pages_followed,
        };
        match edits {
            Some(edits) => analysis.follow_again(&edits)?,
            None => analysis.learn_conventions()?,
        }
        Ok(analysis)
    }

    pub(super) fn follow_again(&mut self, edits: &Edits) -> Result<()> {
        isolated("resolving links", || {
            let resolver = self.environment.resolver(&self.index);
            self.graph
                .update(&resolver, &edits.stale, &edits.new_anchors);
            Ok(())
        })?;
        if edits.has_other_links {
            self.learn_conventions()?;
        }
        Ok(())
    }

    /// Lets the links show how they are read, and follows them again if that is news.
    pub(super) fn learn_conventions(&mut self) -> Result<()> {
        isolated("resolving links", || {
            let conventions =
                Conventions::learn(&self.environment.resolver(&self.index), &self.graph);
            if conventions != self.index.conventions {
                self.index.conventions = conventions;
                self.graph
                    .apply_conventions(&self.environment.resolver(&self.index));
            }
            Ok(())
        })
    }

    /// Takes in a fault that something outside has found, so that comments and the baseline apply to it.
    pub fn add_fault(&mut self, file: &str, rule: &Rule, fault: Fault) {
        if let Some(page) = self.index.page_at(file) {
            let faults = &mut self.entries.0[page.position()].faults;
            let mut all = std::mem::take(faults).into_vec();
            all.push(RuleFault {
                rule: RuleId::of(rule),
                fault,
            });
            *faults = all.into();
        }
    }

    pub fn is_in_scope(&self, file: &str) -> bool {
        self.environment.is_in_scope(file)
    }

    /// Frees the analysis in the background, so that an answer need not wait for that.
    pub fn discard(self) {
        rayon::spawn(move || drop(self));
    }

    pub fn workspace(&self) -> &Workspace {
        &self.environment.workspace
    }

    pub fn root(&self) -> &Root {
        self.environment.root()
    }

    /// `None` unless the file is a page that was read.
    pub fn outline_of(&self, file: &str) -> Option<&Outline> {
        Some(self.index[self.index.page_at(file)?].outline())
    }

    pub fn schemas(&self) -> &Schemas {
        &self.environment.schemas
    }

    /// The analysis as the rules see it.
    pub fn view(&self) -> KbInput<'_> {
        KbInput {
            index: &self.index,
            facts: &self.entries,
            today: self.environment.today,
            change: None,
            graph: &self.graph,
            resolver: self.environment.resolver(&self.index),
            config: &self.root().config,
            root: &self.root().folder,
        }
    }

    /// The sites that build a page in the scope.
    pub fn active_sites(&self) -> Vec<ActiveSite<'_>> {
        let mut counts = BTreeMap::new();
        for (_, page) in self.index.members() {
            if self.environment.is_in_scope(&page.path) {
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
