//! Whether the pages that no generator claims were written for a site or a vault after all.
//!
//! One link that GitHub cannot follow is a slip. Many in one folder show another reader.

use rustc_hash::FxHashMap;

use super::{LONGEST_PATH, Resolver, Verdict};
use crate::index::record::{PageId, Role, StoredLink};
use crate::site::other_readers::{self, Sign};
use crate::site::{Lookup, Request, Target, decoded};
use crate::text::path;

/// The signs in each folder and all below it.
pub type Habits = FxHashMap<String, Signs>;

#[derive(Default)]
pub struct Signs {
    files: usize,
    routes: usize,
    notes: usize,
}

impl Signs {
    fn count(&mut self, sign: Sign) {
        match sign {
            Sign::File => self.files += 1,
            Sign::Route => self.routes += 1,
            Sign::Note => self.notes += 1,
        }
    }

    fn is_habit(&self, links: usize) -> bool {
        const FEWEST: usize = 3;
        const MOST_FILES_FOR_EACH: usize = 4;
        links >= FEWEST && links * MOST_FILES_FOR_EACH >= self.files
    }
}

impl Resolver<'_> {
    fn habits(&self) -> Habits {
        let mut habits = Habits::default();
        let fallback = self.sites.fallback();
        let lookup = self.lookup(fallback);
        for (_, page) in self.index.iter() {
            if page.site != fallback
                || page.role != Role::Member
                || self.sites.is_test_input(&page.path)
            {
                continue;
            }
            let mut own = Vec::new();
            for link in page.links() {
                let path = decoded(link.destination().path);
                if !path.is_empty() && path.len() <= LONGEST_PATH {
                    let request = Request {
                        from: &page.path,
                        from_url: None,
                        kind: link.kind,
                        path: &path,
                    };
                    own.extend(other_readers::sign(request, &lookup));
                }
            }
            if own.is_empty() {
                continue;
            }
            for folder in path::ancestors(&page.path) {
                let signs = habits.entry(folder.to_owned()).or_default();
                own.iter().for_each(|&sign| signs.count(sign));
            }
        }
        habits
    }

    /// Why a link that is broken on GitHub may work for the reader that its page was written for.
    pub(super) fn doubt_of_other_reader(
        &self,
        from: PageId,
        link: &StoredLink,
        verdict: &Verdict,
    ) -> Option<&'static str> {
        let page = &self.index[from];
        if page.site != self.sites.fallback() {
            return None;
        }
        let lookup = self.lookup(page.site);
        let destination = link.destination();
        let path = decoded(destination.path);
        if path.len() > LONGEST_PATH || destination.fragment.len() > LONGEST_PATH {
            return None;
        }
        if path.is_empty()
            && other_readers::is_hash_route(&page.path, &decoded(destination.fragment), &lookup)
        {
            return Some("a script may show the page of that name");
        }
        if !page.path.contains('/') && path::is_repository_page(&page.path) {
            return None;
        }

        let habits = self.index.habits.get_or_init(|| self.habits());
        let around = || path::ancestors(&page.path).filter_map(|folder| habits.get(folder));
        let is_site = around().any(|signs| signs.is_habit(signs.routes));
        let is_vault = around().any(|signs| signs.is_habit(signs.notes));
        let request = Request {
            from: &page.path,
            from_url: None,
            kind: link.kind,
            path: &path,
        };
        let may_work = |as_other: fn(Request, &Lookup) -> Target| match verdict {
            Verdict::NoAnchor { page, fragment } => self.index[*page].has_anchor_like(fragment),
            _ => !as_other(request, &lookup).is_missing(),
        };
        let is_route =
            matches!(verdict, Verdict::Missing(_)) && other_readers::is_route_shaped(&path);
        if is_site && (is_route || may_work(other_readers::as_route)) {
            Some("many links there are routes of a site whose generator was not detected")
        } else if is_vault && may_work(other_readers::as_note) {
            Some("its wikilinks show that folder to be a vault")
        } else {
            None
        }
    }
}
