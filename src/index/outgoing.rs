//! What the links of one page come to.

use serde::{Deserialize, Serialize};

use super::record::{PageId, StoredLink};
use super::resolver::{Resolver, Verdict};
use crate::files::FileId;

/// Each list is in the order of the links.
#[derive(Default, Clone, Serialize, Deserialize)]
pub struct Outgoing {
    pub(super) edges: Box<[Edge<FileId>]>,
    /// Most pages have none.
    exceptions: Option<Box<Exceptions>>,
}

#[derive(Default, Clone, Serialize, Deserialize)]
struct Exceptions {
    /// To files that the listing passes over, as in a hidden folder.
    unlisted_edges: Vec<Edge<String>>,
    failures: Vec<Failure>,
    /// The links whose path the generator alone did not find, whatever a convention makes of them.
    misses: Vec<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Edge<File> {
    pub link: u32,
    pub file: File,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Failure {
    pub link: usize,
    pub verdict: Verdict,
    pub certain: bool,
}

/// An `Outgoing` while links are added to it, in any order.
#[derive(Default)]
struct Builder {
    edges: Vec<Edge<FileId>>,
    exceptions: Exceptions,
}

impl Builder {
    fn follow(&mut self, resolver: &Resolver, page: PageId, number: usize, link: &StoredLink) {
        let record = &resolver.index[page];
        let followed = resolver.follow(page, link);
        if followed.is_miss {
            self.exceptions.misses.push(number as u32);
        }
        let reached = if link.destination().path.is_empty() {
            std::slice::from_ref(&record.path)
        } else {
            followed.reached.files()
        };
        for name in reached {
            let link = number as u32;
            match resolver.index.files.id(name) {
                Some(file) => self.edges.push(Edge { link, file }),
                None => self.exceptions.unlisted_edges.push(Edge {
                    link,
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
        self.edges.sort_by_key(|edge| edge.link);
        let own = &mut self.exceptions;
        own.unlisted_edges.sort_by_key(|edge| edge.link);
        own.failures.shrink_to_fit();
        let has_none =
            own.unlisted_edges.is_empty() && own.failures.is_empty() && own.misses.is_empty();
        Outgoing {
            edges: self.edges.into(),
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
        let edges = self.edges.iter().filter(|edge| is_settled(edge.link));
        builder.edges.extend(edges.cloned());
        let unlisted = self.unlisted_edges().iter();
        let unlisted = unlisted.filter(|edge| is_settled(edge.link)).cloned();
        builder.exceptions.unlisted_edges.extend(unlisted);
        for number in unsettled.iter().map(|number| *number as usize) {
            builder.follow(resolver, page, number, &resolver.index[page].link(number));
        }
        *self = builder.finish();
    }

    pub(super) fn unlisted_edges(&self) -> &[Edge<String>] {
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
