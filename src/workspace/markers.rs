//! Finds the files that mark sites, in a listing or by looking around one page.

use super::storage::{Entry, Kind};
use super::tree::Tree;
use crate::config::is_skipped_folder;
use crate::site;
use crate::text::path;

impl Tree {
    /// The markers that the walk from `start` saw, and those above and beside it.
    pub(super) fn listed_markers(&self, start: &str) -> Vec<String> {
        let files = self.listing.files.all().iter();
        let listed = files.filter(|file| site::is_marker_name(path::file_name(file)));
        let mut markers: Vec<String> = listed
            .chain(&self.listing.hidden_markers)
            .cloned()
            .collect();
        if !start.is_empty() {
            markers.extend(self.markers_above(start));
            markers.extend(self.markers_beside(start));
        }
        markers
    }

    pub(super) fn markers_above(&self, file: &str) -> Vec<String> {
        path::ancestors(file)
            .flat_map(|folder| self.markers_in(folder))
            .collect()
    }

    /// A site may keep its pages outside its folder, as `website/` does with `../docs`.
    pub(super) fn markers_beside(&self, file: &str) -> Vec<String> {
        const USUAL_NAMES: [&str; 4] = ["website", "site", "www", "docs"];
        const MOST_ENTRIES: usize = 63;
        const MOST_UNUSUAL: usize = 16;
        let mut folders = Vec::new();
        for folder in path::ancestors(file) {
            folders.extend(USUAL_NAMES.map(|name| path::child(folder, name)));
        }
        // Among more entries than that, a site under an unusual name could be found only by luck.
        let top = self.entries_if_few("", MOST_ENTRIES).unwrap_or_default();
        let unusual = top
            .into_iter()
            .filter(|entry| entry.kind == Kind::Folder)
            .filter_map(|entry| entry.name.into_string().ok())
            .filter(|name| !is_skipped_folder(name) && !USUAL_NAMES.contains(&name.as_str()));
        folders.extend(unusual.take(MOST_UNUSUAL));
        folders.retain(|folder| path::within(folder, file).is_none());
        folders
            .iter()
            .flat_map(|folder| self.markers_in(folder))
            .collect()
    }

    /// `None` if the folder has more than `most`, which is found without listing it all.
    fn entries_if_few(&self, folder: &str, most: usize) -> Option<Vec<Entry>> {
        let Ok(listed) = self.root.storage.list(&self.path(folder)) else {
            return Some(Vec::new());
        };
        let entries: Vec<Entry> = listed.flatten().take(most + 1).collect();
        (entries.len() <= most).then_some(entries)
    }

    fn markers_in(&self, folder: &str) -> Vec<String> {
        const SMALL_FOLDER: usize = 200;
        let names: Vec<String> = match self.entries_if_few(folder, SMALL_FOLDER) {
            Some(entries) => entries
                .into_iter()
                .filter_map(|entry| entry.name.into_string().ok())
                .collect(),
            None => site::marker_names()
                .filter(|name| {
                    self.root
                        .storage
                        .status(&self.path(folder).join(name))
                        .is_ok()
                })
                .collect(),
        };
        let mut markers = Vec::new();
        for name in &names {
            if site::is_marker_name(name) {
                markers.push(path::child(folder, name));
            }
            for inner in site::settings_folders().filter(|inner| path::first_segment(inner) == name)
            {
                markers.extend(self.markers_in(&path::child(folder, inner)));
            }
        }
        markers
    }
}
