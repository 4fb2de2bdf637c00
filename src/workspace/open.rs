//! A KB's files together with the sites that they make up.

use super::recording::RecordingFiles;
use super::root::Root;
use super::tree::Tree;
use crate::error::{Error, Result};
use crate::site::Sites;
use crate::text::path;

/// All that is known of a KB before any page is read.
pub struct Workspace {
    pub tree: Tree,
    pub sites: Sites,
    /// Equal for sites that were made from the same settings.
    pub sites_fingerprint: u64,
}

impl Workspace {
    /// Lists the KB. If it is only a part of a site, the rest is listed too, for links to lead to.
    pub fn open(root: &Root) -> Result<Self> {
        if let Err(error) = root.storage.list(&root.path()) {
            return Err(Error::at(root.path().display(), error));
        }
        let own = Self::walk(root, &root.folder);
        match own.folder_of_whole_sites() {
            start if start == root.folder => Ok(own),
            start => Ok(Self::walk(root, start)),
        }
    }

    /// Finds one page's site by looking above and beside it, in a time that does not grow with the KB.
    pub fn around(root: &Root, page: &str) -> Self {
        let tree = Tree::unwalked(root);
        let mut markers = tree.markers_above(page);
        let above = Self::detect(tree, markers.clone());
        if above.sites.is_claimed(page) {
            return above;
        }
        markers.extend(above.tree.markers_beside(page));
        Self::detect(above.tree, markers)
    }

    pub fn root(&self) -> &Root {
        &self.tree.root
    }

    fn walk(root: &Root, start: &str) -> Self {
        let tree = Tree::walk(root, start);
        let markers = tree.listed_markers(start);
        Self::detect(tree, markers)
    }

    fn detect(tree: Tree, mut markers: Vec<String>) -> Self {
        markers.sort_unstable();
        let recording = RecordingFiles::of(&tree);
        recording.note("markers", "", &markers);
        let sites = Sites::detect(&recording, &markers, tree.root.site_options());
        // The fingerprint covers what was asked so far.
        tree.log.clear();
        for (_, site) in sites.iter() {
            log::debug!("site: {} in `{}/`", site.name, site.folder);
        }
        Self {
            sites_fingerprint: recording.fingerprint(),
            tree,
            sites,
        }
    }

    /// The nearest folder that holds the KB and all of each site that builds a page of it.
    fn folder_of_whole_sites(&self) -> &str {
        let mut start = self.root().folder.as_str();
        for page in self.tree.pages() {
            if start.is_empty() {
                break;
            }
            if !self.sites.is_claimed(page) {
                continue;
            }
            let site = self.sites.of(page);
            for folder in [&site.folder, site.content_folder(page).unwrap_or_default()] {
                while path::within(start, folder).is_none() {
                    start = path::parent(start);
                }
            }
        }
        start
    }
}
