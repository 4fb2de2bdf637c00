//! The hooks that agent clients run. Each takes an [`Event`] and gives an [`Answer`], and knows no client.
//!
//! They fail open: an error, a panic or a missed deadline becomes a notice to the user, never a block.

mod answer;
mod check;
mod claims;
pub mod context;
mod event;
pub mod guard;
mod kbs;
pub mod log;
pub mod normalize;
pub mod patch;
mod payload;
mod repeats;
pub mod review;
mod scripted;
mod serve;
mod session;
pub mod start;
pub mod stop;
mod uncommitted;
mod wording;
mod written;

use answer::Answer;
use event::Event;
pub use kbs::Where;
pub use serve::{Deadline, only, serve};
