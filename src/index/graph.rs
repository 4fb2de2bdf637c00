//! Every reference in a KB with its verdict and target, and the way back from a file to its references.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::outgoing::{Failure, Outgoing};
use super::pages::Index;
use super::record::{PageId, StoredLink};
use super::resolver::{Resolver, Verdict};
use crate::files::FileId;
use crate::site::{Navigation, NavigationEntry, SiteId};

/// Each link and navigation entry with what it comes to, and the references to each file.
#[derive(Default)]
pub struct LinkGraph {
    /// For each page.
    outgoing: Vec<Outgoing>,
    /// Of each site that builds a page of the KB.
    pub navigations: Vec<SiteNavigation>,
    /// Sorted by file. Made when first asked for, since a plain check never does.
    incoming: OnceLock<Vec<Incoming>>,
}

pub struct SiteNavigation {
    pub site: SiteId,
    pub navigation: Navigation,
}

/// A link that was not found.
pub struct FailedLink<'a> {
    pub page: PageId,
    /// Among the page's links.
    pub number: usize,
    pub link: StoredLink<'a>,
    pub verdict: &'a Verdict,
    /// False if the link may never be shown, or if the site may not read it as a link.
    pub certain: bool,
}

/// Where a graph has a `Reference`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReferenceId {
    /// A link, an image or an import, by its number in its page.
    Link {
        page: PageId,
        number: u32,
    },
    Include {
        host: PageId,
    },
    /// By its number in `LinkGraph::navigation_entries`.
    Navigation {
        entry: u32,
    },
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Incoming {
    file: FileId,
    reference: ReferenceId,
}

impl LinkGraph {
    /// Follows every link and navigation entry.
    pub fn new(resolver: &Resolver) -> Self {
        Self::with_outgoing(resolver, || {
            let pages = (0..resolver.index.len()).into_par_iter().with_max_len(32);
            // Stored records are decoded in order. In the order of the links, the memory that each
            // gives up could not be used again.
            pages.clone().for_each(|position| {
                resolver.index[PageId::at(position)].outline();
            });
            pages
                .map(|position| Outgoing::of(resolver, PageId::at(position)))
                .collect()
        })
    }

    pub fn outgoing(&self, page: PageId) -> &Outgoing {
        &self.outgoing[page.position()]
    }

    /// Follows every navigation entry, and takes each page's links from `outgoing`.
    pub fn with_outgoing(
        resolver: &Resolver,
        outgoing: impl FnOnce() -> Vec<Outgoing> + Send,
    ) -> Self {
        let navigations = || {
            let sites: BTreeSet<SiteId> = resolver
                .index
                .members()
                .map(|(_, page)| page.site)
                .collect();
            let of = |site| SiteNavigation {
                site,
                navigation: resolver.navigation(site),
            };
            sites.into_par_iter().map(of).collect()
        };
        let (navigations, outgoing) = rayon::join(navigations, outgoing);
        Self {
            outgoing,
            navigations,
            incoming: OnceLock::new(),
        }
    }

    /// Follows again the links that edits may affect: those of the `edited` pages, and those that
    /// lead to the pages with `new_anchors`. No page may have changed its place in the site.
    pub fn update(&mut self, resolver: &Resolver, edited: &[PageId], new_anchors: &[PageId]) {
        let mut stale: BTreeSet<PageId> = edited.iter().copied().collect();
        stale.extend(self.pages_that_use_anchors(resolver.index, new_anchors));
        let renewed: Vec<Outgoing> = stale
            .par_iter()
            .map(|&page| Outgoing::of(resolver, page))
            .collect();
        for (page, outgoing) in stale.into_iter().zip(renewed) {
            self.outgoing[page.position()] = outgoing;
        }
        self.incoming = OnceLock::new();
    }

    fn pages_that_use_anchors(&self, index: &Index, pages: &[PageId]) -> Vec<PageId> {
        if pages.is_empty() {
            return Vec::new();
        }
        // An included page's links are tried from each of its hosts, which its edges do not show.
        let mut users: Vec<PageId> = index
            .includes
            .included_pages()
            .map(|(part, _)| part)
            .collect();
        let changed = index.includes.with_all_hosts(pages);
        let names: FxHashSet<&str> = changed.iter().map(|it| index[*it].path.as_str()).collect();
        let files: FxHashSet<FileId> = names.iter().filter_map(|it| index.files.id(it)).collect();
        // One pass over the edges is quicker than sorting them by target.
        let is_user = |own: &Outgoing| {
            own.edges().any(|(_, file)| files.contains(&file))
                || own
                    .unlisted_edges()
                    .iter()
                    .any(|it| names.contains(&*it.file))
        };
        let linking = self.outgoing.par_iter().positions(is_user);
        users.par_extend(linking.map(PageId::at));
        users
    }

    /// Follows again each link that a convention may bear on.
    pub fn apply_conventions(&mut self, resolver: &Resolver) {
        let pages = self.outgoing.par_iter_mut().enumerate().with_max_len(32);
        pages.for_each(|(page, own)| own.follow_unsettled(resolver, PageId::at(page)));
        self.incoming = OnceLock::new();
    }

    /// Each as its page and its number there.
    pub(super) fn misses(&self) -> impl Iterator<Item = (PageId, usize)> {
        let pages = self.outgoing.iter().enumerate();
        pages.flat_map(|(page, own)| {
            own.misses()
                .iter()
                .map(move |link| (PageId::at(page), *link as usize))
        })
    }

    /// Whether the generator alone did not find a link's path.
    pub fn is_miss(&self, page: PageId, link: usize) -> bool {
        self.outgoing[page.position()]
            .misses()
            .binary_search(&(link as u32))
            .is_ok()
    }

    /// The links of a page that were not found, in order.
    pub fn failed_links<'a>(
        &'a self,
        index: &'a Index,
        page: PageId,
    ) -> impl Iterator<Item = FailedLink<'a>> {
        let failures = self.outgoing[page.position()].failures().iter();
        failures.map(move |failure| failure.in_page(index, page))
    }

    pub fn pages_with_failures(&self) -> impl Iterator<Item = PageId> {
        let pages = self.outgoing.iter().enumerate();
        let failing = pages.filter(|(_, outgoing)| !outgoing.failures().is_empty());
        failing.map(|(position, _)| PageId::at(position))
    }

    /// `None` if that link of the page was found.
    pub fn failed_link<'a>(
        &'a self,
        index: &'a Index,
        page: PageId,
        number: usize,
    ) -> Option<FailedLink<'a>> {
        let failures = self.outgoing[page.position()].failures();
        let position = failures
            .binary_search_by_key(&number, |failure| failure.link)
            .ok()?;
        Some(failures[position].in_page(index, page))
    }

    /// The listed files that a page's links lead to, each with its link's number, in order.
    pub fn listed_targets(&self, page: PageId) -> impl Iterator<Item = (usize, FileId)> {
        self.outgoing[page.position()].edges()
    }

    /// The first of them for one link.
    pub fn listed_target(&self, page: PageId, number: usize) -> Option<FileId> {
        self.outgoing[page.position()].first_target(number)
    }

    pub fn navigation_entries(&self) -> impl Iterator<Item = &NavigationEntry> {
        self.navigations
            .iter()
            .flat_map(|own| match &own.navigation {
                Navigation::Listed { entries, .. } => entries.as_slice(),
                Navigation::Absent | Navigation::Generated => &[],
            })
    }

    /// For each page, whether another links to it or includes it.
    pub fn linked_pages(&self, index: &Index) -> Vec<bool> {
        let mut is_linked = vec![false; index.len()];
        for (part, _) in index.includes.included_pages() {
            is_linked[part.position()] = true;
        }
        for (from, outgoing) in self.outgoing.iter().enumerate() {
            for page in outgoing.edges().filter_map(|(_, file)| index.page_of(file)) {
                is_linked[page.position()] |= page.position() != from;
            }
        }
        is_linked
    }

    /// For each page, whether links and includes lead to it from one of `starts`.
    pub fn reached_from(&self, index: &Index, mut starts: Vec<PageId>) -> Vec<bool> {
        starts.extend(index.includes.included_pages().map(|(part, _)| part));
        let mut is_reached = vec![false; index.len()];
        while let Some(page) = starts.pop() {
            if !std::mem::replace(&mut is_reached[page.position()], true) {
                starts.extend(
                    self.listed_targets(page)
                        .filter_map(|(_, file)| index.page_of(file))
                        .filter(|target| !is_reached[target.position()]),
                );
            }
        }
        is_reached
    }

    /// All that leads to a file, whether or not the file has the anchor that it names.
    pub fn references_to(&self, index: &Index, name: &str) -> Vec<ReferenceId> {
        let Some(file) = index.files.id(name) else {
            return self.links_to_unlisted(name);
        };
        let incoming = self.incoming.get_or_init(|| self.reversed(index));
        let first = incoming.partition_point(|edge| edge.file < file);
        let own = incoming[first..]
            .iter()
            .take_while(|edge| edge.file == file);
        own.map(|edge| edge.reference).collect()
    }

    fn links_to_unlisted(&self, name: &str) -> Vec<ReferenceId> {
        let mut references = Vec::new();
        for (position, outgoing) in self.outgoing.iter().enumerate() {
            for edge in outgoing
                .unlisted_edges()
                .iter()
                .filter(|edge| edge.file == name)
            {
                references.push(ReferenceId::Link {
                    page: PageId::at(position),
                    number: edge.link,
                });
            }
        }
        references
    }

    fn reversed(&self, index: &Index) -> Vec<Incoming> {
        let mut incoming = Vec::new();
        for (position, outgoing) in self.outgoing.iter().enumerate() {
            incoming.extend(outgoing.edges().map(|(number, file)| Incoming {
                file,
                reference: ReferenceId::Link {
                    page: PageId::at(position),
                    number: number as u32,
                },
            }));
        }
        let mut add = |name: &str, reference| {
            if let Some(file) = index.files.id(name) {
                incoming.push(Incoming { file, reference });
            }
        };
        for (part, hosts) in index.includes.included_pages() {
            for &host in hosts {
                add(&index[part].path, ReferenceId::Include { host });
            }
        }
        for (entry, listed) in (0..).zip(self.navigation_entries()) {
            for name in listed.target.files() {
                add(name, ReferenceId::Navigation { entry });
            }
        }
        // Not in parallel: a thread that waits for rayon takes other work, which may ask for this list.
        incoming.sort_unstable();
        incoming
    }
}

impl Failure {
    fn in_page<'a>(&'a self, index: &'a Index, page: PageId) -> FailedLink<'a> {
        FailedLink {
            page,
            number: self.link,
            link: index[page].link(self.link),
            verdict: &self.verdict,
            certain: self.certain,
        }
    }
}
