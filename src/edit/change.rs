//! The edits to one file, and a set of those.

use std::path::PathBuf;
use std::sync::Arc;

use super::moves::Moves;
use crate::text::{Edit, apply};
use crate::workspace::{Overlay, Storage};

/// The edits to one file, with the text that they were made for.
pub struct FileChange {
    /// Canonical.
    pub file: PathBuf,
    /// The text that the edits were made for, or `None` for a new file.
    pub old: Option<String>,
    /// In order, and not overlapping.
    pub edits: Vec<Edit>,
}

impl FileChange {
    /// Gives a file a whole new text.
    pub fn whole(file: PathBuf, old: Option<String>, text: String) -> Self {
        let span = 0..old.as_ref().map_or(0, String::len);
        Self {
            file,
            old,
            edits: vec![Edit { span, text }],
        }
    }

    pub fn old_text(&self) -> &str {
        self.old.as_deref().unwrap_or_default()
    }

    pub fn new_text(&self) -> String {
        apply(self.old_text(), &self.edits)
    }
}

/// Changes that belong together.
#[derive(Default)]
pub struct ChangeSet {
    /// In the order in which they are written. Each is named as it is before the moves.
    pub files: Vec<FileChange>,
    pub moves: Moves,
    /// Each file with the text that it must still have. They go last, once their text is safe elsewhere.
    pub removals: Vec<(PathBuf, String)>,
}

impl ChangeSet {
    /// The files as they would be afterwards.
    pub fn overlay(&self, storage: Arc<dyn Storage>) -> Overlay {
        let mut overlay = Overlay::over(self.moves.over(storage));
        for change in &self.files {
            overlay.set(
                self.moves.after(&change.file),
                Some(change.new_text().as_bytes()),
            );
        }
        for (file, _) in &self.removals {
            overlay.set(file.clone(), None);
        }
        overlay
    }
}
