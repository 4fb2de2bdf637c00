//! Sizes past which input is refused. `docs/limits.md` states them, and a test compares the two.

pub const FILE_BYTES: usize = 10_000_000;
pub const FRONTMATTER_BYTES: usize = 250_000;
/// Values that YAML aliases or JavaScript variables may copy into one document.
pub const COPIED_VALUES: usize = 100_000;
/// Levels of YAML, TOML, JSON or JavaScript.
pub const DATA_DEPTH: usize = 64;
/// Quotes and lists inside each other.
pub const MARKDOWN_DEPTH: usize = 100;
pub const PAYLOAD_BYTES: usize = 64_000_000;
pub const SHELL_COMMAND_BYTES: usize = 200_000;
pub const STOP_SECONDS: u64 = 20;
/// All that the hooks keep between calls.
pub const STATE_BYTES: u64 = 500_000_000;
