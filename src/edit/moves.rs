//! Files and folders that change their place, and a storage in which they already have.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::workspace::{Entries, Entry, Kind, Stamp, Status, Storage};

/// Paths are absolute. No source lies in another, and no destination is there yet.
#[derive(Clone, Default)]
pub struct Moves {
    destinations: BTreeMap<PathBuf, PathBuf>,
    sources: BTreeMap<PathBuf, PathBuf>,
}

/// Where `path` ends up, if it or a folder above it is among `pairs`.
fn carried(pairs: &BTreeMap<PathBuf, PathBuf>, path: &Path) -> Option<PathBuf> {
    path.ancestors().find_map(|above| {
        let mut other = pairs.get(above)?.clone();
        other.extend(path.strip_prefix(above).ok()?);
        Some(other)
    })
}

impl Moves {
    pub fn add(&mut self, from: PathBuf, to: PathBuf) {
        self.sources.insert(to.clone(), from.clone());
        self.destinations.insert(from, to);
    }

    pub fn is_empty(&self) -> bool {
        self.destinations.is_empty()
    }

    /// Each source with its destination.
    pub fn iter(&self) -> impl Iterator<Item = (&PathBuf, &PathBuf)> {
        self.destinations.iter()
    }

    /// Where a path is once the moves are made.
    pub fn after(&self, path: &Path) -> PathBuf {
        carried(&self.destinations, path).unwrap_or_else(|| path.to_owned())
    }

    /// The files as they would be afterwards. No file is read for that.
    pub fn over(&self, under: Arc<dyn Storage>) -> Arc<dyn Storage> {
        if self.is_empty() {
            return under;
        }
        let moves = self.clone();
        Arc::new(Moved { under, moves })
    }
}

struct Moved {
    under: Arc<dyn Storage>,
    moves: Moves,
}

impl Moved {
    fn origin(&self, path: &Path) -> io::Result<PathBuf> {
        if let Some(source) = carried(&self.moves.sources, path) {
            return Ok(source);
        }
        if carried(&self.moves.destinations, path).is_some() {
            return Err(ErrorKind::NotFound.into());
        }
        Ok(path.to_owned())
    }

    /// The names in a folder that are a destination, or lead to one.
    fn arrivals(&self, folder: &Path) -> BTreeSet<OsString> {
        let after = (Bound::Excluded(folder), Bound::Unbounded);
        let destinations = self.moves.sources.range::<Path, _>(after);
        destinations
            .map_while(|(to, _)| Some(to.strip_prefix(folder).ok()?.iter().next()?.to_owned()))
            .collect()
    }
}

impl Storage for Moved {
    fn list(&self, folder: &Path) -> io::Result<Entries<'_>> {
        let arrivals = self.arrivals(folder);
        let origin = self.origin(folder)?;
        let mut entries = Vec::new();
        match self.under.list(&origin) {
            Ok(listed) => entries = listed.collect::<io::Result<_>>()?,
            Err(error) if arrivals.is_empty() => return Err(error),
            Err(_) => {}
        }
        let is_gone = |name| self.moves.destinations.contains_key(&origin.join(name));
        entries.retain(|entry| !arrivals.contains(&entry.name) && !is_gone(entry.name.clone()));
        for name in arrivals {
            let status = self.status(&folder.join(&name))?;
            let kind = if status.is_symlink {
                Kind::Symlink
            } else {
                status.kind
            };
            entries.push(Entry { name, kind });
        }
        Ok(Box::new(entries.into_iter().map(Ok)))
    }

    fn status(&self, path: &Path) -> io::Result<Status> {
        let own = self.under.status(&self.origin(path)?);
        if own.is_err() && !self.arrivals(path).is_empty() {
            return Ok(Status {
                kind: Kind::Folder,
                is_symlink: false,
                size: 0,
            });
        }
        own
    }

    fn stamp(&self, file: &Path) -> Option<Stamp> {
        self.under.stamp(&self.origin(file).ok()?)
    }

    fn read(&self, file: &Path, most: u64, buffer: &mut Vec<u8>) -> io::Result<Option<Stamp>> {
        self.under.read(&self.origin(file)?, most, buffer)
    }
}
