//! What a rule is given: one page, or the whole KB.

use jiff::civil::Date;

use super::facts::Facts;
use super::schema::Schemas;
use crate::config::{Collection, Config};
use crate::finding::Fault;
use crate::index::{FailedLink, Index, LinkGraph, PageId, PageRecord, Resolver};
use crate::page::Page;
use crate::site::NavigationEntry;
use crate::text::path;

pub struct PageInput<'a> {
    pub path: &'a str,
    pub page: &'a Page<'a>,
    pub collections: &'a [&'a Collection],
    pub schemas: &'a Schemas,
    pub today: Date,
    /// The config has `[translations]`.
    pub has_translations: bool,
}

pub struct KbInput<'a> {
    pub index: &'a Index,
    /// For each page of the index.
    pub facts: &'a [Facts],
    pub graph: &'a LinkGraph,
    pub resolver: Resolver<'a>,
    pub config: &'a Config,
    /// The KB's folder, at which the config's globs start.
    pub root: &'a str,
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
            facts: &facts[id.position()],
        })
    }

    /// A file's name as messages give it.
    pub(super) fn local(&self, file: &str) -> String {
        path::relative(self.root, file)
    }

    /// The faults that `judge` makes of the links that were not found.
    pub(super) fn link_faults(
        &self,
        judge: impl Fn(&FailedLink<'a>) -> Option<Fault>,
    ) -> KbFaults<'a> {
        let mut faults = Vec::new();
        for (id, page) in self.index.members() {
            for failed in self.graph.failed_links(self.index, id) {
                let Some(mut fault) = judge(&failed) else {
                    continue;
                };
                fault.certain &= failed.certain;
                fault.to_advise = Some(failed.number);
                faults.push((page.path.as_str(), fault));
            }
        }
        faults
    }

    /// The link that `link_faults` gave this number.
    pub(super) fn failed_link(&self, file: &str, number: usize) -> Option<FailedLink<'a>> {
        self.graph
            .failed_link(self.index, self.index.page_at(file)?, number)
    }

    /// The faults that `judge` makes of the navigation's entries.
    pub(super) fn navigation_faults(
        &self,
        judge: impl Fn(&NavigationEntry) -> Option<Fault>,
    ) -> KbFaults<'a> {
        let mut faults = Vec::new();
        for (number, entry) in self.graph.navigation_entries().enumerate() {
            if let Some(mut fault) = judge(entry)
                && !self.config.ignored_links.matches(&entry.name)
            {
                fault.to_advise = Some(number);
                faults.push((entry.file.as_str(), fault));
            }
        }
        faults
    }
}
