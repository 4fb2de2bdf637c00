//! Reading a file as text, within the size limit.

use std::io::{self, ErrorKind};
use std::path::Path;

use super::disk::Disk;
use super::storage::Storage;
use crate::error::{Error, Result};
use crate::text::encoding;

#[derive(Debug)]
pub enum Unreadable {
    Encoding(encoding::Fault),
    Io(io::Error),
}

impl std::fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Encoding(fault) => write!(formatter, "{}; save it as UTF-8", fault.cause),
            Self::Io(error) => error.fmt(formatter),
        }
    }
}

impl dyn Storage + '_ {
    pub fn text(&self, file: &Path) -> std::result::Result<String, Unreadable> {
        let bytes = self.bytes(file).map_err(Unreadable::Io)?;
        let text = encoding::decode(&bytes).map_err(Unreadable::Encoding)?;
        Ok(text.to_owned())
    }

    /// `None` if there is no such file. Errors call it `name`.
    pub fn optional_text(&self, file: &Path, name: &str) -> Result<Option<String>> {
        match self.text(file) {
            Ok(text) => Ok(Some(text)),
            Err(Unreadable::Io(error)) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(Error::at(name, cause)),
        }
    }
}

// These read the disk, for what is no part of a KB's analysis.

pub fn read_bytes(file: &Path) -> io::Result<Vec<u8>> {
    <dyn Storage>::bytes(&Disk, file)
}

pub fn read_head(file: &Path) -> String {
    <dyn Storage>::head(&Disk, file)
}

pub fn read_text(file: &Path) -> std::result::Result<String, Unreadable> {
    <dyn Storage>::text(&Disk, file)
}
