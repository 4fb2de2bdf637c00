//! What the links of one page come to.

use serde::{Deserialize, Serialize};

use super::record::{PageId, StoredLink};
use super::resolver::{Finder, KnownTargets, Resolver, Verdict};
use crate::files::FileId;
use crate::text::table::{Table, partition_point};

/// Each list is in the order of the links.
#[derive(Default, Clone, Serialize, Deserialize)]
pub struct Outgoing {
    /// The number of each link that leads to a listed file, and that file's.
    edges: Table<2>,
    /// Most pages have none.
    exceptions: Option<Box<Exceptions>>,
}

#[derive(Default, Clone, Serialize, Deserialize)]
struct Exceptions {
    /// To files that the listing passes over, as in a hidden folder.
    unlisted_edges: Vec<UnlistedEdge>,
    failures: Vec<Failure>,
    /// The links whose path the generator alone did not find, whatever a convention makes of them.
    misses: Vec<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct UnlistedEdge {
    pub link: u32,
    pub file: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Failure {
    pub link: usize,
    pub verdict: Verdict,
    pub certain: bool,
}

/// An `Outgoing` while links are added to it, in any order.
#[derive(Default)]
struct Builder<'a> {
    known: KnownTargets<'a>,
    edges: Vec<[usize; 2]>,
    exceptions: Exceptions,
}

impl<'a> Builder<'a> {
    fn follow(&mut self, resolver: &Resolver, page: PageId, number: usize, link: &StoredLink<'a>) {
        let record = &resolver.index[page];
        let followed = resolver.follow(page, link, &mut self.known);
        if followed.finder != Finder::Generator {
            self.exceptions.misses.push(number as u32);
        }
        let reached = if link.destination().path.is_empty() {
            std::slice::from_ref(&record.path)
        } else {
            followed.reached.files()
        };
        for name in reached {
            match resolver.index.files.id(name) {
                Some(file) => self.edges.push([number, file.position()]),
                None => self.exceptions.unlisted_edges.push(UnlistedEdge {
                    link: number as u32,
                    file: name.clone(),
                }),
            }
        }
        if !matches!(followed.verdict, Verdict::Found) {
            log::debug!(
                "link: `{}` in {}, read as {}: {}",
                link.target,
                record.path,
                resolver.site_of(page).name,
                followed.verdict
            );
            self.exceptions.failures.push(Failure {
                link: number,
                verdict: followed.verdict,
                certain: resolver.is_certainly_a_link(page, link),
            });
        }
    }

    fn finish(mut self) -> Outgoing {
        self.edges.sort_by_key(|[link, _]| *link);
        let own = &mut self.exceptions;
        own.unlisted_edges.sort_by_key(|edge| edge.link);
        own.failures.shrink_to_fit();
        let has_none =
            own.unlisted_edges.is_empty() && own.failures.is_empty() && own.misses.is_empty();
        Outgoing {
            edges: Table::new(&self.edges),
            exceptions: (!has_none).then(|| Box::new(self.exceptions)),
        }
    }
}

impl Outgoing {
    pub(super) fn of(resolver: &Resolver, page: PageId) -> Self {
        let links = resolver.index[page].links();
        let mut builder = Builder::default();
        builder.edges.reserve_exact(links.len());
        for (number, link) in links.enumerate() {
            builder.follow(resolver, page, number, &link);
        }
        builder.finish()
    }

    /// Follows again the links that the generator alone did not settle.
    pub(super) fn follow_unsettled(&mut self, resolver: &Resolver, page: PageId) {
        let failed = self.failures().iter().map(|failure| failure.link as u32);
        let mut unsettled: Vec<u32> = failed.chain(self.misses().iter().copied()).collect();
        if unsettled.is_empty() {
            return;
        }
        unsettled.sort_unstable();
        unsettled.dedup();
        let is_settled = |link: u32| unsettled.binary_search(&link).is_err();
        let mut builder = Builder::default();
        let edges = (0..self.edges.len()).map(|row| self.edges.row(row));
        builder.edges = edges.filter(|[link, _]| is_settled(*link as u32)).collect();
        let unlisted = self.unlisted_edges().iter();
        let unlisted = unlisted.filter(|edge| is_settled(edge.link)).cloned();
        builder.exceptions.unlisted_edges.extend(unlisted);
        for number in unsettled.iter().map(|number| *number as usize) {
            builder.follow(resolver, page, number, &resolver.index[page].link(number));
        }
        *self = builder.finish();
    }

    /// The listed files that the links lead to, each with its link's number.
    pub(super) fn edges(&self) -> impl Iterator<Item = (usize, FileId)> {
        let rows = (0..self.edges.len()).map(|row| self.edges.row(row));
        rows.map(|[link, file]| (link, FileId::at(file)))
    }

    pub(super) fn first_target(&self, number: usize) -> Option<FileId> {
        let row = partition_point(self.edges.len(), |row| self.edges.row(row)[0] < number);
        let [link, file] = (row < self.edges.len()).then(|| self.edges.row(row))?;
        (link == number).then_some(FileId::at(file))
    }

    pub(super) fn unlisted_edges(&self) -> &[UnlistedEdge] {
        self.exceptions
            .as_ref()
            .map_or(&[], |it| &it.unlisted_edges)
    }

    pub(super) fn failures(&self) -> &[Failure] {
        self.exceptions.as_ref().map_or(&[], |it| &it.failures)
    }

    pub(super) fn misses(&self) -> &[u32] {
        self.exceptions.as_ref().map_or(&[], |it| &it.misses)
    }
}
