//! Changes to files: planned as span edits, tried on an overlay, shown as a diff, then written.

mod change;

pub use change::{ChangeSet, FileChange};
