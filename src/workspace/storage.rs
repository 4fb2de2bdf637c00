//! The one way in which a KB's files are listed and read, so that any version of them can be analysed.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::stamp::Stamp;
use crate::limits;

#[derive(Debug, Clone, Copy, PartialEq, Hash)]
pub enum Kind {
    File,
    Folder,
    /// Not followed, or leading nowhere.
    Symlink,
    /// A FIFO, a socket or a device.
    Special,
}

#[derive(Hash)]
pub struct Entry {
    pub name: OsString,
    pub kind: Kind,
}

#[derive(Hash)]
pub struct Status {
    /// Of what a symlink leads to.
    pub kind: Kind,
    pub is_symlink: bool,
    pub size: u64,
}

pub type Entries<'a> = Box<dyn Iterator<Item = io::Result<Entry>> + 'a>;

/// Paths are absolute.
pub trait Storage: Send + Sync {
    /// What is directly in a folder, in any order.
    fn list(&self, folder: &Path) -> io::Result<Entries<'_>>;

    fn status(&self, path: &Path) -> io::Result<Status>;

    /// `None` if nothing short of reading a file shows whether it changes.
    fn stamp(&self, _file: &Path) -> Option<Stamp> {
        None
    }

    /// Appends at most `most` bytes of a regular file to `buffer`.
    /// Gives the stamp that the file had just before, as `stamp` would.
    fn read(&self, file: &Path, most: u64, buffer: &mut Vec<u8>) -> io::Result<Option<Stamp>>;
}

impl dyn Storage + '_ {
    pub fn is(&self, kind: Kind, path: &Path) -> bool {
        self.status(path).is_ok_and(|status| status.kind == kind)
    }

    /// A whole file, if it is within the size limit.
    pub fn bytes(&self, file: &Path) -> io::Result<Vec<u8>> {
        // Asked before opening, since opening a FIFO waits for a writer.
        let status = self.status(file)?;
        match status.kind {
            Kind::File if status.size > limits::FILE_BYTES as u64 => Err(too_large()),
            Kind::File => {
                let mut bytes = Vec::with_capacity(status.size as usize + 1);
                self.read_listed(file, &mut bytes)?;
                Ok(bytes)
            }
            Kind::Symlink => Err(ErrorKind::NotFound.into()),
            Kind::Folder | Kind::Special => Err(io::Error::other("it is not a regular file")),
        }
    }

    /// Like `bytes`, for a file that a listing has just shown to be a regular one.
    pub fn read_listed(&self, file: &Path, buffer: &mut Vec<u8>) -> io::Result<Option<Stamp>> {
        buffer.clear();
        let stamp = self.read(file, limits::FILE_BYTES as u64 + 1, buffer)?;
        if buffer.len() > limits::FILE_BYTES {
            return Err(too_large());
        }
        Ok(stamp)
    }

    /// The start of any file, with bytes that are not UTF-8 replaced. Empty if it cannot be read.
    pub fn head(&self, file: &Path) -> String {
        const HEAD_BYTES: u64 = 4096;
        let mut bytes = Vec::new();
        if self.is(Kind::File, file) {
            let _ = self.read(file, HEAD_BYTES, &mut bytes);
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

fn too_large() -> io::Error {
    io::Error::other(format!("it is larger than {} bytes", limits::FILE_BYTES))
}
