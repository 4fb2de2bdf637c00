//! Page records, and what each link comes to: found, missing or unknown. Only a missing target blocks.
//!
//! Sources are not kept. Each page is reduced to a `PageRecord`, and the `Index` holds them all. A
//! `Resolver` follows one link through the index, and the `LinkGraph` keeps the outcome for every link.

mod anchors;
pub mod conventions;
pub mod declared;
mod escaping;
mod graph;
mod includes;
pub mod mentions;
mod outgoing;
mod outline;
mod pages;
mod record;
mod reference;
mod resolver;
mod snapshot;
pub mod spelling;
mod suggest;
mod trace;

#[cfg(test)]
mod tests;

pub use escaping::{Escaping, link_text};
pub use graph::{FailedLink, LinkGraph, ReferenceId};
pub use outgoing::Outgoing;
pub use outline::{Anchor, Outline, Section};
pub use pages::Index;
pub use record::{PageId, PageRecord, RecordHashes, Role, StoredLink};
pub use reference::{Reference, ReferenceKind, is_internal};
pub use resolver::{Outlook, Resolver, Verdict};
pub use snapshot::{GroupCounts, LinkSnapshot, LinkState, PageSnapshot, RuleFiles, Snapshot};
pub use suggest::Suggestion;
