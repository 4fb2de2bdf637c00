//! Signs that a hook, a script or a skill does more than it should. A clean scan proves nothing.

mod commands;
mod page;
mod script;
mod settings;
mod text;

pub use commands::{Evidence, is_interpreter, scan_commands, scan_line};
pub use page::scan_page;
pub use script::scan_script;
pub use settings::{remote_host, scan_settings};
pub use text::{scan_characters, scan_text};
