//! Page summaries, and what each link comes to: found, missing or unknown. Only a missing target blocks.
//!
//! Sources are not kept. Each page is reduced to a `Summary`, and links are resolved among summaries.

mod anchors;
mod resolve;
mod suggest;
mod summary;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::site::{Files, Lookup, Names, Navigation, Routes, Site, Sites};
pub use resolve::{Failure, Resolution, Verdict};
pub use summary::{Role, StoredLink, Summary};

pub struct Index<'a> {
    pub pages: &'a [Summary],
    pub sites: &'a Sites,
    files: &'a dyn Files,
    by_path: FxHashMap<&'a str, usize>,
    /// For each site.
    routes: Vec<Routes>,
    names: Names,
    /// For each page that includes others, those pages. `None` stands for one that was not found.
    includes: FxHashMap<usize, Vec<Option<usize>>>,
    includers: FxHashMap<usize, Vec<usize>>,
}

impl<'a> Index<'a> {
    pub fn new(pages: &'a [Summary], sites: &'a Sites, files: &'a dyn Files) -> Self {
        let mut routes: Vec<Routes> = sites.all().iter().map(|_| Routes::default()).collect();
        let mut by_path = FxHashMap::with_capacity_and_hasher(pages.len(), Default::default());
        let mut guests = FxHashMap::default();
        for (position, page) in pages.iter().enumerate() {
            if page.role == Role::Guest {
                guests.insert((page.site, page.path.as_str()), position);
                continue;
            }
            by_path.insert(page.path.as_str(), position);
            page.all_urls
                .iter()
                .for_each(|url| routes[page.site].add(url, &page.path));
        }
        let (mut includes, mut includers) = (
            FxHashMap::<_, Vec<_>>::default(),
            FxHashMap::<_, Vec<_>>::default(),
        );
        for (position, page) in pages.iter().enumerate() {
            for file in page.included_files(files) {
                let own = file.and_then(|file| by_path.get(file).copied());
                let included = file
                    .and_then(|file| guests.get(&(page.site, file)).copied())
                    .or(own);
                // Any other file is code, which has no anchors.
                if file.is_none() || included.is_some() {
                    includes.entry(position).or_default().push(included);
                }
                if let Some(own) = own {
                    includers.entry(own).or_default().push(position);
                }
            }
        }
        Self {
            pages,
            sites,
            files,
            by_path,
            routes,
            names: Names::default(),
            includes,
            includers,
        }
    }

    pub fn position(&self, path: &str) -> Option<usize> {
        self.by_path.get(path).copied()
    }

    pub fn site_of(&self, page: &Summary) -> &'a Site {
        &self.sites.all()[page.site]
    }

    /// The navigation of each site that has a page of the KB.
    pub fn navigations(&self) -> Vec<Navigation> {
        let navigation = |(position, site): (usize, &Site)| {
            let is_active = self
                .pages
                .iter()
                .any(|page| page.site == position && page.role == Role::Member);
            if is_active {
                site.navigation(&self.lookup(position))
            } else {
                Navigation::Generated
            }
        };
        self.sites
            .all()
            .par_iter()
            .enumerate()
            .map(navigation)
            .collect()
    }

    fn lookup(&self, site: usize) -> Lookup<'_> {
        Lookup {
            files: self.files,
            routes: &self.routes[site],
            names: &self.names,
        }
    }
}
