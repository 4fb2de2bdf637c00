//! Which pages are spliced into which.

use rustc_hash::{FxHashMap, FxHashSet};

use super::record::PageId;

/// Past this many pages, a chain of includes is not followed further.
const MOST_RELATIVES: usize = 200;

/// Which pages splice in which others.
#[derive(Default)]
pub(super) struct Includes {
    /// For each page that includes others, those pages.
    parts: FxHashMap<PageId, Vec<PageId>>,
    /// For each page that others include, those others.
    hosts: FxHashMap<PageId, Vec<PageId>>,
    /// The pages that include a file which is not there.
    with_absent_part: FxHashSet<PageId>,
}

pub(super) struct Relatives {
    /// The page itself comes first.
    pub pages: Vec<PageId>,
    pub is_complete: bool,
}

impl Includes {
    pub fn add_part(&mut self, host: PageId, part: PageId) {
        self.parts.entry(host).or_default().push(part);
    }

    pub fn add_absent_part(&mut self, host: PageId) {
        self.with_absent_part.insert(host);
    }

    pub fn add_host(&mut self, part: PageId, host: PageId) {
        self.hosts.entry(part).or_default().push(host);
    }

    /// Each page that another includes, with the pages that do.
    pub fn included_pages(&self) -> impl Iterator<Item = (PageId, &[PageId])> {
        self.hosts
            .iter()
            .map(|(part, hosts)| (*part, hosts.as_slice()))
    }

    /// A page and all that it includes, at any depth.
    pub fn with_parts(&self, page: PageId) -> Relatives {
        let mut relatives = reach(&self.parts, page);
        if relatives
            .pages
            .iter()
            .any(|part| self.with_absent_part.contains(part))
        {
            relatives.is_complete = false;
        }
        relatives
    }

    /// A page and all that include it, at any depth.
    pub fn with_hosts(&self, page: PageId) -> Relatives {
        reach(&self.hosts, page)
    }

    /// These pages and all that show any of them, however many, and in whatever role they were read.
    pub fn with_all_hosts(&self, pages: &[PageId]) -> FxHashSet<PageId> {
        let mut hosts = self.hosts.clone();
        for (&host, parts) in &self.parts {
            for &part in parts {
                hosts.entry(part).or_default().push(host);
            }
        }
        let mut all = FxHashSet::default();
        let mut queue = pages.to_vec();
        while let Some(page) = queue.pop() {
            if all.insert(page) {
                queue.extend(hosts.get(&page).into_iter().flatten());
            }
        }
        all
    }
}

fn reach(edges: &FxHashMap<PageId, Vec<PageId>>, start: PageId) -> Relatives {
    let mut pages = vec![start];
    let mut seen = FxHashSet::default();
    let mut next = 0;
    while let Some(page) = pages.get(next) {
        for &other in edges.get(page).into_iter().flatten() {
            if pages.len() > MOST_RELATIVES {
                return Relatives {
                    pages,
                    is_complete: false,
                };
            }
            if other != start && seen.insert(other) {
                pages.push(other);
            }
        }
        next += 1;
    }
    Relatives {
        pages,
        is_complete: true,
    }
}
