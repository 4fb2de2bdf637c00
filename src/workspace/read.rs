//! Reading a file, within the size limit.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use crate::error::{Error, Result};
use crate::limits;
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

fn read_up_to(file: &Path, accepts: impl Fn(u64) -> bool, limit: u64) -> io::Result<Vec<u8>> {
    // Asked before opening, since opening a FIFO waits for a writer.
    let metadata = fs::metadata(file)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    } else if !accepts(metadata.len()) {
        return Err(too_large(limit));
    }
    let mut bytes = Vec::with_capacity(metadata.len().min(limit) as usize + 1);
    File::open(file)?.take(limit + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read_bytes(file: &Path) -> io::Result<Vec<u8>> {
    let limit = limits::FILE_BYTES as u64;
    read_up_to(file, |size| size <= limit, limit)
}

/// For a file that a listing has just shown to be a regular one, which saves asking again.
pub fn read_listed<'a>(
    file: &Path,
    buffer: &'a mut Vec<u8>,
) -> std::result::Result<&'a str, Unreadable> {
    buffer.clear();
    let limit = limits::FILE_BYTES as u64;
    match File::open(file).and_then(|handle| handle.take(limit + 1).read_to_end(buffer)) {
        Ok(length) if length as u64 > limit => Err(Unreadable::Io(too_large(limit))),
        Ok(_) => encoding::decode(buffer).map_err(Unreadable::Encoding),
        Err(error) => Err(Unreadable::Io(error)),
    }
}

fn too_large(limit: u64) -> io::Error {
    io::Error::other(format!("it is larger than {limit} bytes"))
}

/// The start of any file, with bytes that are not UTF-8 replaced.
pub fn read_head(file: &Path) -> String {
    String::from_utf8_lossy(&read_up_to(file, |_| true, 4096).unwrap_or_default()).into_owned()
}

pub fn read_text(file: &Path) -> std::result::Result<String, Unreadable> {
    encoding::decode(&read_bytes(file).map_err(Unreadable::Io)?)
        .map(str::to_owned)
        .map_err(Unreadable::Encoding)
}

/// `None` if there is no such file. Errors call it `name`.
pub fn read_optional(file: &Path, name: &str) -> Result<Option<String>> {
    match read_text(file) {
        Ok(text) => Ok(Some(text)),
        Err(Unreadable::Io(error)) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::at(name, cause)),
    }
}
