//! Every page's record, to be found by id, by file or by URL.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::conventions::{Catalogue, Conventions};
use super::includes::Includes;
use super::record::{PageId, PageRecord, Role};
use crate::files::{FileId, FileList};
use crate::site::{Files, Names, Routes, SiteId, Sites};

/// The record of every page, by its path, URLs and names.
#[derive(Default)]
pub struct Index {
    pages: Vec<Arc<PageRecord>>,
    pub(super) files: Arc<FileList>,
    /// For each file.
    page_of_file: Vec<Option<PageId>>,
    pub(super) routes: FxHashMap<SiteId, Routes>,
    pub(super) names: Names,
    pub(super) includes: Includes,
    /// Learnt by `LinkGraph`, once every link has been followed without them.
    pub conventions: Conventions,
    catalogue: Catalogue,
}

impl std::ops::Index<PageId> for Index {
    type Output = PageRecord;

    fn index(&self, page: PageId) -> &PageRecord {
        &self.pages[page.position()]
    }
}

impl Index {
    /// `listed` has every file that is read in a role other than `Included`.
    pub fn new(
        pages: Vec<Arc<PageRecord>>,
        listed: Arc<FileList>,
        sites: &Sites,
        files: &dyn Files,
    ) -> Self {
        let mut index = Self {
            page_of_file: vec![None; listed.all().len()],
            files: listed,
            routes: sites
                .iter()
                .map(|(site, _)| (site, Routes::default()))
                .collect(),
            ..Self::default()
        };
        for (position, page) in pages.iter().enumerate() {
            if page.role != Role::Included {
                index.add_own_page(PageId::at(position), page);
            }
        }
        index.pages = pages;
        index.includes = index.find_includes(files);
        index
    }

    fn add_own_page(&mut self, id: PageId, page: &PageRecord) {
        if let Some(file) = self.files.id(&page.path) {
            self.page_of_file[file.position()] = Some(id);
        }
        let routes = self.routes.entry(page.site).or_default();
        for url in page.all_urls.iter() {
            routes.add(url, &page.path);
        }
    }

    fn find_includes(&self, files: &dyn Files) -> Includes {
        let read_for_hosts: FxHashMap<(SiteId, &str), PageId> = self
            .iter()
            .filter(|(_, page)| page.role == Role::Included)
            .map(|(id, page)| ((page.site, page.path.as_str()), id))
            .collect();
        let mut includes = Includes::default();
        for (host, page) in self.iter() {
            // Every fragment that misses goes through a page's parts, so each counts once.
            let mut seen = FxHashSet::default();
            for file in page.included_files(files).filter(|file| seen.insert(*file)) {
                let Some(file) = file else {
                    includes.add_absent_part(host);
                    continue;
                };
                let own = self.page_at(file);
                // A file that was not read is code, which has no anchors.
                if let Some(part) = read_for_hosts.get(&(page.site, file)).copied().or(own) {
                    includes.add_part(host, part);
                }
                if let Some(own) = own {
                    includes.add_host(own, host);
                }
            }
        }
        includes
    }

    pub fn len(&self) -> usize {
        self.pages.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (PageId, &PageRecord)> + Clone {
        let numbered = self.pages.iter().enumerate();
        numbered.map(|(position, page)| (PageId::at(position), &**page))
    }

    /// The pages of the KB itself, by path.
    pub fn members(&self) -> impl Iterator<Item = (PageId, &PageRecord)> + Clone {
        self.iter().filter(|(_, page)| page.role == Role::Member)
    }

    /// The record of a file as its own site reads it.
    pub fn page_at(&self, file: &str) -> Option<PageId> {
        self.page_of(self.files.id(file)?)
    }

    /// The listing's own copy of a file's name.
    pub fn listed_name(&self, file: &str) -> Option<&str> {
        Some(&self.files.all()[self.files.id(file)?.position()])
    }

    pub fn page_of(&self, file: FileId) -> Option<PageId> {
        self.page_of_file[file.position()]
    }

    /// Whether the site builds a page of the KB.
    pub fn is_active(&self, site: SiteId) -> bool {
        self.members().any(|(_, page)| page.site == site)
    }

    /// The new record must have the same place as the old one.
    pub fn replace(&mut self, page: PageId, record: Arc<PageRecord>) {
        self.pages[page.position()] = record;
    }

    pub fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }
}
