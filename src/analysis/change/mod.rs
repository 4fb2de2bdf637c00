//! Judges a change, for the hooks and for `--since`.
//!
//! `snapshot` takes the earlier state from an analysis or a git revision. `comparison` tells new
//! findings from inherited ones. `weakening` holds the change to the rules that it began with, which
//! `rule_files` reads.

mod comparison;
mod earlier_texts;
mod moved_text;
mod rule_files;
mod snapshot;
mod weakening;

pub use earlier_texts::EarlierTexts;
pub use snapshot::{snapshot_at, snapshot_of};
pub use weakening::judge_despite;
