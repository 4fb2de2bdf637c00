//! `kbcheck report`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::selection::working_directory;
use super::{Exit, output};
use crate::analysis::{Analysis, Filter, Question, snapshot_at};
use crate::error::{Error, Result};
use crate::finding::Severity;
use crate::health::{self, Health};
use crate::workspace::Root;
use crate::workspace::git::Revision;

#[derive(Args)]
pub struct Arguments {
    /// The file to write [default: kbcheck-report.html, or stdout for Markdown]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// A page that works offline, or a short summary
    #[arg(long, value_enum, default_value = "html", ignore_case = true)]
    format: Format,
    /// Describe only what is new since the merge base with this git revision
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Leave out the trend, which takes one check for each of up to twelve commits
    #[arg(long)]
    no_trend: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Html,
    Markdown,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let root = Root::find(&working_directory()?, None, None)?;
    let analysis = Analysis::open(&root, Filter::at_least(Severity::Low))?;
    let at_merge_base = |name: &String| {
        snapshot_at(
            &Revision::merge_base(&root, name)?,
            &root,
            Severity::Low,
            Some(&analysis),
        )
    };
    let before = arguments.since.as_ref().map(at_merge_base).transpose()?;
    let judgement = analysis.judge(Question {
        since: before.as_ref(),
        ..Question::default()
    })?;
    let mut health = Health::of(&analysis, judgement, arguments.since.as_deref())?;
    if arguments.format == Format::Html && !arguments.no_trend {
        health.trend = health::trend(&analysis);
    }
    let text = match arguments.format {
        Format::Html => health::html(&health)?,
        Format::Markdown => health::markdown(&health),
    };
    let file = match &arguments.output {
        Some(file) => file.clone(),
        None if arguments.format == Format::Markdown => return output::print(&text),
        None => PathBuf::from("kbcheck-report.html"),
    };
    // The repository may have brought that link with it.
    if arguments.output.is_none() && file.is_symlink() {
        return Err(Error::at(
            file.display(),
            "it is a symlink; name a file with `--output`",
        ));
    }
    std::fs::write(&file, text).map_err(|error| Error::at(file.display(), error))?;
    output::warn(&format!("Wrote {}.", file.display()));
    Ok(Exit::Success)
}
