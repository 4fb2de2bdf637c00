//! Changes to files: planned as span edits and moves, tried on an overlay, shown as a diff, then written.

mod change;
mod journal;
mod moves;

pub use change::{ChangeSet, FileChange};
pub use journal::{Journal, is_unfinished};
pub use moves::Moves;
