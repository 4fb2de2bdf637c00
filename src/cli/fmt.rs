//! `kbcheck fmt`.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::arguments::Fmt;
use super::check::{roots, warn_of_non_pages, working_directory};
use super::{Exit, output};
use crate::engine::formatting::{format_page, format_text, page_named};
use crate::error::{Error, Result};
use crate::limits;
use crate::report::diff;
use crate::site::Sites;
use crate::text::{counted, encoding, path, printable};
use crate::workspace::{self, Disk, Root};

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
    progress: &'a AtomicUsize,
}

impl Fmt {
    fn writes(&self) -> bool {
        !self.check && !self.diff
    }

    fn describe(&self, name: &str, old: &str, new: &str) -> String {
        match self.diff {
            true => diff::unified(name, old, new, std::io::stdout().is_terminal()),
            false => format!(
                "{} {}\n",
                if self.check {
                    "Would format"
                } else {
                    "Formatted"
                },
                printable(name)
            ),
        }
    }
}

pub fn run(arguments: &Fmt) -> Result<Exit> {
    let cwd = working_directory()?;
    match arguments.paths.as_slice() {
        [only] if only == Path::new("-") => return filter(arguments, &cwd),
        [] if arguments.stdin_filename.is_some() => return filter(arguments, &cwd),
        paths if arguments.stdin_filename.is_some() || paths.contains(&"-".into()) => {
            return Err(Error::new("stdin cannot be formatted together with paths"));
        }
        _ => {}
    }
    let (mut outcomes, here) = (Vec::new(), Root::locate(&cwd, None));
    let (outside, paths): (Vec<_>, Vec<_>) = arguments
        .paths
        .iter()
        .cloned()
        .partition(|path| here.is_left_by(&cwd.join(path)));
    for path in &outside {
        output::warn(&format!(
            "warning: {} is left out: a symlink takes it out of this project",
            path.display()
        ));
    }
    let kbs = if paths.is_empty() && !outside.is_empty() {
        Vec::new()
    } else {
        roots(&paths, arguments.config.as_deref())?
    };
    for (root, scope) in kbs {
        warn_of_non_pages(&root, &scope, &cwd);
        outcomes.extend(output::with_progress(|progress| {
            Run {
                arguments,
                cwd: &cwd,
                progress,
            }
            .kb(&root, &scope)
        })?);
    }
    let (mut exit, mut printed, mut changed) = (Exit::Success, String::new(), 0);
    for outcome in &outcomes {
        match outcome {
            Outcome::Unchanged => {}
            Outcome::Changed(text) => (printed, changed) = (printed + text, changed + 1),
            Outcome::Left(reason) => output::warn(&format!("warning: {reason}")),
            Outcome::Failed(error) => {
                output::warn(&format!("error: {error}"));
                exit = Exit::Error;
            }
        }
    }
    output::print(&printed)?;
    output::warn(&format!(
        "{changed} of {} {}.",
        counted(outcomes.len(), "page"),
        if arguments.writes() {
            "changed"
        } else {
            "would change"
        }
    ));
    Ok(exit.max(if changed > 0 && !arguments.writes() {
        Exit::Failure
    } else {
        Exit::Success
    }))
}

impl Run<'_> {
    fn kb(&self, root: &Root, scope: &[PathBuf]) -> Result<Vec<Outcome>> {
        if let [file] = scope
            && !file.is_dir()
        {
            let disk = Disk::unwalked(root);
            return Ok(page_named(&disk, file)
                .map(|page| self.page(root, &disk.sites_around(&page), &page, file))
                .into_iter()
                .collect());
        }
        let (disk, sites) = Disk::walk(root)?;
        let names: Vec<String> = scope.iter().filter_map(|path| root.name_of(path)).collect();
        let is_wanted = |file: &&str| {
            scope.is_empty() || names.iter().any(|name| path::within(name, file).is_some())
        };
        let pages: Vec<&str> = disk.pages().filter(is_wanted).collect();
        let mut outcomes: Vec<Outcome> = pages
            .par_iter()
            .map(|page| self.page(root, &sites, page, &disk.path(page)))
            .collect();
        for folder in disk.nested.iter().map(String::as_str).filter(is_wanted) {
            outcomes.extend(self.kb(&Root::find(&disk.path(folder), None, None)?, &[])?);
        }
        Ok(outcomes)
    }

    fn page(&self, root: &Root, sites: &Sites, page: &str, file: &Path) -> Outcome {
        self.progress.fetch_add(1, Relaxed);
        let name = workspace::shown(file, self.cwd);
        let left = |cause: &dyn std::fmt::Display| {
            Error::new(format!("{name} was left as it is: {cause}"))
        };
        match format_page(root, sites, page, file) {
            Err(reason) => Outcome::Left(left(&reason)),
            Ok(None) => Outcome::Unchanged,
            Ok(Some(change)) => match if self.arguments.writes() {
                change.write()
            } else {
                Ok(true)
            } {
                Ok(true) => {
                    Outcome::Changed(self.arguments.describe(&name, &change.old, &change.new))
                }
                Ok(false) => Outcome::Left(left(&"it changed while it was being formatted")),
                Err(error) => Outcome::Failed(left(&error)),
            },
        }
    }
}

/// An editor replaces its buffer with our output, so text that we cannot format is passed through whole.
fn filter(arguments: &Fmt, cwd: &Path) -> Result<Exit> {
    let file = workspace::absolute(
        arguments
            .stdin_filename
            .as_deref()
            .unwrap_or(Path::new("stdin.md")),
    );
    let name = workspace::shown(&file, cwd);
    let root = Root::find(
        file.ancestors().find(|place| place.exists()).unwrap_or(cwd),
        None,
        arguments.config.as_deref(),
    )?;
    let disk = Disk::unwalked(&root);
    let page = if arguments.stdin_filename.is_some() {
        page_named(&disk, &file)
    } else {
        root.name_of(&file)
    };

    let mut bytes = Vec::new();
    std::io::stdin()
        .take(limits::FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| Error::at("stdin", error))?;
    let formatted = |page: &str| {
        if bytes.len() > limits::FILE_BYTES {
            return Err(Error::new(format!(
                "it is larger than {} bytes",
                limits::FILE_BYTES
            )));
        }
        let old = encoding::decode(&bytes).map_err(|fault| Error::new(fault.cause))?;
        Ok(format_text(&root, &disk.sites_around(page), page, old)?.map(|new| (old, new)))
    };
    let change = page.and_then(|page| {
        formatted(&page)
            .inspect_err(|reason| {
                output::warn(&format!("warning: {name} was left as it is: {reason}"))
            })
            .ok()?
    });
    match change {
        Some((_, new)) if arguments.writes() => output::print(&new),
        Some((old, new)) => {
            output::print(&arguments.describe(&name, old, &new)).map(|_| Exit::Failure)
        }
        None if arguments.writes() => output::to_stdout(|out| {
            std::io::copy(&mut bytes.chain(std::io::stdin()), out).map(drop)
        })
        .map(|()| Exit::Success),
        None => Ok(Exit::Success),
    }
}
