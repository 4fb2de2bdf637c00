//! What a rule is given: one page, or the whole KB.

use jiff::civil::Date;

use super::Change;
use super::facts::Facts;
use super::schema::Schemas;
use crate::config::{Collection, Config, ListedIn};
use crate::finding::{Detail, Fault, Finding};
use crate::index::{
    FailedLink, Index, LinkGraph, PageId, PageRecord, Reference, ReferenceId, Resolver,
};
use crate::page::Page;
use crate::rules::Rule;
use crate::site::{NavigationEntry, Site};
use crate::text::KbPath;

/// What a rule on one page sees.
pub struct PageInput<'a> {
    pub path: &'a str,
    pub page: &'a Page<'a>,
    pub site: &'a Site,
    /// The site makes a page of it, so that a fault in its syntax stops the build.
    pub is_built: bool,
    pub collections: &'a [&'a Collection],
    pub schemas: &'a Schemas,
    pub today: Date,
    /// The config has `[translations]`.
    pub has_translations: bool,
}

/// What a rule on the whole KB sees.
#[derive(Clone, Copy)]
pub struct KbInput<'a> {
    pub index: &'a Index,
    pub facts: &'a (dyn std::ops::Index<PageId, Output = Facts> + Sync),
    pub graph: &'a LinkGraph,
    pub resolver: Resolver<'a>,
    pub config: &'a Config,
    /// The KB's folder, at which the config's globs start.
    pub root: &'a str,
    pub today: Date,
    /// Set in the hooks and under `--since`.
    pub change: Option<&'a Change<'a>>,
}

/// Faults, each with the file that it is in.
pub type KbFaults<'a> = Vec<(&'a str, Fault)>;

/// A page of the KB.
#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub id: PageId,
    pub path: &'a str,
    pub record: &'a PageRecord,
    pub facts: &'a Facts,
}

impl<'a> KbInput<'a> {
    pub(super) fn members(&self) -> impl Iterator<Item = Member<'a>> + Clone + use<'a> {
        let facts = self.facts;
        self.index.members().map(move |(id, record)| Member {
            id,
            path: &record.path,
            record,
            facts: &facts[id],
        })
    }

    /// The collections that hold a file, by its path and, for a page, by its fields.
    pub fn collections_of(&self, file: &str) -> Vec<&'a Collection> {
        if self.config.collections.is_empty() {
            return Vec::new();
        }
        let Some(local) = KbPath::inside(self.root, file) else {
            return Vec::new();
        };
        let mut collections = self.config.collections_of(&local);
        let admitted = self
            .index
            .page_at(file)
            .map(|page| &self.facts[page].configured().collections);
        collections.retain(|it| {
            it.conditions.is_empty() || admitted.is_some_and(|own| own.contains(&it.number))
        });
        collections
    }

    /// A file's name as the config and messages give it.
    pub(super) fn local(&self, file: &str) -> KbPath {
        KbPath::of(self.root, file)
    }

    /// The links to a file from the indexes that its collections require.
    pub fn index_links_to(&self, file: &str) -> Vec<Reference> {
        let collections = self.collections_of(file);
        let required = collections.iter().filter_map(|it| it.listed_in.as_ref());
        let links = required.flat_map(|listed_in| self.links_in_index(listed_in, file));
        let mut links: Vec<Reference> = links.collect();
        links.sort_by(|a, b| (&a.file, a.span.start).cmp(&(&b.file, b.span.start)));
        links.dedup_by(|a, b| a.file == b.file && a.span == b.span);
        links
    }

    pub(super) fn links_in_index(&self, listed_in: &ListedIn, file: &str) -> Vec<Reference> {
        let local = self.local(file);
        let mut links = Vec::new();
        for reference in self.graph.references_to(self.index, file) {
            if let ReferenceId::Link { page, number } = reference
                && self.index[page].path != file
                && listed_in.is_index_of(&self.local(&self.index[page].path), &local)
            {
                links.push(self.index[page].reference(number as usize));
            }
        }
        links
    }

    /// The faults that `judge` makes of the links that were not found. Where the change took a link's
    /// target away, that decides which rule reports it.
    pub(super) fn link_faults(
        &self,
        rule: &Rule,
        judge: impl Fn(&FailedLink<'a>) -> Option<Fault>,
    ) -> KbFaults<'a> {
        let mut faults = Vec::new();
        for (id, page) in self.index.members() {
            for failed in self.graph.failed_links(self.index, id) {
                let mut fault = judge(&failed);
                if let Some(fault) = &mut fault {
                    fault.certain &= failed.certain;
                }
                if let Some(loss) = self
                    .change
                    .and_then(|change| change.losses.of_link(&failed))
                {
                    fault = loss.fault(self, &failed, rule, fault);
                }
                let Some(mut fault) = fault else {
                    continue;
                };
                fault.detail = Some(Detail::Reference(failed.number));
                faults.push((page.path.as_str(), fault));
            }
        }
        faults
    }

    /// The link that a finding of `link_faults` is about.
    pub fn failed_link(&self, finding: &Finding) -> Option<FailedLink<'a>> {
        let page = self.index.page_at(&finding.file)?;
        self.graph
            .failed_link(self.index, page, finding.fault.reference()?)
    }

    /// The faults that `judge` makes of the navigation's entries.
    pub(super) fn navigation_faults(
        &self,
        judge: impl Fn(&NavigationEntry) -> Option<Fault>,
    ) -> KbFaults<'a> {
        let mut faults = Vec::new();
        for (number, entry) in self.graph.navigation_entries().enumerate() {
            if let Some(mut fault) = judge(entry)
                && !self.config.links.ignore.matches(&entry.name)
            {
                fault.detail = Some(Detail::Reference(number));
                faults.push((entry.file.as_str(), fault));
            }
        }
        faults
    }
}
