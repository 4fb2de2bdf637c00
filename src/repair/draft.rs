//! Collects the edits of a plan, and tries them on an overlay.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::plan::{Left, Plan, Unwritten};
use super::reference::Reference;
use super::relocation::Renames;
use crate::analysis::{Analysis, Filter};
use crate::config::BASELINE_NAME;
use crate::edit::{ChangeSet, FileChange, Moves};
use crate::error::{Error, Result};
use crate::finding::{Finding, FindingKey, Severity, Tally};
use crate::text::{Edit, apply, counted, path};

pub struct Draft<'a> {
    pub before: &'a Analysis,
    pub renames: &'a Renames,
    moves: Moves,
    files: BTreeMap<String, EditedFile>,
    /// For each file and the old text of a reference in it, the new text. Findings are known by that text.
    subjects: FxHashMap<(String, String), String>,
    repaired: usize,
    pub unwritten: Vec<Unwritten>,
}

struct EditedFile {
    source: String,
    /// By where they start.
    edits: BTreeMap<usize, Edit>,
}

impl<'a> Draft<'a> {
    pub fn new(before: &'a Analysis, moves: Moves, renames: &'a Renames) -> Self {
        Self {
            before,
            renames,
            moves,
            files: BTreeMap::new(),
            subjects: FxHashMap::default(),
            repaired: 0,
            unwritten: Vec::new(),
        }
    }

    fn file(&mut self, name: &str) -> Result<&mut EditedFile> {
        let tree = &self.before.workspace().tree;
        Ok(match self.files.entry(name.to_owned()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let source = tree.root.storage.text(&tree.path(name));
                entry.insert(EditedFile {
                    source: source.map_err(|cause| Error::at(name, cause))?,
                    edits: BTreeMap::new(),
                })
            }
        })
    }

    /// A file's text, without the edits.
    pub fn source(&mut self, name: &str) -> Result<&str> {
        Ok(&self.file(name)?.source)
    }

    /// Adds edits to a file, unless one of them overlaps an earlier edit.
    pub fn edit(&mut self, name: &str, edits: &[Edit]) -> Result<bool> {
        let file = self.file(name)?;
        let is_free = |edit: &Edit| {
            let earlier = file
                .edits
                .range(..edit.span.end.max(edit.span.start + 1))
                .next_back();
            file.source.get(edit.span.clone()).is_some()
                && earlier.is_none_or(|(start, other)| {
                    other.span.end <= edit.span.start && *start != edit.span.start
                })
        };
        if !edits.iter().all(is_free) {
            return Ok(false);
        }
        file.edits
            .extend(edits.iter().map(|edit| (edit.span.start, edit.clone())));
        Ok(true)
    }

    pub fn fix(&mut self, name: &str, edits: &[Edit]) -> Result<()> {
        if !self.before.workspace().tree.is_symlink(name) && self.edit(name, edits)? {
            self.repaired += 1;
        }
        Ok(())
    }

    /// Makes one more change to a file, at its place in the text as it is edited so far. False if
    /// `edit_in` finds none.
    pub fn revise(&mut self, name: &str, edit_in: impl Fn(&str) -> Option<Edit>) -> Result<bool> {
        let file = self.file(name)?;
        let edited = apply(&file.source, file.edits.values());
        let Some(edit) = edit_in(&edited) else {
            return Ok(false);
        };
        let whole = Edit {
            span: 0..file.source.len(),
            text: apply(&edited, [&edit]),
        };
        file.edits = BTreeMap::from([(0, whole)]);
        Ok(true)
    }

    pub fn count_repair(&mut self) {
        self.repaired += 1;
    }

    pub fn is_empty(&self) -> bool {
        self.files.values().all(|file| file.edits.is_empty())
    }

    /// By each file's name after the moves, and then by where they start.
    pub fn into_edits(self) -> BTreeMap<String, BTreeMap<usize, Edit>> {
        let files = self.files.into_iter();
        files
            .map(|(name, file)| (self.renames.after(&name), file.edits))
            .collect()
    }

    pub fn set_path(&mut self, reference: &Reference, plain: &str) -> Result<()> {
        let edit = reference.path_edit(self.source(&reference.file)?, plain);
        let key = (reference.file.clone(), reference.text.clone());
        self.subjects.insert(key, reference.text_with_path(plain));
        self.rewrite(reference, edit)
    }

    pub fn set_fragment(&mut self, reference: &Reference, plain: &str) -> Result<()> {
        let edit = reference.fragment_edit(self.source(&reference.file)?, plain);
        self.rewrite(reference, edit)
    }

    /// Takes the place of an earlier rewriting of the same reference.
    fn rewrite(&mut self, reference: &Reference, edit: Option<Edit>) -> Result<()> {
        self.restore(reference)?;
        let tree = &self.before.workspace().tree;
        if tree.root.is_verbatim(&reference.file) {
            self.leave(reference, "that page is kept verbatim");
        } else if !tree.is_symlink(&reference.file)
            && let Some(edit) = edit
            && self.edit(&reference.file, &[edit])?
        {
            self.repaired += 1;
        } else {
            self.leave(
                reference,
                "it is not written out in one place that can be edited",
            );
        }
        Ok(())
    }

    /// Drops the edit to a reference.
    pub fn restore(&mut self, reference: &Reference) -> Result<()> {
        let Some(span) = reference.spelled.clone() else {
            return Ok(());
        };
        let edits = &mut self.file(&reference.file)?.edits;
        if let Some((&start, _)) = edits.range(span).next() {
            edits.remove(&start);
            self.repaired = self.repaired.saturating_sub(1);
        }
        Ok(())
    }

    pub fn leave(&mut self, reference: &Reference, reason: &'static str) {
        let reference = reference.clone();
        self.unwritten.push(Unwritten { reference, reason });
    }

    fn changes(&self) -> ChangeSet {
        let tree = &self.before.workspace().tree;
        let edited = self.files.iter().filter(|(_, file)| !file.edits.is_empty());
        let files = edited.map(|(name, file)| FileChange {
            file: tree.path(name),
            old: Some(file.source.clone()),
            edits: file.edits.values().cloned().collect(),
        });
        ChangeSet {
            files: files.collect(),
            moves: self.moves.clone(),
        }
    }

    /// The KB as it would be with the changes so far.
    pub fn trial(&self) -> Result<Analysis> {
        let root = self.before.root();
        let overlay = self.changes().overlay(root.storage.clone());
        Analysis::open(
            &root.over(Arc::new(overlay))?,
            Filter::at_least(Severity::High),
        )
    }

    /// Brings an earlier trial up to date.
    pub fn retry(&self, trial: &mut Analysis) -> Result<()> {
        let tree = &self.before.workspace().tree;
        let touched = self
            .files
            .keys()
            .map(|name| self.moves.after(&tree.path(name)));
        let touched: Vec<_> = touched.collect();
        if touched.is_empty() {
            return Ok(());
        }
        let overlay = self.changes().overlay(tree.root.storage.clone());
        trial.update(Arc::new(overlay), &touched)
    }

    /// What a finding is known by after the changes.
    fn key_after(&self, key: &FindingKey) -> FindingKey {
        let root = self.before.root();
        let file = path::join(&root.folder, &key.page).unwrap_or_default();
        let page = root.local(&self.renames.after(&file));
        let subject = self.subjects.get(&(file, key.subject.clone()));
        FindingKey::new(&page, &key.rule, subject.unwrap_or(&key.subject))
    }

    /// The blocking findings that `trial`, which is up to date, has and the KB does not have now.
    pub fn added_findings(&self, trial: &Analysis) -> Result<Vec<Finding>> {
        let old = self.before.findings()?;
        let old = old.iter().filter(|finding| finding.severity.blocks());
        let mut known: Tally = old.map(|finding| self.key_after(&finding.key())).collect();
        let mut added = trial.findings()?;
        added.retain(|finding| finding.severity.blocks() && !known.take(&finding.key()));
        Ok(added)
    }

    /// The plan, unless it adds a blocking finding.
    pub fn finish(self, trial: &Analysis) -> Result<Plan> {
        let added = self.added_findings(trial)?;
        if !added.is_empty() {
            return Err(refusal(trial, added));
        }
        self.into_plan()
    }

    /// The plan as it stands. The baseline follows the findings that it accepts.
    pub fn into_plan(self) -> Result<Plan> {
        let mut changes = self.changes();
        let root = self.before.root();
        if let Some(old) = root.baseline()? {
            let new = old.with_keys(|key| self.key_after(key));
            if new != old {
                let file = root.path().join(BASELINE_NAME);
                let change = FileChange::whole(file, root.read(BASELINE_NAME)?, new.to_text()?);
                changes.files.push(change);
            }
        }
        Ok(Plan {
            changes,
            repaired: self.repaired,
            left: Left::all(self.before, self.unwritten),
            notes: Vec::new(),
        })
    }
}

/// Says which blocking findings a change would add.
fn refusal(trial: &Analysis, mut added: Vec<Finding>) -> Error {
    const MOST_SHOWN: usize = 3;
    let count = counted(added.len(), "blocking finding");
    added.truncate(MOST_SHOWN);
    let report = match trial.report(added) {
        Ok(report) => report,
        Err(error) => return error,
    };
    let describe = |it: &Finding| {
        format!(
            "{}:{}: [{}] {}",
            it.path(),
            it.line(),
            it.rule(),
            it.message()
        )
    };
    let shown: Vec<String> = report.findings().iter().map(describe).collect();
    Error::new(format!(
        "nothing was changed, since it would add {count}: {}",
        shown.join("; ")
    ))
}
