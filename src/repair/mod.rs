//! Moves files and sections, merges and removes pages, rewords headings and applies fixes, and keeps
//! every reference working.
//!
//! Planning writes nothing. It goes from an `Analysis` to a `Plan`, whose changes have been tried on an
//! overlay, add no blocking finding, and have passed the one verifier in `mapping`.
//! Nothing here knows a generator: `index::spelling` lists the ways in which a reference might name
//! its target, and the site's own resolver says which of them work.

mod draft;
mod excerpt;
mod fixes;
mod following;
mod heading;
mod history;
mod identity;
mod links;
mod mapping;
mod menus;
mod moved;
mod moving;
mod obstacle;
mod plan;
mod redirects;
mod relocation;
mod reorganise;
mod request;
mod reworded;
mod search;
mod survey;
mod texts;
mod translations;
mod unverified;

pub use fixes::{add_fixes_from_git, plan_fixes};
pub use heading::plan_rewording;
pub use history::Past;
pub use links::{Connection, Status, all as all_connections, incoming, outgoing, source_of};
pub use moving::{OldUrls, plan_moves};
pub use plan::Plan;
pub use reorganise::{plan_merge, plan_removal, plan_section_move};
