//! Moves files, rewords headings and applies fixes, and keeps every reference working.
//!
//! Planning writes nothing. It goes from an `Analysis` to a `Plan`, whose changes have been tried on an
//! overlay and add no blocking finding. Nothing here knows a generator: `forms` lists the ways in which
//! a reference might name its target, and the site's own resolver says which of them work.

mod draft;
mod forms;
mod heading;
mod links;
mod mentions;
mod moving;
mod outline;
mod plan;
mod reference;
mod relocation;
mod request;
mod tokens;
mod translations;

pub use heading::plan_rewording;
pub use links::{Connection, incoming, outgoing};
pub use moving::plan_moves;
pub use plan::Plan;

use crate::analysis::Analysis;
use crate::finding::{Finding, Safety};

/// How many of these findings of the analysis `kbcheck check --fix` would repair.
pub fn count_certain(_analysis: &Analysis, findings: &[Finding]) -> usize {
    let fixes = findings.iter().filter_map(|found| found.fault.fix.as_ref());
    fixes.filter(|fix| fix.safety == Safety::Certain).count()
}
