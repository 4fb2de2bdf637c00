//! Formats the pages of a KB on disk.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result, isolated};
use crate::format;
use crate::site::Sites;
use crate::workspace::{self, Disk, Replaced, Root};

/// A page that formatting would change.
pub struct Change {
    /// Canonical.
    pub file: PathBuf,
    pub old: String,
    pub new: String,
}

impl Change {
    /// False if someone else has written the file since it was read.
    pub fn write(&self) -> std::io::Result<bool> {
        Ok(workspace::replace(&self.file, &self.old, &self.new)? == Replaced::Done)
    }
}

/// `None` if nothing changes. The error is the reason for leaving the page alone.
pub fn format_text(root: &Root, sites: &Sites, page: &str, text: &str) -> Result<Option<String>> {
    isolated("the formatter", || {
        format::formatted(text, page, sites.of(page), &root.config.punctuation).map_err(Error::new)
    })
}

pub fn format_page(root: &Root, sites: &Sites, page: &str, file: &Path) -> Result<Option<Change>> {
    let old = workspace::read_text(file).map_err(|cause| Error::new(cause.to_string()))?;
    Ok(format_text(root, sites, page, &old)?.map(|new| Change {
        file: file.to_owned(),
        old,
        new,
    }))
}

/// The name of a canonical path, if it is a page of the KB.
pub fn page_named(disk: &Disk, file: &Path) -> Option<String> {
    disk.root
        .name_of(file)
        .filter(|page| disk.root.is_page(page) && !disk.is_ignored(page))
}
