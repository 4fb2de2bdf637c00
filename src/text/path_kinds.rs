//! The kinds of path, so that one is never looked up as another.
//!
//! A plain string names a file from the repository, and every lookup takes that. The config and the
//! baseline name it by a `KbPath`, and a report by a `ShownPath`.

use std::fmt;

use super::path;

/// A path from the KB's own folder. It starts with `../` for a file of the repository outside it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KbPath(String);

impl KbPath {
    /// `kb_folder` and `file` start at the repository.
    pub fn of(kb_folder: &str, file: &str) -> Self {
        Self(path::relative(kb_folder, file))
    }

    /// `None` if the file lies outside the KB.
    pub fn inside(kb_folder: &str, file: &str) -> Option<Self> {
        path::within(kb_folder, file).map(|local| Self(local.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// A path for the reader of a report. It starts where that reader stands, and nothing is looked up by it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ShownPath(String);

impl ShownPath {
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<KbPath> for ShownPath {
    /// For a reader in the KB's folder.
    fn from(local: KbPath) -> Self {
        Self(local.0)
    }
}

impl fmt::Display for KbPath {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl fmt::Display for ShownPath {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}
