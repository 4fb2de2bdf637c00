//! Changes to files: planned as span edits and moves, tried on an overlay, shown as a diff, then written.
//!
//! A `ChangeSet` says what is to happen, and a `Writer` is the only way to make it happen. The writer
//! turns the set into `step`s, and keeps them in a `journal` until the last one is taken.

mod change;
mod journal;
mod moves;
mod step;
mod writer;

pub use change::{ChangeSet, FileChange};
pub use journal::is_unfinished;
pub use moves::Moves;
pub use writer::{Resumed, Writer};
