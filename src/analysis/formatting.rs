//! Formats the pages of a KB. That needs each page's site, and no other page.

use std::path::Path;

use crate::compare::Lines;
use crate::edit::FileChange;
use crate::error::{Error, Result, isolated};
use crate::format::{self, Reach};
use crate::text::Edit;
use crate::workspace::Workspace;

/// The error is the reason for leaving the page alone.
pub fn edits(workspace: &Workspace, page: &str, text: &str, reach: Reach) -> Result<Vec<Edit>> {
    if workspace.root().is_verbatim(page) {
        return Ok(Vec::new());
    }
    let options = &workspace.root().config.punctuation;
    isolated("the formatter", || {
        format::edits(text, page, workspace.sites.of(page), options, reach)
            .map_err(|refusal| Error::new(refusal.to_string()))
    })
}

/// `None` if nothing changes. `file` is the page's canonical path. `lines_in` says which lines of
/// its text may change, or `None` for all.
pub fn change(
    workspace: &Workspace,
    page: &str,
    file: &Path,
    lines_in: impl FnOnce(&str) -> Option<Lines>,
) -> Result<Option<FileChange>> {
    let old = workspace
        .root()
        .storage
        .text(file)
        .map_err(|cause| Error::new(cause.to_string()))?;
    let edits = match lines_in(&old) {
        None => edits(workspace, page, &old, Reach::Page)?,
        Some(lines) if lines.is_empty() => Vec::new(),
        Some(lines) => edits(workspace, page, &old, Reach::Lines(&lines))?,
    };
    if edits.is_empty() {
        return Ok(None);
    }
    Ok(Some(FileChange {
        file: file.to_owned(),
        old: Some(old),
        edits,
    }))
}
