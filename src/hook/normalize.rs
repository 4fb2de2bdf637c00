//! PostToolUse: formats the file just edited, and tells the agent which lines changed.
//!
//! Otherwise the agent's next edit would quote the old punctuation, and fail.

use std::path::Path;

use super::answer::{Answer, added_context, notice};
use super::kbs::Where;
use super::payload::{Payload, project};
use super::wording::units;
use super::written::Written;
use crate::analysis::formatting;
use crate::edit::FileChange;
use crate::error::{Error, Result};
use crate::text::{path, printable, secret, without_bom};
use crate::workspace::{self, Replaced, Root, Workspace};

pub const CONSEQUENCE: &str = "punctuation was not normalized";

/// Claude Code replaces more than 10,000 UTF-16 units with a preview. The rest is for the closing sentence.
const MOST_UNITS: usize = 9_600;

struct Formatted {
    /// From the agent's working directory.
    name: String,
    change: FileChange,
}

/// Which lines of an edited page are formatted.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    WholePage,
    WrittenLines,
}

pub fn run(payload: &Payload, extent: Extent, place: Where) -> Result<Answer> {
    let mut formatted = Vec::new();
    let mut problems = Vec::new();
    for named in payload
        .file_names()
        .into_iter()
        .filter(|file| path::is_page(file))
    {
        let Some(file) = workspace::canonical(&payload.cwd().join(named))
            .ok()
            .filter(|file| file.is_file())
        else {
            continue;
        };
        let name = || {
            printable(&workspace::shown(
                &file,
                &workspace::absolute(payload.cwd()),
            ))
            .into_owned()
        };
        let written = match extent {
            Extent::WholePage => Written::WholePage,
            Extent::WrittenLines => Written::by(payload, named),
        };
        match format_file(payload, &file, &written, place) {
            Ok(None) => {}
            Ok(Some(change)) => formatted.push(Formatted {
                name: name(),
                change,
            }),
            Err(error) => problems.push(format!("{} was left as it is: {error}", name())),
        }
    }

    let mut answer = None;
    if !formatted.is_empty() {
        answer = Some(added_context("PostToolUse", &describe(&formatted)));
    }
    if !problems.is_empty()
        && let Some(notice) = notice(&problems.join("; "))
    {
        answer.get_or_insert_default()["systemMessage"] = notice["systemMessage"].clone();
    }
    Ok(answer)
}

/// The KB of a file, if the file belongs to the session's project and that project does not exclude it.
fn root_of(payload: &Payload, file: &Path, place: Where) -> Result<Option<Root>> {
    let session = payload.root()?;
    let session_folder = if session.is_repository() {
        session.base.clone()
    } else {
        session.path()
    };
    if !file.starts_with(session_folder)
        && !project().is_some_and(|project| file.starts_with(project))
    {
        return Ok(None);
    }
    let root = Root::locate(file, Some(&session.path()));
    let is_submodule = root.base != session.base
        && root.base.starts_with(&session.base)
        && session.is_repository()
        && !root.is_linked_worktree();
    if (is_submodule || place == Where::IfConfigured) && !root.has_config() {
        return Ok(None);
    }
    let is_nested = root.base == session.base && root.folder != session.folder;
    if is_nested {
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

/// `None` if nothing was written.
fn format_file(
    payload: &Payload,
    file: &Path,
    written: &Written,
    place: Where,
) -> Result<Option<FileChange>> {
    let Some(root) = root_of(payload, file, place)? else {
        return Ok(None);
    };
    let Some(page) = root.name_of(file).filter(|page| root.is_page(page)) else {
        return Ok(None);
    };
    let workspace = Workspace::around(&root, &page);
    let Some(outcome) =
        formatting::change(&workspace, &page, file, |text| written.lines_in(text)).transpose()
    else {
        return Ok(None);
    };
    // Asked last: reading git's settings takes as long as formatting, and most edits leave nothing to format.
    if workspace.tree.is_ignored(&page) {
        return Ok(None);
    }
    let change = outcome?;
    match change.write() {
        Ok(Replaced::Done) => Ok(Some(change)),
        Ok(Replaced::ChangedMeanwhile) => Ok(None),
        Err(error) => Err(Error::new(error.to_string())),
    }
}

/// A message that takes whole lines while they fit.
#[derive(Default)]
struct Message {
    text: String,
    units: usize,
}

impl Message {
    fn try_add(&mut self, line: &str) -> bool {
        let fits = self.units + units(line) <= MOST_UNITS;
        if fits {
            self.units += units(line);
            self.text += line;
        }
        fits
    }
}

fn describe(formatted: &[Formatted]) -> String {
    let mut message = Message::default();
    let mut left_out = 0;
    for Formatted { name, change } in formatted {
        let opening =
            format!("Punctuation in {name} was normalized after the edit. These lines now read:\n");
        let is_named = message.try_add(&opening);
        let new = change.new_text();
        let masked = secret::mask(without_bom(&new));
        // The formatter never adds or removes a line.
        let is_changed = change
            .old_text()
            .lines()
            .zip(new.lines())
            .map(|(old, new)| old != new);
        for ((number, line), is_changed) in (1..).zip(masked.lines()).zip(is_changed) {
            if is_changed
                && !(is_named && message.try_add(&format!("{number}: {}\n", printable(line))))
            {
                left_out += 1;
            }
        }
    }
    if left_out > 0 {
        message.text += &format!(
            "Changed lines that are not shown here: {left_out}. The file on disk has the current text.\n"
        );
    }
    message.text
}
