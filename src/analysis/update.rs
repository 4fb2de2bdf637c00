//! Brings an analysis up to date with changed files. The result is what a fresh one would be.
//!
//! An edit to a page costs that page and the links that its anchors serve. Any other change lists the
//! files and follows every link again, and reads only the pages that it can have affected.

use std::collections::BTreeSet;
use std::mem::take;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::environment::{Environment, today};
use super::kb::Analysis;
use super::known::KnownPages;
use super::pages::{PageEntry, Reading};
use crate::analysis::known_graph::Edits;
use crate::error::Result;
use crate::index::{PageId, Role};
use crate::workspace::{Kind, Storage};

struct EditedPage {
    id: PageId,
    now: PageEntry,
}

impl Analysis {
    /// `storage` is the new version of the files, and `changed` has each file that was edited, added or
    /// removed since the last. After an error the analysis must not be used.
    pub fn update(&mut self, storage: Arc<dyn Storage>, changed: &[PathBuf]) -> Result<()> {
        let tree = &mut self.environment.workspace.tree;
        tree.root.storage = storage;
        let mut names: BTreeSet<String> =
            changed.iter().filter_map(|file| tree.name(file)).collect();
        names.extend(tree.symlinked_pages().cloned());

        let is_outside = changed.iter().any(|file| tree.name(file).is_none());
        if !is_outside && let Some(edited) = self.as_plain_edits(&names) {
            return self.apply_edits(edited);
        }
        self.reopen(names)
    }

    /// Finds out by itself what has changed on the disk.
    pub fn refresh(&mut self) -> Result<()> {
        self.reopen(BTreeSet::new())
    }

    /// The pages as they now are, if nothing changed but their links, anchors and faults.
    fn as_plain_edits(&self, names: &BTreeSet<String>) -> Option<Vec<EditedPage>> {
        let is_read_twice = self
            .index
            .iter()
            .any(|(_, page)| page.role == Role::Included && names.contains(&page.path));
        if is_read_twice || self.environment.today != today() {
            return None;
        }
        names
            .par_iter()
            .map(|name| self.as_plain_edit(name))
            .collect()
    }

    fn as_plain_edit(&self, name: &str) -> Option<EditedPage> {
        let tree = &self.workspace().tree;
        let id = self.index.page_at(name)?;
        let status = tree.root.storage.status(&tree.path(name)).ok()?;
        let is_same_kind = status.kind == Kind::File && status.is_symlink == tree.is_symlink(name);
        if !is_same_kind || tree.was_read_by_a_site(name) {
            return None;
        }
        let now = self
            .environment
            .read_page(&Reading::of(&self.index[id]), &mut Vec::new());
        (now.record.hashes().place == self.index[id].hashes().place)
            .then_some(EditedPage { id, now })
    }

    fn apply_edits(&mut self, pages: Vec<EditedPage>) -> Result<()> {
        let mut edits = Edits::default();
        for EditedPage { id, now } in pages {
            edits.add(id, self.index[id].hashes(), now.record.hashes());
            self.index.replace(id, now.record.clone());
            self.entries.0[id.position()] = now;
        }
        self.follow_again(&edits)
    }

    fn reopen(&mut self, changed: BTreeSet<String>) -> Result<()> {
        let root = self.root().over(self.root().storage.clone())?;
        let environment = Environment::open(&root, self.environment.filter.clone())?;
        let mut known = KnownPages::none();
        if environment.fingerprint() == self.environment.fingerprint() {
            let pages = take(&mut self.entries).0;
            let unchanged = move |page: &PageEntry| !changed.contains(&page.record.path);
            known = KnownPages::in_order(pages.into_iter().filter(unchanged));
        }
        *self = Self::assemble(environment, known, None)?;
        Ok(())
    }
}
