//! The files of one KB, and the sites that they make up.

use std::fs;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::ignores::Ignores;
use super::walk::Listing;
use super::{Root, read_text};
use crate::config::{self, is_skipped_folder};
use crate::error::{Error, Result};
use crate::site::{self, Files, Sites};
use crate::text::path;

pub struct Disk<'a> {
    pub root: &'a Root,
    listing: Listing,
    /// KBs inside this one, which have a config of their own.
    pub nested: Vec<String>,
    ignores: Ignores,
    submodules: OnceLock<Vec<String>>,
}

impl<'a> Disk<'a> {
    /// Answers each question from the disk, and never lists the KB.
    pub fn unwalked(root: &'a Root) -> Self {
        Self {
            root,
            listing: Listing::default(),
            nested: Vec::new(),
            ignores: Ignores::default(),
            submodules: OnceLock::new(),
        }
    }

    /// Lists the KB. If it is only a part of a site, the rest of that site is listed too, for links to lead to.
    pub fn walk(root: &'a Root) -> Result<(Self, Sites)> {
        fs::read_dir(root.path()).map_err(|error| Error::at(root.path().display(), error))?;
        let (disk, sites) = Self::walk_from(root, &root.folder);
        let mut start = root.folder.as_str();
        for page in disk
            .pages()
            .take_while(|_| !root.folder.is_empty())
            .filter(|page| sites.is_claimed(page))
        {
            let site = sites.of(page);
            for folder in [
                site.folder.as_str(),
                site.content_folder(page).unwrap_or_default(),
            ] {
                while path::within(start, folder).is_none() {
                    start = path::parent(start);
                }
            }
        }
        Ok(if start == root.folder {
            (disk, sites)
        } else {
            Self::walk_from(root, start)
        })
    }

    fn walk_from(root: &'a Root, start: &str) -> (Self, Sites) {
        let mut disk = Self::unwalked(root);
        disk.listing = Listing::walk(&root.base, start, &disk.ignores);
        let configs = disk
            .listing
            .files
            .iter()
            .filter(|file| path::file_name(file) == config::FILE_NAME)
            .map(|file| path::parent(file));
        let is_inside = |folder: &&str| {
            *folder != root.folder
                && root.is_page(&path::child(folder, "index.md"))
                && !disk.is_foreign(folder)
        };
        let all: Vec<&str> = configs.filter(is_inside).collect();
        disk.nested = all
            .iter()
            .filter(|folder| !path::ancestors(folder).any(|outer| all.contains(&outer)))
            .map(|folder| (*folder).to_owned())
            .collect();

        let listed = disk
            .listing
            .files
            .iter()
            .filter(|file| site::is_marker_name(path::file_name(file)));
        let mut markers: Vec<String> = listed
            .chain(&disk.listing.hidden_markers)
            .cloned()
            .collect();
        if !start.is_empty() {
            markers.extend(path::ancestors(start).flat_map(|folder| disk.markers_in(folder)));
            markers.extend(disk.markers_beside(start));
        }
        let sites = Sites::detect(&disk, &markers, root.site_options());
        (disk, sites)
    }

    /// Finds one page's site by looking above and beside it, in a time that does not grow with the KB.
    pub fn sites_around(&self, page: &str) -> Sites {
        let mut markers: Vec<String> = path::ancestors(page)
            .flat_map(|folder| self.markers_in(folder))
            .collect();
        let sites = Sites::detect(self, &markers, self.root.site_options());
        if sites.is_claimed(page) {
            return sites;
        }
        markers.extend(self.markers_beside(page));
        Sites::detect(self, &markers, self.root.site_options())
    }

    fn markers_in(&self, folder: &str) -> Vec<String> {
        const SMALL_FOLDER: usize = 200;
        let entries = fs::read_dir(self.path(folder))
            .into_iter()
            .flatten()
            .flatten()
            .take(SMALL_FOLDER + 1);
        let mut names: Vec<String> = entries
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
            .collect();
        if names.len() > SMALL_FOLDER {
            names = site::marker_names()
                .filter(|name| self.path(folder).join(name).exists())
                .collect();
        }
        let split_config = names
            .iter()
            .any(|name| name == "config")
            .then(|| self.markers_in(&path::child(folder, "config/_default")));
        names
            .iter()
            .filter(|name| site::is_marker_name(name))
            .map(|name| path::child(folder, name))
            .chain(split_config.into_iter().flatten())
            .collect()
    }

    /// A site may keep its pages outside its folder, as `website/` does with `../docs`.
    fn markers_beside(&self, file: &str) -> Vec<String> {
        const USUAL_NAMES: [&str; 4] = ["website", "site", "www", "docs"];
        const MOST_ENTRIES: usize = 64;
        let mut folders = Vec::new();
        for folder in path::ancestors(file) {
            folders.extend(USUAL_NAMES.map(|name| path::child(folder, name)));
        }
        let entries: Vec<_> = fs::read_dir(&self.root.base)
            .into_iter()
            .flatten()
            .flatten()
            .take(MOST_ENTRIES)
            .collect();
        // Among more entries than that, a site under an unusual name could be found only by luck.
        let top = entries
            .iter()
            .filter(|_| entries.len() < MOST_ENTRIES)
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
            .filter_map(|entry| entry.file_name().into_string().ok());
        folders.extend(
            top.filter(|name| !is_skipped_folder(name) && !USUAL_NAMES.contains(&name.as_str()))
                .take(MOST_ENTRIES / 4),
        );
        folders
            .iter()
            .filter(|folder| path::within(folder, file).is_none())
            .flat_map(|folder| self.markers_in(folder))
            .collect()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.listing
            .renamed
            .get(file)
            .cloned()
            .unwrap_or_else(|| self.root.base.join(file))
    }

    /// A listed file's name as the disk spells it.
    pub fn real_name(&self, file: &str) -> Option<String> {
        Some(super::shown(
            self.listing.renamed.get(file)?,
            &self.root.base,
        ))
    }

    fn is_foreign(&self, file: &str) -> bool {
        let is_ours = |repository: &str| path::within(repository, &self.root.folder).is_some();
        self.listing
            .repositories
            .iter()
            .any(|repository| path::within(repository, file).is_some() && !is_ours(repository))
    }

    /// Whether a listed file is a page of this KB. A symlink is checked under its target's name.
    pub fn is_member(&self, file: &str) -> bool {
        let is_nested = || {
            self.nested
                .iter()
                .any(|folder| path::within(folder, file).is_some())
        };
        self.root.is_page(file)
            && !self.listing.symlinks.contains(file)
            && !self.is_foreign(file)
            && !is_nested()
    }

    pub fn pages(&self) -> impl Iterator<Item = &str> {
        self.listing
            .files
            .iter()
            .map(String::as_str)
            .filter(|file| self.is_member(file))
    }

    /// The folders of the KB that could not be listed, with the cause.
    pub fn unreadable_folders(&self) -> impl Iterator<Item = &(String, String)> {
        self.listing
            .unreadable
            .iter()
            .filter(|(folder, _)| self.root.is_page(&path::child(folder, "index.md")))
    }

    pub fn is_ignored(&self, file: &str) -> bool {
        self.ignores.covers(&self.root.base, file, false)
    }

    /// Whether the listing would have this path, if it existed and git did not ignore it.
    fn is_listed_place(&self, file: &str) -> bool {
        let is_listed = |folder: &str| {
            if self.listing.folders.contains(folder) {
                Some(true)
            } else {
                self.listing.closed.contains(folder).then_some(false)
            }
        };
        path::ancestors(file).find_map(is_listed).unwrap_or(false)
    }

    fn submodules(&self) -> &[String] {
        self.submodules.get_or_init(|| {
            let source = self.read(".gitmodules").unwrap_or_default();
            let settings = source.lines().filter_map(|line| line.split_once('='));
            settings
                .filter(|(key, _)| key.trim() == "path")
                .map(|(_, folder)| folder.trim().to_owned())
                .collect()
        })
    }
}

impl Files for Disk<'_> {
    fn read(&self, file: &str) -> Option<String> {
        read_text(&self.path(file)).ok()
    }

    fn is_file(&self, file: &str) -> bool {
        self.listing.file_set.contains(file)
            || !self.is_listed_place(file) && self.path(file).is_file()
    }

    fn is_folder(&self, folder: &str) -> bool {
        self.listing.folders.contains(folder)
            || self.listing.closed.contains(folder)
            || !self.is_listed_place(folder) && self.path(folder).is_dir()
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder))
            .into_iter()
            .flatten()
            .flatten();
        let mut names: Vec<String> = entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect();
        names.sort_unstable();
        names
    }

    fn under(&self, folder: &str) -> &[String] {
        let files = self.listing.files.as_slice();
        if folder.is_empty() {
            return files;
        }
        let prefix = format!("{folder}/");
        let rest = &files[files.partition_point(|file| *file < prefix)..];
        &rest[..rest.partition_point(|file| file.starts_with(&prefix))]
    }

    fn excuse(&self, file: &str) -> Option<String> {
        let holds = |folder: &str| path::within(folder, file).is_some();
        // Where the disk ignores letter case, a wrongly cased link finds a file that the server will not.
        let is_spelled_right = || {
            let mut unlisted = std::iter::once(file)
                .chain(path::ancestors(file))
                .take_while(|step| !step.is_empty() && !self.listing.folders.contains(*step));
            unlisted.all(|step| {
                self.list(path::parent(step))
                    .iter()
                    .any(|name| name == path::file_name(step))
            })
        };
        let reason = if self
            .ignores
            .covers(&self.root.base, file, path::extension(file).is_none())
        {
            "git ignores it, so a build may make it"
        } else if self
            .submodules()
            .iter()
            .any(|folder| holds(folder) && self.under(folder).is_empty())
        {
            "it lies in a submodule that is not checked out"
        } else if self
            .listing
            .unreadable
            .iter()
            .any(|(folder, _)| holds(folder))
        {
            "its folder could not be read"
        } else if path::ancestors(file).any(|folder| self.listing.symlinks.contains(folder)) {
            "it lies behind a symlink"
        } else if self
            .path(file)
            .symlink_metadata()
            .is_ok_and(|found| !found.is_dir())
            && is_spelled_right()
        {
            "it is not a regular file"
        } else {
            return None;
        };
        Some(reason.to_owned())
    }
}
