//! The file system: finding the root, listing and reading files, and replacing them safely.
//!
//! No module before this one in the architecture does I/O. Paths are strings with `/`, relative to `Root::base`.

mod disk;
mod ignores;
mod read;
mod root;
mod walk;
mod write;

pub use disk::Disk;
pub use read::{Unreadable, read_bytes, read_head, read_listed, read_optional, read_text};
pub use root::{Root, absolute, canonical, shown};
pub use write::{Replaced, private_options, replace, write, write_private};
