//! Brings an analysis up to date with changed files. The result is what a fresh one would be.
//!
//! An edit to a page costs that page and the links that its anchors serve. Any other change lists the
//! files and follows every link again, and reads only the pages that it can have affected.

use std::collections::BTreeSet;
use std::mem::take;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::basis::{Basis, today};
use super::kb::Analysis;
use super::known::KnownPages;
use super::pages::{Pages, ReadPage, Reading};
use crate::error::{Result, isolated};
use crate::index::{PageId, Role};
use crate::workspace::{Kind, Storage};

struct EditedPage {
    id: PageId,
    now: ReadPage,
}

impl Analysis {
    /// `storage` is the new version of the files, and `changed` has each file that was edited, added or
    /// removed since the last. After an error the analysis must not be used.
    pub fn update(&mut self, storage: Arc<dyn Storage>, changed: &[PathBuf]) -> Result<()> {
        let tree = &mut self.basis.workspace.tree;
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

    /// Finds out by itself what has changed on the disk. The analysis must be one that `is_kept`.
    pub fn refresh(&mut self) -> Result<()> {
        self.reopen(BTreeSet::new())
    }

    /// The pages as they now are, if nothing changed but their links, anchors and faults.
    fn as_plain_edits(&self, names: &BTreeSet<String>) -> Option<Vec<EditedPage>> {
        let is_read_twice = self
            .index
            .iter()
            .any(|(_, page)| page.role == Role::Included && names.contains(&page.path));
        if is_read_twice || self.basis.today != today() {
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
            .basis
            .read_page(&Reading::of(&self.index[id]), &mut Vec::new());
        now.record
            .has_same_place(&self.index[id])
            .then_some(EditedPage { id, now })
    }

    fn apply_edits(&mut self, pages: Vec<EditedPage>) -> Result<()> {
        let mut has_new_habits = false;
        let mut stale: Vec<PageId> = pages.iter().map(|page| page.id).collect();
        let mut new_anchors = Vec::new();
        for EditedPage { id, now } in pages {
            if !now.record.has_same_anchors(&self.index[id]) {
                new_anchors.push(id);
            }
            let old_signs = self.basis.resolver(&self.index).signs_of(id);
            self.index.replace(id, now.record);
            let new_signs = self.basis.resolver(&self.index).signs_of(id);
            has_new_habits |= self.index.replace_signs(id, old_signs, new_signs);
            self.facts[id.position()] = now.facts;
            self.page_findings[id.position()] = now.findings;
            self.contents[id.position()] = now.content;
            self.stamps[id.position()] = now.stamp;
        }
        if has_new_habits {
            stale.extend(self.graph.pages_with_failures());
        }
        isolated("resolving links", || {
            let resolver = self.basis.resolver(&self.index);
            self.graph.update(&resolver, &stale, &new_anchors);
            Ok(())
        })
    }

    fn reopen(&mut self, changed: BTreeSet<String>) -> Result<()> {
        let root = self.root().over(self.root().storage.clone())?;
        let basis = Basis::open(&root, self.basis.wanted.clone())?;
        let mut known = KnownPages::none();
        if basis.fingerprint() == self.basis.fingerprint() {
            let pages = Pages {
                records: take(&mut self.index).into_records(),
                facts: take(&mut self.facts),
                findings: take(&mut self.page_findings),
                contents: take(&mut self.contents),
                stamps: take(&mut self.stamps),
            };
            let unchanged = move |page: &ReadPage| !changed.contains(&page.record.path);
            known = KnownPages::in_order(pages.into_iter().filter(unchanged));
        }
        *self = Self::assemble(basis, known)?;
        Ok(())
    }
}
