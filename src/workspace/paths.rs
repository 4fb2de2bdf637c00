//! Paths on disk: resolving them, and showing them to a user.

use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};

/// Resolves symlinks. The error names the path as it was given.
pub fn canonical(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).map_err(|error| Error::at(path.display(), error))
}

/// Like `canonical`, for a path whose last parts may not exist yet.
pub fn absolute(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path)
        .as_deref()
        .unwrap_or(path)
        .components()
    {
        match component {
            Component::ParentDir => drop(resolved.pop()),
            Component::Normal(name) => {
                resolved.push(name);
                resolved = dunce::canonicalize(&resolved).unwrap_or(resolved);
            }
            other => resolved.push(other),
        }
    }
    resolved
}

/// A path as text, with `/` between its parts.
pub(super) fn slashed(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// An absolute path as a user in `folder` would type it.
pub fn shown(file: &Path, folder: &Path) -> String {
    let pairs = file.components().zip(folder.components());
    let shared = pairs.take_while(|(one, other)| one == other).count();
    if shared == 0 {
        return slashed(&file.components().collect::<PathBuf>());
    }
    let climbed = folder
        .components()
        .skip(shared)
        .map(|_| Component::ParentDir);
    slashed(
        &climbed
            .chain(file.components().skip(shared))
            .collect::<PathBuf>(),
    )
}
