//! The files of one KB: which are its pages, and the answers to what sites ask about the rest.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Scratch;
use super::ignores::{self, Ignores};
use super::paths::shown;
use super::questions::{self, Log};
use super::root::Root;
use super::storage::Kind;
use super::walk::{Listing, UnreadableFolder};
use crate::config;
use crate::files::FileList;
use crate::site::Files;
use crate::text::{nfc, path};

/// The files of a repository, as one walk found them.
pub struct Tree {
    pub root: Root,
    /// KBs inside this one, which have a config of their own.
    pub nested: Vec<String>,
    pub(super) listing: Listing,
    ignores: Ignores,
    submodules: OnceLock<Vec<String>>,
    /// The pages that a site has read for itself, as it reads a table of contents.
    pages_read_by_sites: Mutex<FxHashSet<String>>,
    /// Thousands of links may miss one file, and each answer takes a look at the disk.
    absences: RwLock<FxHashMap<String, Option<&'static str>>>,
    pub(super) log: Log,
}

impl Tree {
    /// Answers each question from the storage, and never lists the KB.
    pub fn unwalked(root: &Root) -> Self {
        Self {
            root: root.clone(),
            nested: Vec::new(),
            listing: Listing::default(),
            ignores: Ignores::default(),
            submodules: OnceLock::new(),
            pages_read_by_sites: Mutex::default(),
            absences: RwLock::default(),
            log: Log::default(),
        }
    }

    /// Lists `start`, which is the KB's folder or one above it.
    pub(super) fn walk(root: &Root, start: &str) -> Self {
        let mut tree = Self::unwalked(root);
        tree.listing = Listing::walk(root, start, &tree.ignores);
        tree.nested = tree.find_nested();
        tree
    }

    /// Only the outermost, since each finds those inside itself.
    fn find_nested(&self) -> Vec<String> {
        let mut nested = Vec::new();
        for file in self.listing.files.all() {
            let folder = path::parent(file);
            if path::file_name(file) == config::FILE_NAME
                && folder != self.root.folder
                && self.root.may_hold_pages(folder)
                && !self.is_foreign(folder)
            {
                nested.push(folder);
            }
        }
        let is_outermost =
            |folder: &&str| !path::ancestors(folder).any(|outer| nested.contains(&outer));
        nested
            .iter()
            .copied()
            .filter(is_outermost)
            .map(str::to_owned)
            .collect()
    }

    pub fn files(&self) -> &Arc<FileList> {
        &self.listing.files
    }

    pub fn path(&self, file: &str) -> PathBuf {
        match self.listing.respelled.get(file) {
            Some(real) => real.clone(),
            None => self.root.base.join(file),
        }
    }

    /// The name that the listing has, or would have, for a path in the repository.
    pub fn name(&self, file: &Path) -> Option<String> {
        if !file.starts_with(&self.root.base) {
            return None;
        }
        let spelled = shown(file, &self.root.base);
        if self.listing.files.id(&spelled).is_some() {
            return Some(spelled);
        }
        Some(nfc(&spelled).into_owned())
    }

    /// A listed file's name as the disk spells it, if that differs.
    pub fn real_name(&self, file: &str) -> Option<String> {
        Some(shown(self.listing.respelled.get(file)?, &self.root.base))
    }

    /// Whether it lies in another repository, inside this one.
    pub fn is_foreign(&self, file: &str) -> bool {
        self.listing.repositories.iter().any(|repository| {
            let is_ours = path::within(repository, &self.root.folder).is_some();
            !is_ours && path::within(repository, file).is_some()
        })
    }

    /// Whether a listed file is a page of this KB. A symlink is checked under its target's name.
    pub fn is_member(&self, file: &str) -> bool {
        self.root.is_page(file)
            && !self.is_symlink(file)
            && !self.is_foreign(file)
            && !self
                .nested
                .iter()
                .any(|folder| path::within(folder, file).is_some())
    }

    pub fn is_symlink(&self, file: &str) -> bool {
        self.listing.symlinks.contains(file)
    }

    /// The listed pages that are symlinks, and so change when other files do.
    pub fn symlinked_pages(&self) -> impl Iterator<Item = &String> {
        self.listing
            .symlinks
            .iter()
            .filter(|file| path::is_page(file))
    }

    pub fn pages(&self) -> impl Iterator<Item = &str> {
        let files = self.listing.files.all().iter().map(String::as_str);
        files.filter(|file| self.is_member(file))
    }

    /// The name of a canonical path, if it is a page of the KB. The KB need not have been listed.
    pub fn page_at(&self, file: &Path) -> Option<String> {
        let page = self.root.name_of(file)?;
        (self.root.is_page(&page) && !self.is_ignored(&page)).then_some(page)
    }

    /// The folders of the KB that could not be listed.
    pub fn unreadable_folders(&self) -> impl Iterator<Item = &UnreadableFolder> {
        let all = self.listing.unreadable.iter();
        all.filter(|unreadable| self.root.may_hold_pages(&unreadable.folder))
    }

    pub fn is_ignored(&self, file: &str) -> bool {
        self.ignores.covers(&self.root, file, Kind::File)
    }

    /// The places of the repository's ignore files that bear on the KB. Some may not exist.
    pub fn ignore_files(&self) -> Vec<String> {
        let own = path::child(&self.root.folder, ignores::FILE_NAME);
        let above = path::ancestors(&own).map(|folder| path::child(folder, ignores::FILE_NAME));
        let mut files: Vec<String> = above
            .chain(self.listing.ignore_files.iter().cloned())
            .collect();
        files.push(".git/info/exclude".to_owned());
        files
    }

    /// The Markdown files in the KB's hidden folders that git does not ignore.
    pub fn hidden_pages(&self) -> Vec<String> {
        let is_ours = |folder: &&String| {
            let name = path::file_name(folder);
            name.starts_with('.')
                && name != ".git"
                && !Scratch::is_named(name)
                && self.root.may_hold_pages(path::parent(folder))
                && !self.is_symlink(folder)
                && self.is_member(&path::child(path::parent(folder), "index.md"))
        };
        let mut folders: Vec<String> = self
            .listing
            .closed
            .iter()
            .filter(is_ours)
            .cloned()
            .collect();
        let mut pages = Vec::new();
        while let Some(folder) = folders.pop() {
            let entries: Vec<_> = self
                .root
                .storage
                .list(&self.path(&folder))
                .into_iter()
                .flatten()
                .flatten()
                .collect();
            if entries.iter().any(|entry| entry.name == ".git") {
                continue;
            }
            for entry in entries.iter().filter(|entry| entry.name != "node_modules") {
                let name = path::child(&folder, &entry.name.to_string_lossy());
                match entry.kind {
                    Kind::Folder if !self.is_ignored_folder(&name) => folders.push(name),
                    Kind::File
                        if path::is_page(&name)
                            && !self.is_ignored(&name)
                            && !self
                                .root
                                .config
                                .exclude
                                .matches(self.root.local(&name).as_str()) =>
                    {
                        pages.push(name)
                    }
                    _ => {}
                }
            }
        }
        pages
    }

    pub fn is_ignored_folder(&self, folder: &str) -> bool {
        self.ignores.covers(&self.root, folder, Kind::Folder)
    }

    pub fn was_read_by_a_site(&self, page: &str) -> bool {
        let read = self.pages_read_by_sites.lock();
        read.unwrap_or_else(PoisonError::into_inner).contains(page)
    }

    /// Whether the listing would have this path, if it existed and git did not ignore it.
    fn is_listed_place(&self, file: &str) -> bool {
        for folder in path::ancestors(file) {
            if self.listing.folders.contains(folder) {
                return true;
            } else if self.listing.closed.contains(folder) {
                return false;
            }
        }
        false
    }

    fn is_unlisted(&self, kind: Kind, name: &str) -> bool {
        let question = if kind == Kind::File {
            questions::Kind::IsFile
        } else {
            questions::Kind::IsFolder
        };
        !self.is_listed_place(name)
            && self
                .log
                .note(question, name, self.root.storage.is(kind, &self.path(name)))
    }

    /// The folders that `.gitmodules` names, checked out or not.
    pub fn submodules(&self) -> &[String] {
        self.submodules.get_or_init(|| {
            let source = self.read(".gitmodules").unwrap_or_default();
            let settings = source.lines().filter_map(|line| line.split_once('='));
            let paths = settings.filter(|(key, _)| key.trim() == "path");
            paths.map(|(_, folder)| folder.trim().to_owned()).collect()
        })
    }

    fn is_in_absent_submodule(&self, file: &str) -> bool {
        self.submodules()
            .iter()
            .any(|folder| path::within(folder, file).is_some() && self.under(folder).is_empty())
    }

    /// Whether something is there, under exactly this name, that the listing passed over.
    fn is_irregular(&self, file: &str) -> bool {
        let Ok(status) = self.root.storage.status(&self.path(file)) else {
            return false;
        };
        if status.kind == Kind::Folder && !status.is_symlink {
            return false;
        }
        // Where the disk ignores letter case, a wrongly cased link finds a file that the server will not.
        std::iter::once(file)
            .chain(path::ancestors(file))
            .take_while(|step| !step.is_empty() && !self.listing.folders.contains(*step))
            .all(|step| {
                self.list(path::parent(step))
                    .iter()
                    .any(|name| name == path::file_name(step))
            })
    }
}

impl Files for Tree {
    fn read(&self, file: &str) -> Option<String> {
        if path::is_page(file) {
            let read = self.pages_read_by_sites.lock();
            read.unwrap_or_else(PoisonError::into_inner)
                .insert(file.to_owned());
        }
        self.log.note(
            questions::Kind::Read,
            file,
            self.root.storage.text(&self.path(file)).ok(),
        )
    }

    fn is_file(&self, file: &str) -> bool {
        self.listing.files.id(file).is_some() || self.is_unlisted(Kind::File, file)
    }

    fn is_folder(&self, folder: &str) -> bool {
        self.listing.folders.contains(folder)
            || self.listing.closed.contains(folder)
            || self.is_unlisted(Kind::Folder, folder)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = self
            .root
            .storage
            .list(&self.path(folder))
            .into_iter()
            .flatten();
        let mut names: Vec<String> = entries
            .filter_map(|entry| entry.ok()?.name.into_string().ok())
            .collect();
        names.sort_unstable();
        self.log.note(questions::Kind::List, folder, names)
    }

    fn under(&self, folder: &str) -> &[String] {
        self.listing.files.under(folder)
    }

    fn why_absent(&self, file: &str) -> Option<String> {
        let known = self
            .absences
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(file)
            .copied();
        let reason = known.unwrap_or_else(|| {
            let reason = self.reason_for_absence(file);
            let mut absences = self
                .absences
                .write()
                .unwrap_or_else(PoisonError::into_inner);
            absences.insert(file.to_owned(), reason);
            reason
        });
        self.log
            .note(questions::Kind::WhyAbsent, file, reason.map(str::to_owned))
    }
}

impl Tree {
    fn reason_for_absence(&self, file: &str) -> Option<&'static str> {
        let kind = match path::extension(file) {
            Some(_) => Kind::File,
            None => Kind::Folder,
        };
        let mut unreadable = self.listing.unreadable.iter();
        let reason = if self.ignores.covers(&self.root, file, kind) {
            "git ignores it, so a build may make it"
        } else if self
            .ignores
            .tracked
            .is_outside_sparse_checkout(&self.root, file)
        {
            "git has it, outside this sparse checkout"
        } else if path::ancestors(file)
            .chain([file])
            .any(|step| self.ignores.tracked.is_symlink_as_file(&self.root, step))
        {
            "it lies behind a symlink that git has written as a plain file"
        } else if self.is_in_absent_submodule(file) {
            "it lies in a submodule that is not checked out"
        } else if unreadable.any(|unreadable| path::within(&unreadable.folder, file).is_some()) {
            "its folder could not be read"
        } else if path::ancestors(file).any(|folder| self.is_symlink(folder)) {
            "it lies behind a symlink"
        } else if self.is_irregular(file) {
            "it is not a regular file"
        } else {
            return None;
        };
        Some(reason)
    }
}
