//! What a repair would do, and what it leaves to the user.

use std::path::PathBuf;

use super::obstacle::Obstacle;
use crate::analysis::Analysis;
use crate::edit::ChangeSet;
use crate::index::Reference;
use crate::text::lines::Cursor;

/// Verified edits and moves, with what they leave to the user.
#[derive(Default)]
pub struct Plan {
    /// Edits name each file as it is before the moves.
    pub changes: ChangeSet,
    /// How many references or findings the edits are for.
    pub repaired: usize,
    pub left: Vec<Left>,
    /// What else the user should know.
    pub notes: Vec<String>,
}

/// A reference that may no longer work, and is not rewritten.
pub struct Left {
    /// As it is before the moves.
    pub file: PathBuf,
    pub line: usize,
    pub text: String,
    pub reason: Obstacle,
}

/// A reference that a plan does not rewrite, and why.
pub(super) struct Unwritten {
    pub reference: Reference,
    pub reason: Obstacle,
}

impl Left {
    /// In order of file and line, and each line's text once.
    pub(super) fn all(analysis: &Analysis, mut unwritten: Vec<Unwritten>) -> Vec<Self> {
        let tree = &analysis.workspace().tree;
        unwritten.sort_by_cached_key(|it| (it.reference.file.clone(), it.reference.span.start));
        let mut left = Vec::new();
        for own in unwritten.chunk_by(|one, other| one.reference.file == other.reference.file) {
            let file = tree.path(&own[0].reference.file);
            let source = tree.root.storage.text(&file).unwrap_or_default();
            let mut cursor = Cursor::new(&source);
            for Unwritten { reference, reason } in own {
                cursor.advance(reference.span.start);
                left.push(Self {
                    file: file.clone(),
                    line: cursor.line,
                    text: reference.text.clone(),
                    reason: *reason,
                });
            }
        }
        left.dedup_by(|one, other| {
            one.file == other.file && one.line == other.line && one.text == other.text
        });
        left
    }
}
