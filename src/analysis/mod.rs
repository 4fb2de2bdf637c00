//! A KB, analysed: the one value that commands and hooks hold.
//!
//! `pages` reads each page into a record, `kb` holds the records and the link graph, `update` follows
//! changed files, `cache` keeps records between runs, `findings` runs the rules, and `report` places the findings that are to be shown.
//! A page that cannot be read, or that makes the code panic, is reported as skipped and the run goes on.

mod api;
mod cache;
mod change;
mod environment;
mod findings;
pub mod formatting;
mod judgement;
mod kb;
mod known;
mod known_graph;
mod listing;
mod pages;
mod report;
mod update;

#[cfg(test)]
mod update_tests;

pub use api::Kb;
pub use cache::Cache;
pub use change::{EarlierTexts, judge_despite, snapshot_at, snapshot_of};
pub use environment::Filter;
pub use judgement::{Judgement, Question};
pub use kb::Analysis;
pub(crate) use listing::Listing;
pub use report::Report;
