//! The files as they are on disk.

use std::fs::{self, File, FileType};
use std::io::{self, Read};
use std::path::Path;

use super::stamp::Stamp;
use super::storage::{Entries, Entry, Kind, Status, Storage};

/// The files as they are on disk.
pub struct Disk;

fn kind_of(file_type: FileType) -> Kind {
    if file_type.is_file() {
        Kind::File
    } else if file_type.is_dir() {
        Kind::Folder
    } else if file_type.is_symlink() {
        Kind::Symlink
    } else {
        Kind::Special
    }
}

impl Storage for Disk {
    fn list(&self, folder: &Path) -> io::Result<Entries<'_>> {
        Ok(Box::new(fs::read_dir(folder)?.map(|entry| {
            let entry = entry?;
            Ok(Entry {
                name: entry.file_name(),
                // It may have been deleted since it was listed.
                kind: entry.file_type().map_or(Kind::Special, kind_of),
            })
        })))
    }

    fn status(&self, path: &Path) -> io::Result<Status> {
        let mut metadata = fs::symlink_metadata(path)?;
        let is_symlink = metadata.is_symlink();
        if is_symlink && let Ok(target) = fs::metadata(path) {
            metadata = target;
        }
        Ok(Status {
            kind: kind_of(metadata.file_type()),
            is_symlink,
            size: metadata.len(),
        })
    }

    fn stamp(&self, file: &Path) -> Option<Stamp> {
        Stamp::of(&fs::metadata(file).ok()?)
    }

    fn read(&self, file: &Path, most: u64, buffer: &mut Vec<u8>) -> io::Result<Option<Stamp>> {
        let file = File::open(file)?;
        let metadata = file.metadata()?;
        buffer.reserve(metadata.len().min(most) as usize + 1);
        let stamp = Stamp::of(&metadata);
        file.take(most).read_to_end(buffer)?;
        Ok(stamp)
    }
}
