//! The file system: finding the root, listing and reading files, and replacing them safely.
//!
//! No module before this one in the architecture does I/O. A file's name is a string with `/`,
//! relative to `Root::base`.

mod disk;
pub mod git;
mod ignores;
mod markers;
mod open;
mod overlay;
mod paths;
mod pinned;
mod questions;
mod read;
mod recording;
pub mod reflog;
mod root;
mod stamp;
mod state;
mod storage;
mod tracked;
mod tree;
mod walk;
mod watched;
mod write;

pub use disk::Disk;
pub use ignores::global_ignore_file;
pub use open::Workspace;
pub use overlay::Overlay;
pub use paths::{absolute, canonical, shown};
pub use questions::Answers;
pub use read::{Unreadable, read_bytes, read_head, read_text};
pub use root::{NODE_PROGRAMS, Root};
pub use stamp::Stamp;
pub use state::StateFolder;
pub use storage::{Entries, Entry, Kind, Status, Storage};
pub use tree::Tree;
pub use watched::{Observations, Watched};
pub use write::{
    Scratch, WriteError, check_place, check_replaceable, create, private_options, replace,
};
