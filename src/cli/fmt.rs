//! `kbcheck fmt` on files.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::arguments::Fmt;
use super::selection::{self, SelectedKb, working_directory};
use super::{Exit, output, writing};
use crate::analysis::{EarlierTexts, formatting};
use crate::compare::new_lines;
use crate::edit::{FileChange, Writer};
use crate::error::{Error, Result};
use crate::report::diff;
use crate::text::{counted, path, printable};
use crate::workspace::git::Revision;
use crate::workspace::{self, Root, Tree, Workspace, WriteError};

enum Outcome {
    Unchanged,
    /// With what to print.
    Changed(String),
    /// The page is unsafe to edit, which is no error.
    Left(Error),
    Failed(Error),
}

struct Run<'a> {
    arguments: &'a Fmt,
    cwd: &'a Path,
    /// `None` if the changes are only shown.
    writer: Option<Writer>,
    progress: Arc<AtomicUsize>,
}

impl Fmt {
    pub(super) fn writes(&self) -> bool {
        !self.check && !self.diff
    }

    pub(super) fn describe(&self, name: &str, change: &FileChange) -> String {
        if self.diff {
            let is_terminal = std::io::stdout().is_terminal();
            return diff::unified(name, change.old_text(), &change.new_text(), is_terminal);
        }
        let verb = if self.check {
            "Would format"
        } else {
            "Formatted"
        };
        format!("{verb} {}\n", printable(name))
    }
}

pub fn run(arguments: &Fmt) -> Result<Exit> {
    let cwd = working_directory()?;
    let mut outcomes = Vec::new();
    for selected in selected_kbs(arguments, &cwd)? {
        selected.warn_of_non_pages(&cwd);
        let writer = arguments
            .writes()
            .then(|| writing::lock(&selected.root))
            .transpose()?;
        outcomes.extend(output::with_progress(|progress| {
            Run {
                arguments,
                cwd: &cwd,
                writer,
                progress,
            }
            .kb(&selected.root, &selected.scope)
        })?);
    }
    print_outcomes(arguments, &outcomes)
}

fn selected_kbs(arguments: &Fmt, cwd: &Path) -> Result<Vec<SelectedKb>> {
    let here = Root::locate(cwd, None);
    let mut paths = Vec::new();
    for path in &arguments.paths {
        if here.is_left_by(&cwd.join(path)) {
            output::warn(&format!(
                "warning: {} is left out: a symlink takes it out of this project",
                path.display()
            ));
        } else {
            paths.push(path.clone());
        }
    }
    if paths.is_empty() && !arguments.paths.is_empty() {
        return Ok(Vec::new());
    }
    selection::kbs(&paths, arguments.config.as_deref())
}

fn print_outcomes(arguments: &Fmt, outcomes: &[Outcome]) -> Result<Exit> {
    let mut exit = Exit::Success;
    let mut changes = Vec::new();
    for outcome in outcomes {
        match outcome {
            Outcome::Unchanged => {}
            Outcome::Changed(text) => changes.push(text.as_str()),
            Outcome::Left(reason) => output::warn(&format!("warning: {reason}")),
            Outcome::Failed(error) => {
                output::warn(&format!("error: {error}"));
                exit = Exit::Error;
            }
        }
    }
    output::print(&changes.concat())?;
    let verb = if arguments.writes() {
        "changed"
    } else {
        "would change"
    };
    output::warn(&format!(
        "{} of {} {verb}.",
        changes.len(),
        counted(outcomes.len(), "page")
    ));
    if !changes.is_empty() && !arguments.writes() {
        exit = exit.max(Exit::Failure);
    }
    Ok(exit)
}

impl Run<'_> {
    fn kb(&self, root: &Root, scope: &[PathBuf]) -> Result<Vec<Outcome>> {
        if let [file] = scope
            && !file.is_dir()
            && self.arguments.since.is_none()
        {
            let Some(page) = Tree::unwalked(root).page_at(file) else {
                return Ok(Vec::new());
            };
            return Ok(vec![self.page(
                &Workspace::around(root, &page),
                &page,
                file,
                None,
            )]);
        }
        let workspace = Workspace::open(root)?;
        let tree = &workspace.tree;
        let names: Vec<String> = scope.iter().filter_map(|path| root.name_of(path)).collect();
        let is_wanted = |file: &&str| {
            scope.is_empty() || names.iter().any(|name| path::within(name, file).is_some())
        };
        let mut pages: Vec<&str> = tree.pages().filter(is_wanted).collect();
        let mut earlier = None;
        if let Some(name) = &self.arguments.since {
            let texts = EarlierTexts::at(&Revision::merge_base(root, name)?, tree)?;
            pages.retain(|page| texts.is_changed(page));
            earlier = Some(texts);
        }
        let mut outcomes: Vec<Outcome> = pages
            .par_iter()
            .map(|page| {
                let old = earlier.as_ref().and_then(|texts| texts.text(page));
                self.page(&workspace, page, &tree.path(page), old)
            })
            .collect();
        for folder in tree.nested.iter().map(String::as_str).filter(is_wanted) {
            outcomes.extend(self.kb(&root.nested(&tree.path(folder))?, &[])?);
        }
        Ok(outcomes)
    }

    /// Lines that `old` has too are left alone.
    fn page(&self, workspace: &Workspace, page: &str, file: &Path, old: Option<&str>) -> Outcome {
        self.progress.fetch_add(1, Relaxed);
        let name = workspace::shown(file, self.cwd);
        let left = |cause: &dyn std::fmt::Display| {
            Error::new(format!("{name} was left as it is: {cause}"))
        };
        let lines_in = |text: &str| old.map(|old| new_lines(old, text));
        let change = match formatting::change(workspace, page, file, lines_in) {
            Ok(Some(change)) => change,
            Ok(None) => return Outcome::Unchanged,
            Err(reason) => return Outcome::Left(left(&reason)),
        };
        match self
            .writer
            .as_ref()
            .map(|writer| writer.write_file(&change))
        {
            None | Some(Ok(())) => {}
            Some(Err(WriteError::Io(error))) => return Outcome::Failed(left(&error)),
            Some(Err(reason)) => return Outcome::Left(left(&reason)),
        }
        Outcome::Changed(self.arguments.describe(&name, &change))
    }
}
