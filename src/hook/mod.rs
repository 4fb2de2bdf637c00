//! The hooks that agent clients run. Each reads a payload on stdin and answers with JSON or with nothing.
//!
//! They fail open: an error, a panic or a missed deadline becomes a `systemMessage`, never a block.

mod answer;
pub mod context;
pub mod guard;
pub mod log;
pub mod normalize;
pub mod patch;
mod payload;
mod state;
pub mod stop;
mod wording;

pub use answer::{Answer, answer, answer_within};
use payload::Payload;
