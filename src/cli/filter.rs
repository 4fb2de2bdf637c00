//! `kbcheck fmt -`. An editor replaces its buffer with our output, so text that we cannot format is
//! passed through whole.

use std::io::{self, Read};
use std::path::Path;

use super::arguments::Fmt;
use super::selection::working_directory;
use super::{Exit, output};
use crate::analysis::formatting;
use crate::edit::FileChange;
use crate::error::{Error, Result};
use crate::format::Reach;
use crate::limits;
use crate::text::encoding;
use crate::workspace::{self, Root, Tree, Workspace};

pub fn run(arguments: &Fmt) -> Result<Exit> {
    let cwd = working_directory()?;
    let file = workspace::absolute(
        arguments
            .stdin_filename
            .as_deref()
            .unwrap_or(Path::new("stdin.md")),
    );
    let name = workspace::shown(&file, &cwd);
    let nearest = file
        .ancestors()
        .find(|place| place.exists())
        .unwrap_or(&cwd);
    let root = Root::find(nearest, None, arguments.config.as_deref())?;
    let page = match arguments.stdin_filename {
        Some(_) => Tree::unwalked(&root).page_at(&file),
        None => root.name_of(&file),
    };

    let mut bytes = Vec::new();
    let mut within_limit = io::stdin().take(limits::FILE_BYTES as u64 + 1);
    within_limit
        .read_to_end(&mut bytes)
        .map_err(|error| Error::at("stdin", error))?;
    let change = match page.map(|page| change(&root, &page, &file, &bytes)) {
        Some(Ok(change)) if !change.edits.is_empty() => Some(change),
        Some(Err(reason)) => {
            output::warn(&format!("warning: {name} was left as it is: {reason}"));
            None
        }
        _ => None,
    };

    match change {
        Some(change) if arguments.writes() => output::print_verbatim(&change.new_text()),
        Some(change) => {
            output::print(&arguments.describe(&name, &change))?;
            Ok(Exit::Failure)
        }
        None if arguments.writes() => {
            output::to_stdout(|out| io::copy(&mut bytes.chain(io::stdin()), out).map(drop))?;
            Ok(Exit::Success)
        }
        None => Ok(Exit::Success),
    }
}

fn change(root: &Root, page: &str, file: &Path, bytes: &[u8]) -> Result<FileChange> {
    if bytes.len() > limits::FILE_BYTES {
        return Err(Error::new(format!(
            "it is larger than {} bytes",
            limits::FILE_BYTES
        )));
    }
    let old = encoding::decode(bytes).map_err(|fault| Error::new(fault.cause))?;
    Ok(FileChange {
        file: file.to_owned(),
        edits: formatting::edits(&Workspace::around(root, page), page, old, Reach::Page)?,
        old: Some(old.to_owned()),
    })
}
