//! Collects the edits of a plan, and tries them on an overlay.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::mapping;
use super::obstacle::Obstacle;
use super::plan::{Left, Plan, Unwritten};
use super::relocation::Renames;
use super::texts::{EditedFile, Side, Texts};
use crate::analysis::{Analysis, Filter};
use crate::config::BASELINE_NAME;
use crate::edit::{ChangeSet, FileChange, Moves};
use crate::error::{Error, Result};
use crate::finding::{FileEdits, Finding, FindingKey, PlacedFinding, Severity, Tally};
use crate::index::Reference;
use crate::text::{Edit, apply, counted, path};

/// A plan in the making.
pub struct Draft<'a> {
    pub before: &'a Analysis,
    pub renames: &'a Renames,
    moves: Moves,
    pub texts: Texts,
    /// For each page that loses text or is removed, the page that its links then go to.
    pub heirs: BTreeMap<String, String>,
    /// The merged pages that had no title of their own, and so got a heading.
    pub given_titles: BTreeSet<String>,
    /// The new id of an element that goes to a page which has its old one, by its file and that old id.
    pub new_ids: BTreeMap<(String, String), String>,
    /// What each old blocking finding is known by afterwards.
    keys: BTreeMap<FindingKey, FindingKey>,
    repaired: usize,
    pub unwritten: Vec<Unwritten>,
    pub notes: Vec<String>,
}

impl<'a> Draft<'a> {
    pub fn new(before: &'a Analysis, moves: Moves, renames: &'a Renames) -> Self {
        Self {
            before,
            renames,
            moves,
            texts: Texts::default(),
            heirs: BTreeMap::new(),
            given_titles: BTreeSet::new(),
            new_ids: BTreeMap::new(),
            keys: BTreeMap::new(),
            repaired: 0,
            unwritten: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn file(&mut self, name: &str, side: Side) -> Result<&mut EditedFile> {
        self.texts.file(&self.before.workspace().tree, name, side)
    }

    /// A file's text, without the edits.
    pub fn source(&mut self, name: &str) -> Result<&str> {
        Ok(&self.file(name, Side::Staying)?.source)
    }

    /// Adds edits to a file, unless one of them overlaps an earlier edit.
    pub fn edit(&mut self, name: &str, edits: &[Edit]) -> Result<bool> {
        Ok(self.file(name, Side::Staying)?.add(edits))
    }

    /// Makes all the edits of one repair, or none.
    pub fn fix(&mut self, changes: &[FileEdits]) -> Result<()> {
        for FileEdits { file, edits } in changes {
            if self.before.workspace().tree.is_symlink(file)
                || !self.file(file, Side::Staying)?.has_room_for(edits)
            {
                return Ok(());
            }
        }
        for FileEdits { file, edits } in changes {
            self.edit(file, edits)?;
        }
        self.repaired += 1;
        Ok(())
    }

    /// Makes one more change to a file, at its place in the text as it is edited so far. False if
    /// `edit_in` finds none. The file's old positions are lost, so this comes after `accept`.
    pub fn revise(&mut self, name: &str, edit_in: impl Fn(&str) -> Option<Edit>) -> Result<bool> {
        let file = self.file(name, Side::Staying)?;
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
        self.texts.files.values().all(|file| file.edits.is_empty())
    }

    /// By each file's name after the moves, and then by where they start.
    pub fn into_edits(self) -> BTreeMap<String, BTreeMap<usize, Edit>> {
        self.texts
            .files
            .into_iter()
            .map(|((name, _), file)| (self.renames.after(&name), file.edits))
            .collect()
    }

    pub fn set_path(&mut self, reference: &Reference, plain: &str) -> Result<()> {
        self.set_destination(reference, Side::Staying, Some(plain), None)
    }

    /// Gives a reference another path, fragment or both, in place of any earlier rewriting of it. An
    /// empty fragment is dropped.
    pub fn set_destination(
        &mut self,
        reference: &Reference,
        side: Side,
        path: Option<&str>,
        fragment: Option<&str>,
    ) -> Result<()> {
        self.restore(reference, side)?;
        let tree = &self.before.workspace().tree;
        let file = self.file(&reference.file, side)?;
        if tree.root.is_verbatim(&reference.file) {
            self.leave(reference, Obstacle::VerbatimPage);
        } else if !tree.is_symlink(&reference.file)
            && reference
                .edit_to(&file.source, path, fragment)
                .is_some_and(|edit| file.add(&[edit]))
        {
            // Its other uses have asked for the same edit.
            file.add(
                path.and_then(|path| reference.label_edit(&file.source, path))
                    .as_slice(),
            );
            self.repaired += 1;
        } else {
            self.leave(reference, Obstacle::NotInOnePlace);
        }
        Ok(())
    }

    /// Drops the edit to a reference.
    pub fn restore(&mut self, reference: &Reference, side: Side) -> Result<()> {
        let Some(span) = reference.spelled.clone() else {
            return Ok(());
        };
        let edits = &mut self.file(&reference.file, side)?.edits;
        if let Some((&start, _)) = edits.range(span).next() {
            edits.remove(&start);
            self.repaired = self.repaired.saturating_sub(1);
        }
        Ok(())
    }

    pub fn leave(&mut self, reference: &Reference, reason: Obstacle) {
        self.unwritten.push(Unwritten {
            reference: reference.clone(),
            reason,
        });
    }

    fn changes(&self) -> ChangeSet {
        ChangeSet {
            moves: self.moves.clone(),
            ..self.texts.changes(&self.before.workspace().tree)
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
        let names = self
            .texts
            .files
            .keys()
            .map(|(name, _)| name)
            .chain(self.texts.transfer.iter().map(|it| &it.to));
        let touched: Vec<_> = names
            .map(|name| self.moves.after(&tree.path(name)))
            .collect();
        if touched.is_empty() {
            return Ok(());
        }
        trial.update(
            Arc::new(self.changes().overlay(tree.root.storage.clone())),
            &touched,
        )
    }

    /// What a finding is known by if only its page moves.
    fn key_after(&self, key: &FindingKey) -> FindingKey {
        let root = self.before.root();
        let file = path::join(&root.folder, &key.page).unwrap_or_default();
        FindingKey::new(
            root.local(&self.renames.after(&file)).as_str(),
            &key.rule,
            &key.subject,
        )
    }

    /// The blocking findings that `trial`, which is up to date, has and the KB does not have now. An old
    /// one is known by its place, or else by its key.
    pub fn added_findings(&mut self, trial: &Analysis) -> Result<Vec<Finding>> {
        let mut old = self.before.findings()?;
        old.retain(|finding| finding.severity.blocks());
        let mut known: Tally = old
            .iter()
            .map(|finding| self.key_after(&finding.key()))
            .collect();
        let positions = self.texts.positions(self.renames);
        let mut by_place = BTreeMap::new();
        for finding in old.iter().filter(|finding| finding.fault.span.is_some()) {
            for position in positions.after(&finding.file, finding.fault.start()) {
                by_place.insert(
                    (position.file, position.at, kind_of(finding)),
                    finding.key(),
                );
            }
        }
        let mut added = trial.findings()?;
        added.retain(|finding| {
            let Some(key) = by_place.get(&(
                finding.file.clone(),
                finding.fault.start(),
                kind_of(finding),
            )) else {
                return finding.severity.blocks() && !known.take(&finding.key());
            };
            self.keys
                .entry(key.clone())
                .or_insert_with(|| finding.key());
            false
        });
        Ok(added)
    }

    /// Fails unless every reference leads where it must, and no blocking finding is added.
    pub fn accept(&mut self, trial: &Analysis) -> Result<()> {
        let verdict = mapping::verify(self, trial);
        let mut added = self.added_findings(trial)?;
        let positions = self.texts.positions(self.renames);
        for unsure in self
            .unwritten
            .iter()
            .filter(|it| it.reason == Obstacle::NowUnlikely)
        {
            for position in positions.after(&unsure.reference.file, unsure.reference.span.start) {
                added.retain(|finding| {
                    finding.fault.start() != position.at || finding.file != position.file
                });
            }
        }
        if !added.is_empty() {
            return Err(refusal(trial, added));
        }
        verdict
    }

    /// The plan as it stands. The baseline follows the findings that it accepts.
    pub fn into_plan(self) -> Result<Plan> {
        let mut changes = ChangeSet {
            moves: self.moves.clone(),
            ..self.texts.finished(&self.before.workspace().tree)
        };
        let root = self.before.root();
        if let Some(old) = root.baseline()? {
            let new = old.with_keys(|key| {
                self.keys
                    .get(key)
                    .cloned()
                    .unwrap_or_else(|| self.key_after(key))
            });
            if new != old {
                let file = root.path().join(BASELINE_NAME);
                changes.files.push(FileChange::whole(
                    file,
                    root.read(BASELINE_NAME)?,
                    new.to_text()?,
                ));
            }
        }
        Ok(Plan {
            changes,
            repaired: self.repaired,
            left: Left::all(self.before, self.unwritten),
            notes: self.notes,
        })
    }
}

/// A link that was broken is no new fault for being broken in another way.
fn kind_of(finding: &Finding) -> &str {
    match finding.rule {
        "anchor-broken" => "link-broken",
        rule => rule,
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
    let describe = |it: &PlacedFinding| {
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
