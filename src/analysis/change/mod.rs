//! What a change did to a KB, for the hooks and for `--since`.
//!
//! A `Before` is taken from an analysis, and holds none of its text. A `Change` sets a later analysis
//! against it: which findings are new, which pages were renamed, and which links lost their target.

mod before;
mod comparison;
mod earlier_texts;
mod lost_targets;
mod neglect;

pub use before::Before;
pub use earlier_texts::EarlierTexts;
