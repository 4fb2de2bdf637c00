//! Finds a repository's sites by their markers, and gives each page to one of them.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::files::Files;
use super::generators::{FALLBACK, KINDS};
use super::instance::Site;
use super::kind::Kind;
use super::setup::{Options, Origin, Setup};

/// One of a repository's sites.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SiteId(pub(super) u32);

/// The sites of a repository. The last takes every page that no other claims.
pub struct Sites(pub(super) Vec<Site>);

impl std::ops::Index<SiteId> for Sites {
    type Output = Site;

    fn index(&self, id: SiteId) -> &Site {
        &self.0[id.0 as usize]
    }
}

impl Sites {
    pub fn detect<'a>(files: &dyn Files, markers: &'a [String], options: Options<'a>) -> Self {
        let mut sites = Vec::new();
        let mut overlays = Vec::new();
        let mut neighbourhoods = Vec::new();
        let mut open = |kind: &Kind, folder: &str, origin: Origin| {
            let setup = Setup {
                folder,
                origin,
                files,
                options,
                neighbourhoods: &neighbourhoods,
                doubts: Vec::new(),
                unreadable: Vec::new(),
            };
            let site = Site::open(kind, setup);
            neighbourhoods.extend(site.neighbourhood());
            overlays.extend(site.overlays(files));
            sites.push(site);
        };
        for kind in KINDS {
            if options.generator.is_some_and(|name| name != kind.name) {
                continue;
            }
            let folders = kind.folders(markers, files);
            if folders.is_empty() && options.generator.is_some() {
                open(kind, options.root, Origin::Assumed);
            }
            for folder in folders {
                open(kind, folder, Origin::Marker);
            }
        }
        open(FALLBACK, "", Origin::Assumed);
        // After the others, so that a site with settings of its own keeps its pages.
        let fallback = sites.pop();
        sites.extend(overlays.into_iter().chain(fallback));
        Self(sites)
    }

    pub fn iter(&self) -> impl Iterator<Item = (SiteId, &Site)> {
        (0..).map(SiteId).zip(&self.0)
    }

    /// The site whose content folder is nearest to the page. Of two that are as near, the earlier.
    pub fn id_of(&self, page: &str) -> SiteId {
        self.iter()
            .filter_map(|(id, site)| Some((id, site.content_folder(page)?)))
            .min_by_key(|(_, folder)| Reverse(folder.len()))
            .map_or(self.fallback(), |(id, _)| id)
    }

    pub fn of(&self, page: &str) -> &Site {
        &self[self.id_of(page)]
    }

    /// Whether a generator builds the page.
    pub fn is_claimed(&self, page: &str) -> bool {
        self.id_of(page) != self.fallback()
    }

    /// The site of the pages that no generator claims.
    pub fn fallback(&self) -> SiteId {
        SiteId(self.0.len() as u32 - 1)
    }
}
