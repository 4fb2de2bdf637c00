//! The hooks that agent clients run. Each reads a payload on stdin and answers with JSON or with nothing.
//!
//! They fail open: an error, a panic or a missed deadline becomes a `systemMessage`, never a block.

mod answer;
pub mod context;
pub mod guard;
mod kbs;
pub mod log;
pub mod normalize;
pub mod patch;
mod payload;
pub mod review;
mod session;
pub mod start;
pub mod stop;
mod wording;
mod written;

pub use answer::{Answer, answer, answer_within, missed_deadline, only};
pub use kbs::Where;
use payload::Payload;
