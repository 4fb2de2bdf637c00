//! After a tool call: formats the pages that it wrote, and tells the agent which lines changed.
//!
//! Otherwise the agent's next edit would quote the old punctuation, and fail.

use std::path::Path;

use super::answer::Answer;
use super::event::{Event, project};
use super::kbs::Where;
use super::scripted;
use super::uncommitted::Uncommitted;
use super::written::Written;
use crate::analysis::formatting;
use crate::clients::answers::{Budget, Message};
use crate::compare::{Lines, common_lines};
use crate::edit::{FileChange, Writer};
use crate::error::{Error, Result};
use crate::shell;
use crate::text::{path, printable, secret, without_bom};
use crate::workspace::{self, Root, Tree, Workspace, WriteError};

pub const CONSEQUENCE: &str = "punctuation was not normalized";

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

struct Run<'a> {
    event: &'a Event,
    extent: Extent,
    place: Where,
    uncommitted: Uncommitted,
}

pub fn run(event: &Event, extent: Extent, place: Where) -> Result<Answer> {
    let mut run = Run {
        event,
        extent,
        place,
        uncommitted: Uncommitted::default(),
    };
    let mut formatted = Vec::new();
    let mut problems = Vec::new();
    let guessed = scripted::pages(event);
    for edited in event
        .files()
        .iter()
        .chain(&guessed)
        .filter(|it| path::is_page(&it.name))
    {
        let found = workspace::canonical(&event.cwd().join(&edited.name));
        let Some(file) = found.ok().filter(|file| file.is_file()) else {
            continue;
        };
        let name = || {
            let cwd = workspace::absolute(event.cwd());
            printable(&workspace::shown(&file, &cwd)).into_owned()
        };
        match run.format_file(&file, &edited.written) {
            Ok(None) => {}
            Ok(Some(change)) => formatted.push(Formatted {
                name: name(),
                change,
            }),
            Err(error) => problems.push(format!("{} was left as it is: {error}", name())),
        }
    }

    let mut answer = Answer::silence();
    if !problems.is_empty() {
        answer = Answer::notice(&problems.join("; "));
    }
    if !formatted.is_empty() {
        answer.to_agent = Some(Message::News(describe(&formatted, event.budget)));
    }
    Ok(answer)
}

/// The KB of a file, if the file belongs to the session's project and that project does not exclude it.
fn root_of(event: &Event, file: &Path, place: Where) -> Result<Option<Root>> {
    let session = event.root()?;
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

impl Run<'_> {
    /// `None` if nothing was written.
    fn format_file(&mut self, file: &Path, written: &Written) -> Result<Option<FileChange>> {
        let Some(root) = root_of(self.event, file, self.place)? else {
            return Ok(None);
        };
        let Some(page) = root.name_of(file).filter(|page| root.is_page(page)) else {
            return Ok(None);
        };
        let workspace = Workspace::around(&root, &page);
        let lines_in = |text: &str| self.lines(&workspace.tree, &page, written, text);
        let Some(outcome) = formatting::change(&workspace, &page, file, lines_in).transpose()
        else {
            return Ok(None);
        };
        // Asked last: reading git's settings takes as long as formatting, and most edits leave nothing to format.
        if workspace.tree.is_ignored(&page) {
            return Ok(None);
        }
        let change = outcome?;
        // The agent waits for this hook, so it does not wait long for another writer.
        let writer = Writer::lock(&root, std::time::Duration::from_secs(2))?;
        match writer.write_file(&change) {
            Ok(()) => Ok(Some(change)),
            Err(WriteError::ChangedMeanwhile) => Ok(None),
            Err(error) => Err(Error::new(error.to_string())),
        }
    }

    /// Those that may change, or `None` for all.
    fn lines(&mut self, tree: &Tree, page: &str, written: &Written, text: &str) -> Option<Lines> {
        // A script also changes pages when it pulls, checks out or moves other people's text.
        let is_script = self.event.script().is_some();
        if let Some(script) = self
            .event
            .script()
            .filter(|script| self.event.files().is_empty() || carries_text(&script.text))
        {
            let typed = text
                .lines()
                .enumerate()
                .filter(|(_, line)| script.text.contains(line.trim()));
            let typed: Lines = typed.map(|(number, _)| number..number + 1).collect();
            return Some(match self.uncommitted.lines(tree, page, text) {
                Some(changed) => common_lines(&typed, &changed),
                None => typed,
            });
        }
        let mut uncommitted = || self.uncommitted.lines(tree, page, text);
        match self.extent {
            Extent::WholePage if is_script => uncommitted().filter(Vec::is_empty),
            Extent::WholePage => None,
            Extent::WrittenLines if is_script || matches!(written, Written::Unstated) => {
                match (written.lines_in(text), uncommitted()) {
                    (Some(stated), Some(changed)) => Some(common_lines(&stated, &changed)),
                    (stated, changed) => stated.or(changed),
                }
            }
            Extent::WrittenLines => written.lines_in(text),
        }
    }
}

/// Whether a script runs a program that brings in text which it does not spell out.
fn carries_text(script: &str) -> bool {
    const CARRIERS: [&str; 13] = [
        "git",
        "gh",
        "mv",
        "cp",
        "rsync",
        "patch",
        "tar",
        "unzip",
        "curl",
        "wget",
        "kbcheck",
        "Move-Item",
        "Copy-Item",
    ];
    let commands = shell::parse(script).unwrap_or_default();
    let all = shell::flattened(&commands);
    all.iter()
        .any(|command| command.names().take(2).any(|name| CARRIERS.contains(&name)))
}

/// A text that takes whole lines while they fit.
struct Description {
    text: String,
    size: usize,
    budget: Budget,
}

impl Description {
    fn try_add(&mut self, line: &str) -> bool {
        const CLOSING_SENTENCE: usize = 200;
        let size = self.size + self.budget.size_of(line);
        let fits = size + CLOSING_SENTENCE <= self.budget.most();
        if fits {
            self.size = size;
            self.text += line;
        }
        fits
    }
}

fn describe(formatted: &[Formatted], budget: Budget) -> String {
    let mut message = Description {
        text: String::new(),
        size: 0,
        budget,
    };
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
