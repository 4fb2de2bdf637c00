//! Whether the pages that no generator claims were written for a site or a vault after all.
//!
//! One link that GitHub cannot follow is a slip. Many in one folder show another reader.

use std::panic::resume_unwind;
use std::thread;

use rustc_hash::FxHashMap;

use super::{LONGEST_PATH, Resolver, Verdict};
use crate::index::record::{PageId, Role, StoredLink};
use crate::site::other_readers::{self, Sign};
use crate::site::{Lookup, Request, Target, decoded};
use crate::text::path;

/// The signs in each folder and all below it.
#[derive(Default)]
pub struct Habits(FxHashMap<String, Signs>);

#[derive(Default, Clone, Copy, PartialEq)]
pub struct Signs {
    files: usize,
    routes: usize,
    notes: usize,
}

impl Habits {
    /// Puts a page's new signs in the place of its old ones. Whether any folder gains or loses a habit.
    pub fn replace(&mut self, page: &str, old: Signs, new: Signs) -> bool {
        if old == new {
            return false;
        }
        let mut is_changed = false;
        for folder in path::ancestors(page) {
            let signs = self.0.entry(folder.to_owned()).or_default();
            let before = *signs;
            signs.files = signs.files + new.files - old.files;
            signs.routes = signs.routes + new.routes - old.routes;
            signs.notes = signs.notes + new.notes - old.notes;
            is_changed |= signs.show_site() != before.show_site()
                || signs.show_vault() != before.show_vault();
        }
        is_changed
    }
}

impl Signs {
    fn count(&mut self, sign: Sign) {
        match sign {
            Sign::File => self.files += 1,
            Sign::Route => self.routes += 1,
            Sign::Note => self.notes += 1,
        }
    }

    fn show_site(&self) -> bool {
        self.is_habit(self.routes)
    }

    fn show_vault(&self) -> bool {
        self.is_habit(self.notes)
    }

    fn is_habit(&self, links: usize) -> bool {
        const FEWEST: usize = 3;
        const MOST_FILES_FOR_EACH: usize = 4;
        links >= FEWEST && links * MOST_FILES_FOR_EACH >= self.files
    }
}

impl Resolver<'_> {
    fn habits(&self) -> Habits {
        let pages: Vec<PageId> = self.index.members().map(|(id, _)| id).collect();
        let share = pages.len().div_ceil(rayon::current_num_threads()).max(1);
        let count =
            |pages: &[PageId]| Vec::from_iter(pages.iter().map(|page| self.signs_of(*page)));
        // Every other link waits for this, which is 8% of a check of 6,000 notes. The threads
        // are not rayon's, since one that waits for rayon takes other work, which would wait for it.
        let signs: Vec<Signs> = thread::scope(|scope| {
            let threads: Vec<_> = pages
                .chunks(share)
                .map(|pages| scope.spawn(move || count(pages)))
                .collect();
            let counted = threads
                .into_iter()
                .map(|it| it.join().unwrap_or_else(|panic| resume_unwind(panic)));
            counted.flatten().collect()
        });
        let mut habits = Habits::default();
        for (page, signs) in pages.into_iter().zip(signs) {
            habits.replace(&self.index[page].path, Signs::default(), signs);
        }
        habits
    }

    pub fn signs_of(&self, page: PageId) -> Signs {
        let page = &self.index[page];
        let mut signs = Signs::default();
        if page.site != self.sites.fallback()
            || page.role != Role::Member
            || self.sites.is_test_input(&page.path)
        {
            return signs;
        }
        let lookup = self.lookup(page.site);
        for link in page.links() {
            let path = decoded(link.destination().path);
            let request = Request {
                from: &page.path,
                from_url: None,
                kind: link.kind,
                path: &path,
            };
            if !path.is_empty()
                && path.len() <= LONGEST_PATH
                && let Some(sign) = other_readers::sign(request, &lookup)
            {
                signs.count(sign);
            }
        }
        signs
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
        let around = || path::ancestors(&page.path).filter_map(|folder| habits.0.get(folder));
        let is_site = around().any(Signs::show_site);
        let is_vault = around().any(Signs::show_vault);
        let request = Request {
            from: &page.path,
            from_url: None,
            kind: link.kind,
            path: &path,
        };
        let may_work = |as_other: fn(Request, &Lookup) -> Target| match verdict {
            Verdict::NoAnchor { page, fragment } => self.index[*page].outline.has_id_like(fragment),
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
