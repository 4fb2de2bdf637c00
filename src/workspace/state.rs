//! What kbcheck keeps between runs, in a folder that only the user can read.
//!
//! All of it can be lost. A file that is damaged, half written or of another release reads as absent.

use std::fs::{self, File};
use std::hash::BuildHasher;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};
use std::{env, process};

use postcard::ser_flavors::Size;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::storage::Storage;
use super::write::private_options;
use crate::limits;

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const CHECKSUM_BYTES: usize = 8;

/// The folder outside the KB that holds sessions and caches.
#[derive(Clone)]
pub struct StateFolder(PathBuf);

fn checksum(bytes: &[u8]) -> [u8; CHECKSUM_BYTES] {
    FxBuildHasher
        .hash_one((env!("CARGO_PKG_VERSION"), bytes))
        .to_le_bytes()
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(checksum(&bytes));
    bytes
}

fn encode(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let bytes = postcard::to_allocvec(value).map_err(io::Error::other)?;
    Ok(with_checksum(bytes))
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (content, stored) = bytes.split_last_chunk()?;
    if checksum(content) != *stored {
        return None;
    }
    postcard::from_bytes(content).ok()
}

/// Replaces what `buffer` holds with the next part.
fn read_part(mut file: &File, buffer: &mut Vec<u8>) -> io::Result<()> {
    let mut length = [0; 4];
    file.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length);
    buffer.clear();
    // A damaged length could be any number.
    buffer.reserve(length.min(1 << 20) as usize);
    file.take(length.into()).read_to_end(buffer).map(drop)
}

impl StateFolder {
    /// `None` if the user has no home.
    pub fn find() -> Option<Self> {
        let variable = |name| env::var_os(name).map(PathBuf::from);
        let in_home = env::home_dir().map(|home| home.join(".local/state"));
        let places = [
            variable("XDG_STATE_HOME"),
            variable("LOCALAPPDATA"),
            in_home,
        ];
        let parent = places
            .into_iter()
            .flatten()
            .find(|folder| folder.is_absolute())?;
        Some(Self(parent.join("kbcheck")))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// `storage` is a view of the disk.
    pub fn load<T: DeserializeOwned>(&self, storage: &dyn Storage, name: &str) -> Option<T> {
        let mut bytes = Vec::new();
        storage
            .read(&self.path(name), limits::STATE_BYTES, &mut bytes)
            .ok()?;
        decode(&bytes)
    }

    /// A reader sees the old value or the new one.
    pub fn store(&self, name: &str, value: &impl Serialize) -> io::Result<()> {
        // Sized first: a growing buffer adds to the peak memory of a Stop on 100,000 pages.
        let size =
            postcard::serialize_with_flavor(value, Size::default()).map_err(io::Error::other)?;
        let buffer = Vec::with_capacity(size + CHECKSUM_BYTES);
        let bytes = postcard::to_extend(value, buffer).map_err(io::Error::other)?;
        self.replace(name, |file| file.write_all(&with_checksum(bytes)))
    }

    pub fn remove(&self, name: &str) {
        let _ = fs::remove_file(self.path(name));
    }

    /// The parts that are whole, in order.
    pub fn load_parts<T: DeserializeOwned>(&self, name: &str) -> Vec<T> {
        let Ok(file) = File::open(self.path(name)) else {
            return Vec::new();
        };
        let (mut parts, mut buffer) = (Vec::new(), Vec::new());
        while read_part(&file, &mut buffer).is_ok() {
            parts.extend(decode(&buffer));
        }
        parts
    }

    /// For what is too large to be in memory twice.
    pub fn store_parts<T: Serialize>(
        &self,
        name: &str,
        parts: impl Iterator<Item = T>,
    ) -> io::Result<()> {
        self.replace(name, |file| {
            for part in parts {
                let bytes = encode(&part)?;
                let length = u32::try_from(bytes.len()).map_err(io::Error::other)?;
                file.write_all(&length.to_le_bytes())?;
                file.write_all(&bytes)?;
            }
            Ok(())
        })
    }

    fn replace(
        &self,
        name: &str,
        write: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> io::Result<()> {
        let draft = format!("{name}.{}", process::id());
        let mut file = self.open(&draft)?;
        let written = file.set_len(0).and_then(|()| write(&mut file));
        drop(file);
        let stored = written.and_then(|()| fs::rename(self.path(&draft), self.path(name)));
        if stored.is_err() {
            self.remove(&draft);
        }
        stored
    }

    /// Changes a small value, while no other process can.
    pub fn update<T, R>(&self, name: &str, change: impl FnOnce(&mut T) -> R) -> io::Result<R>
    where
        T: Default + Serialize + DeserializeOwned,
    {
        let mut file = self.open(name)?;
        // Some network file systems have no locks.
        let _ = file.lock();
        let mut old = Vec::new();
        file.read_to_end(&mut old)?;
        let mut value = decode(&old).unwrap_or_default();
        let outcome = change(&mut value);
        let new = encode(&value)?;
        if new != old {
            file.rewind()?;
            file.write_all(&new)?;
            file.set_len(new.len() as u64)?;
        }
        Ok(outcome)
    }

    fn open(&self, name: &str) -> io::Result<File> {
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&self.0)?;
        let mut options = private_options();
        options
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(self.0.join(name))
    }

    /// Removes what is old, and then the oldest of the rest until the folder is within its limit.
    pub fn prune(&self) {
        let mut files = Vec::new();
        for entry in fs::read_dir(&self.0).into_iter().flatten().flatten() {
            if let Ok(metadata) = entry.metadata() {
                let modified = metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH);
                files.push((
                    modified.elapsed().unwrap_or_default(),
                    metadata.len(),
                    entry.path(),
                ));
            }
        }
        files.sort_unstable();
        let mut total = 0;
        for (age, size, file) in files {
            total += size;
            if age > KEPT_FOR || total > limits::STATE_BYTES {
                let _ = fs::remove_file(file);
            }
        }
    }
}
