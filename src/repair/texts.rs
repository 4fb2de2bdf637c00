//! The texts of a draft, and where each old position ends up in them.
//!
//! Every edit is to a file's old text, so references keep their spans while a plan is made. Text that
//! goes to another page has edits of its own, since a definition may both stay and go.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use super::relocation::Renames;
use crate::data::insert::with_line_breaks_of;
use crate::edit::{ChangeSet, FileChange};
use crate::error::{Error, Result};
use crate::text::{Edit, Span, apply};
use crate::workspace::Tree;

/// Whether text stays in its page or goes to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Staying,
    Going,
}

/// Text for the end of a page, or for a new one.
pub struct Transfer {
    pub to: String,
    pub parts: Vec<Part>,
}

pub enum Part {
    Text(String),
    Copy { file: String, span: Span },
}

/// A file's old text, and a draft's edits to it.
pub struct EditedFile {
    pub source: String,
    /// By where they start.
    pub edits: BTreeMap<usize, Edit>,
}

#[derive(Default)]
pub struct Texts {
    pub files: BTreeMap<(String, Side), EditedFile>,
    pub transfer: Option<Transfer>,
    pub removed: BTreeSet<String>,
}

fn adds_line(edit: &Edit) -> bool {
    edit.span.is_empty() && edit.text.starts_with(['\r', '\n'])
}

impl EditedFile {
    /// False if one of the edits overlaps an earlier one. New lines at one place follow each other.
    pub fn has_room_for(&self, edits: &[Edit]) -> bool {
        let is_free = |edit: &Edit| {
            let earlier = self
                .edits
                .range(..edit.span.end.max(edit.span.start + 1))
                .next_back();
            self.source.get(edit.span.clone()).is_some()
                && earlier.is_none_or(|(start, other)| {
                    other.span.end <= edit.span.start
                        && (*start != edit.span.start
                            || adds_line(edit) && adds_line(other) && edit != other)
                })
        };
        edits.iter().all(is_free)
    }

    /// Adds edits, if it has room for them all.
    pub fn add(&mut self, edits: &[Edit]) -> bool {
        if !self.has_room_for(edits) {
            return false;
        }
        for edit in edits {
            let entry = self.edits.entry(edit.span.start);
            entry
                .and_modify(|earlier| earlier.text += &edit.text)
                .or_insert_with(|| edit.clone());
        }
        true
    }

    /// A span with its edits made, as if it began at `start` of `file`.
    fn run(&self, old: Span, file: &str, start: usize) -> (Run, String) {
        let mut run = Run {
            old: old.clone(),
            file: file.to_owned(),
            start,
            shifts: Vec::new(),
        };
        let (mut text, mut copied) = (String::new(), old.start);
        for edit in self
            .edits
            .range(old.start..=old.end)
            .map(|(_, edit)| edit)
            .filter(|edit| edit.span.end <= old.end)
        {
            text += &self.source[copied..edit.span.start];
            run.shifts.push(Shift {
                old: edit.span.clone(),
                new: start + text.len()..start + text.len() + edit.text.len(),
            });
            text += &edit.text;
            copied = edit.span.end;
        }
        (run, text + &self.source[copied..old.end])
    }
}

impl Texts {
    pub fn file(&mut self, tree: &Tree, name: &str, side: Side) -> Result<&mut EditedFile> {
        Ok(match self.files.entry((name.to_owned(), side)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let source = tree
                    .root
                    .storage
                    .text(&tree.path(name))
                    .map_err(|cause| Error::at(name, cause))?;
                entry.insert(EditedFile {
                    source,
                    edits: BTreeMap::new(),
                })
            }
        })
    }

    /// The transferred text, and the runs of old text in it.
    fn arrival(&self, transfer: &Transfer) -> (String, Vec<(String, Run)>) {
        let own = self.files.get(&(transfer.to.clone(), Side::Staying));
        let start = own.map_or(0, |own| apply(&own.source, own.edits.values()).len());
        let (mut text, mut runs) = (String::new(), Vec::new());
        for part in &transfer.parts {
            match part {
                Part::Text(own) => text += own,
                Part::Copy { file, span } => {
                    let (run, own) = self.files[&(file.clone(), Side::Going)].run(
                        span.clone(),
                        &transfer.to,
                        start + text.len(),
                    );
                    runs.push((file.clone(), run));
                    text += &own;
                }
            }
        }
        (text, runs)
    }

    /// Transferred text keeps the line breaks that it came with, as `positions` counts them.
    pub fn changes(&self, tree: &Tree) -> ChangeSet {
        self.changes_with(tree, |_, text| text)
    }

    /// The same, with the line breaks of the page that takes the text in, or for a new one of its source.
    pub fn finished(&self, tree: &Tree) -> ChangeSet {
        let going = self
            .files
            .iter()
            .find(|((_, side), _)| *side == Side::Going);
        let source = going.map_or("", |(_, file)| &file.source);
        self.changes_with(tree, |own, text| {
            with_line_breaks_of(own.unwrap_or(source), &text.replace("\r\n", "\n"))
        })
    }

    fn changes_with(
        &self,
        tree: &Tree,
        finish: impl Fn(Option<&str>, String) -> String,
    ) -> ChangeSet {
        let mut changes = ChangeSet::default();
        for ((name, _), own) in self
            .files
            .iter()
            .filter(|((_, side), _)| *side == Side::Staying)
        {
            if self.removed.contains(name) {
                changes.removals.push((tree.path(name), own.source.clone()));
            } else if !own.edits.is_empty()
                || self.transfer.as_ref().is_some_and(|it| it.to == *name)
            {
                changes.files.push(FileChange {
                    file: tree.path(name),
                    old: Some(own.source.clone()),
                    edits: own.edits.values().cloned().collect(),
                });
            }
        }
        if let Some(transfer) = &self.transfer {
            let file = tree.path(&transfer.to);
            let existing = changes
                .files
                .iter()
                .position(|change| change.file == file)
                .map(|position| changes.files.remove(position));
            let mut change = existing.unwrap_or(FileChange {
                file,
                old: None,
                edits: Vec::new(),
            });
            let end = change.old_text().len();
            change.edits.push(Edit {
                span: end..end,
                text: finish(change.old.as_deref(), self.arrival(transfer).0),
            });
            // It is written first, so that a kill leaves the text in two places and never in none.
            changes.files.insert(0, change);
        }
        changes
    }

    pub fn positions<'a>(&self, renames: &'a Renames) -> Positions<'a> {
        let mut runs = BTreeMap::<String, Vec<Run>>::new();
        for ((name, _), own) in self
            .files
            .iter()
            .filter(|((_, side), _)| *side == Side::Staying)
        {
            let staying = (!self.removed.contains(name))
                .then(|| own.run(0..own.source.len(), &renames.after(name), 0).0);
            runs.entry(name.clone()).or_default().extend(staying);
        }
        for (name, run) in self
            .transfer
            .iter()
            .flat_map(|transfer| self.arrival(transfer).1)
        {
            runs.entry(name).or_default().push(run);
        }
        Positions {
            runs,
            renames,
            to: self.transfer.as_ref().map(|it| it.to.clone()),
        }
    }
}

struct Shift {
    old: Span,
    new: Span,
}

/// Old text that is in one piece afterwards, apart from its edits.
struct Run {
    old: Span,
    file: String,
    start: usize,
    shifts: Vec<Shift>,
}

impl Run {
    fn after(&self, at: usize) -> Option<usize> {
        if !self.old.contains(&at) {
            return None;
        }
        match self.shifts[..self.shifts.partition_point(|shift| shift.old.start <= at)].last() {
            None => Some(self.start + at - self.old.start),
            Some(shift) if shift.old.end <= at => Some(shift.new.end + at - shift.old.end),
            Some(shift) => {
                (shift.old.start == at && !shift.new.is_empty()).then_some(shift.new.start)
            }
        }
    }
}

/// A position in a file as it is afterwards.
pub struct Position {
    pub file: String,
    pub at: usize,
    pub side: Side,
}

pub struct Positions<'a> {
    /// By old file. A file that is not here keeps its text.
    runs: BTreeMap<String, Vec<Run>>,
    renames: &'a Renames,
    to: Option<String>,
}

impl Positions<'_> {
    /// None for text that is cut, and two for text that both stays and goes, the staying one first.
    pub fn after(&self, file: &str, at: usize) -> Vec<Position> {
        let Some(runs) = self.runs.get(file) else {
            return vec![Position {
                file: self.renames.after(file),
                at,
                side: Side::Staying,
            }];
        };
        let side = |run: &Run| {
            if run.file != file && self.to.as_ref() == Some(&run.file) {
                Side::Going
            } else {
                Side::Staying
            }
        };
        runs.iter()
            .filter_map(|run| {
                Some(Position {
                    file: run.file.clone(),
                    at: run.after(at)?,
                    side: side(run),
                })
            })
            .collect()
    }

    /// Where the first of a file's text that goes elsewhere arrives.
    pub fn arrival_of(&self, file: &str) -> Option<usize> {
        self.runs
            .get(file)?
            .iter()
            .find(|run| run.file != file)
            .map(|run| run.start)
    }
}
