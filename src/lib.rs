//! Keeps a Markdown knowledge base correct while agents and people edit it.
//!
//! ```
//! # fn main() -> Result<(), kbcheck::Error> {
//! let kb = kbcheck::Kb::open("docs")?;
//! for finding in kb.check()?.findings() {
//!     println!("{}:{}: {}", finding.path(), finding.line(), finding.message());
//! }
//! assert_eq!(kb.format("note.md", "先備份,再升級.\n")?, "先備份，再升級。\n");
//! # Ok(())
//! # }
//! ```
#![warn(missing_docs)]

// Each group uses only the groups before it. `tests/architecture.rs` holds them to that.
mod limits;
mod text;

mod compare;
mod data;
mod error;

mod files;
mod finding;

mod shell;

mod page;

mod site;

mod clients;
mod config;

mod index;

mod format;
mod policy;
mod rules;

mod workspace;

mod edit;

mod analysis;

mod repair;

mod external;
mod health;
mod report;

mod audit;
mod hook;
mod server;
mod setup;

#[doc(hidden)]
pub mod cli;
#[cfg(any(test, fuzzing))]
pub mod invariants;

pub use analysis::{Kb, Report};
pub use error::Error;
pub use finding::{PlacedFinding as Finding, Severity};
