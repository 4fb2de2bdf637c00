//! `kbcheck mv`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::reorganise::Options;
use super::selection::working_directory;
use super::{Exit, reorganise, repair};
use crate::edit::Moves;
use crate::error::{Error, Result};
use crate::repair::plan_moves;
use crate::text::nfc;
use crate::workspace;
use crate::workspace::Tree;

#[derive(Args)]
pub struct Arguments {
    /// Pages, images or folders, or one section as PAGE#ANCHOR
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<PathBuf>,
    /// The new name, or the folder to move them into
    destination: PathBuf,
    #[command(flatten)]
    options: Options,
}

/// Resolves the folders above a path. Its last step stays as typed: it may be a symlink, or differ
/// from an existing name only in letter case.
fn located(path: &Path) -> Result<PathBuf> {
    let path = working_directory()?.join(path);
    Ok(match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => workspace::absolute(folder).join(name),
        _ => workspace::absolute(&path),
    })
}

/// A source under the name that the disk has for it, which may be composed or cased otherwise.
fn source(typed: &Path) -> Result<PathBuf> {
    let path = located(typed)?;
    let name_of =
        |path: &Path| nfc(&path.file_name().unwrap_or_default().to_string_lossy()).into_owned();
    let status = path.symlink_metadata();
    if status.as_ref().is_ok_and(|status| status.is_symlink()) {
        return Ok(path);
    }
    if status.is_ok() {
        return workspace::canonical(&path);
    }
    let siblings = std::fs::read_dir(path.parent().unwrap_or(&path));
    let mut siblings = siblings
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    match siblings.find(|sibling| name_of(sibling) == name_of(&path)) {
        Some(sibling) => Ok(sibling),
        None => workspace::canonical(typed),
    }
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    if let [only] = arguments.sources.as_slice()
        && source(only).is_err()
        && let Ok(address) = repair::Address::parse(&only.to_string_lossy())
        && let Some(anchor) = &address.anchor
    {
        return reorganise::move_section(
            &address,
            anchor,
            &located(&arguments.destination)?,
            &arguments.options,
        );
    }
    let sources = arguments.sources.iter().map(|typed| source(typed));
    let sources = sources.collect::<Result<Vec<_>>>()?;
    let destination = located(&arguments.destination)?;
    let real = workspace::absolute(&destination);
    let names_folder = arguments
        .destination
        .to_string_lossy()
        .ends_with(std::path::is_separator);
    let is_into_folder = match sources.as_slice() {
        // Where the disk ignores letter case, a folder's new name finds the folder itself.
        [only] if real.is_dir() => real != *only || destination == *only,
        [only] => names_folder && !only.is_dir(),
        _ if real.is_dir() || names_folder => true,
        _ => {
            let cause =
                "several sources need a folder to go into; end a new folder's name with `/`";
            return Err(Error::at(arguments.destination.display(), cause));
        }
    };
    let destination_of = |from: &Path| match from.file_name() {
        Some(name) if is_into_folder => real.join(name),
        _ => destination.clone(),
    };

    let folder = sources[0].parent().unwrap_or(&sources[0]);
    repair::carry_out(folder, arguments.options.dry_run, |analysis| {
        let mut moves = Moves::default();
        for from in &sources {
            moves.add(
                from.clone(),
                respelled(&analysis.workspace().tree, destination_of(from)),
            );
        }
        plan_moves(analysis, moves, arguments.options.old_urls())
    })
}

/// A folder that exists keeps its own spelling.
fn respelled(tree: &Tree, path: PathBuf) -> PathBuf {
    let folder = path.parent().and_then(|folder| tree.name(folder));
    match (folder, path.file_name()) {
        (Some(folder), Some(name)) => tree.path(&folder).join(name),
        _ => path,
    }
}
