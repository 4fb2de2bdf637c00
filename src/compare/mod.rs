//! Compares two versions of texts: which lines are new, and which file became which.

mod lines;
mod renames;
mod sketch;

pub use lines::{Lines, common_lines, new_lines};
pub use renames::{Sketched, renames};
pub use sketch::{Sketch, line_hash};
