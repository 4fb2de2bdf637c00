//! `kbcheck init`: learns a KB's habits, and plans every file before it writes one.

mod config_text;
mod habits;
mod old_scripts;
mod plan;
mod plugin;
mod request;
mod settings;
mod settings_file;
mod survey;
mod wiring;

pub use plan::Plan;
pub use request::{PlannedFile, Preset, Request};
