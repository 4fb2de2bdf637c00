//! PostToolUse: formats the file just edited, and tells the agent which lines changed.
//!
//! Otherwise the agent's next edit would quote the old punctuation, and fail.

use std::path::Path;

use super::payload::project;
use super::{Answer, Payload, added_context, notice};
use crate::engine::formatting::{Change, format_page};
use crate::error::{Error, Result};
use crate::text::{path, printable, secret, without_bom};
use crate::workspace::{self, Disk, Root};

pub const CONSEQUENCE: &str = "punctuation was not normalized";

/// Claude Code replaces more than 10,000 UTF-16 units with a preview. The rest is for the closing sentence.
const MOST_UNITS: usize = 9_600;

pub fn run(payload: &Payload) -> Result<Answer> {
    let (mut changes, mut problems) = (Vec::new(), Vec::new());
    for named in payload
        .named_files()
        .iter()
        .filter(|file| path::is_page(&file.to_string_lossy()))
    {
        let Some(file) = workspace::canonical(named)
            .ok()
            .filter(|file| file.is_file())
        else {
            continue;
        };
        let name = printable(&workspace::shown(
            &file,
            &workspace::absolute(payload.cwd()),
        ))
        .into_owned();
        match format_file(payload, &file) {
            Ok(change) => changes.extend(change.map(|change| (name, change))),
            Err(error) => problems.push(format!("{name} was left as it is: {error}")),
        }
    }
    let mut answer =
        (!changes.is_empty()).then(|| added_context("PostToolUse", &describe(&changes)));
    if let Some(notice) = notice(&problems.join("; ")).filter(|_| !problems.is_empty()) {
        answer.get_or_insert_default()["systemMessage"] = notice["systemMessage"].clone();
    }
    Ok(answer)
}

/// The KB of a file, if the file belongs to the session's project and that project does not exclude it.
fn root_of(payload: &Payload, file: &Path) -> Result<Option<Root>> {
    let (session, project) = (payload.root()?, project());
    let root = Root::locate(file, Some(&session.path()));
    let in_project = file.starts_with(&session.base)
        && (session.is_repository() || file.starts_with(session.path()))
        || project.is_some_and(|project| file.starts_with(project));
    let is_submodule = session.is_repository()
        && root.base.starts_with(&session.base)
        && root.base != session.base
        && !root.is_linked_worktree();
    if !in_project || is_submodule && !root.has_config() {
        return Ok(None);
    }
    if root.base == session.base && root.folder != session.folder {
        let outer = session.configured(None)?;
        if outer
            .name_of(file)
            .is_some_and(|page| !outer.is_page(&page))
        {
            return Ok(None);
        }
    }
    root.configured(None).map(Some)
}

fn format_file(payload: &Payload, file: &Path) -> Result<Option<Change>> {
    let Some(root) = root_of(payload, file)? else {
        return Ok(None);
    };
    let disk = Disk::unwalked(&root);
    let Some(page) = root.name_of(file).filter(|page| root.is_page(page)) else {
        return Ok(None);
    };
    // Reading git's settings takes as long as formatting, and most edits leave nothing to format.
    let outcome = format_page(&root, &disk.sites_around(&page), &page, file).transpose();
    let Some(change) = outcome.filter(|_| !disk.is_ignored(&page)).transpose()? else {
        return Ok(None);
    };
    Ok(change
        .write()
        .map_err(|error| Error::new(error.to_string()))?
        .then_some(change))
}

fn describe(changes: &[(String, Change)]) -> String {
    let units = |text: &str| text.encode_utf16().count();
    let (mut text, mut room, mut left_out) = (String::new(), MOST_UNITS, 0);
    let mut add = |line: String| {
        room.checked_sub(units(&line))
            .map(|rest| (room = rest, text.push_str(&line)))
            .is_some()
    };
    for (name, change) in changes {
        let is_named = add(format!(
            "Punctuation in {name} was normalized after the edit. These lines now read:\n"
        ));
        let shown = secret::mask(without_bom(&change.new));
        // The formatter never adds or removes a line.
        let lines = (1..).zip(
            change
                .old
                .lines()
                .zip(change.new.lines())
                .zip(shown.lines()),
        );
        for (number, (_, line)) in lines.filter(|(_, ((old, new), _))| old != new) {
            left_out += usize::from(!(is_named && add(format!("{number}: {}\n", printable(line)))));
        }
    }
    if left_out > 0 {
        text += &format!(
            "Changed lines that are not shown here: {left_out}. The file on disk has the current text.\n"
        );
    }
    text
}
