//! `kbcheck init`: learns a KB's habits, and plans every file before it writes one.

mod config_text;
mod habits;
mod plan;
mod request;
mod settings;
mod survey;

pub use plan::{Plan, take_turn};
pub use request::{Agent, Extra, PlannedFile, Preset, Request};
