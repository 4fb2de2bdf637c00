//! `kbcheck merge`, `kbcheck rm`, and `kbcheck mv` of a section.

use std::path::{Path, PathBuf};

use clap::Args;

use super::Exit;
use super::repair::{Address, carry_out};
use crate::analysis::Analysis;
use crate::error::{Error, Result};
use crate::repair::{OldUrls, plan_merge, plan_removal, plan_section_move};
use crate::workspace;

#[derive(Args)]
pub struct Options {
    /// Show the changes as a diff, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Keep each old URL working, in the site's own way
    #[arg(long)]
    redirect: bool,
}

#[derive(Args)]
pub struct Merge {
    /// The pages to append, and then remove
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<PathBuf>,
    /// The page that takes in their text
    destination: PathBuf,
    #[command(flatten)]
    options: Options,
}

#[derive(Args)]
pub struct Remove {
    /// Pages that git has as they are
    #[arg(value_name = "PAGE", required = true)]
    pages: Vec<PathBuf>,
    /// Send their links to this page
    #[arg(long, value_name = "PAGE", required_if_eq("redirect", "true"))]
    to: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

impl Options {
    pub fn old_urls(&self) -> OldUrls {
        if self.redirect {
            OldUrls::Redirect
        } else {
            OldUrls::Drop
        }
    }
}

fn page(analysis: &Analysis, typed: &Path) -> Result<String> {
    if typed.is_symlink() {
        return Err(Error::at(
            typed.display(),
            "it is a symlink; name the page itself",
        ));
    }
    let page = analysis
        .workspace()
        .tree
        .page_at(&workspace::canonical(typed)?);
    let page = page.filter(|page| analysis.workspace().tree.is_member(page));
    page.ok_or_else(|| Error::at(typed.display(), "it is no page of this knowledge base"))
}

fn pages(analysis: &Analysis, typed: &[PathBuf]) -> Result<Vec<String>> {
    typed.iter().map(|path| page(analysis, path)).collect()
}

pub fn merge(arguments: &Merge) -> Result<Exit> {
    let Merge {
        sources,
        destination,
        options,
    } = arguments;
    carry_out(
        &workspace::canonical(destination)?,
        options.dry_run,
        |analysis| {
            plan_merge(
                analysis,
                &pages(analysis, sources)?,
                &page(analysis, destination)?,
                options.old_urls(),
            )
        },
    )
}

pub fn remove(arguments: &Remove) -> Result<Exit> {
    let options = &arguments.options;
    carry_out(
        &workspace::canonical(&arguments.pages[0])?,
        options.dry_run,
        |analysis| {
            let to = arguments
                .to
                .as_ref()
                .map(|to| page(analysis, to))
                .transpose()?;
            plan_removal(
                analysis,
                &pages(analysis, &arguments.pages)?,
                to.as_deref(),
                options.old_urls(),
            )
        },
    )
}

/// `destination` is absolute.
pub fn move_section(
    address: &Address,
    anchor: &str,
    destination: &Path,
    options: &Options,
) -> Result<Exit> {
    carry_out(&address.file, options.dry_run, |analysis| {
        let to = match analysis.workspace().tree.name(destination) {
            _ if destination.symlink_metadata().is_ok() => page(analysis, destination)?,
            Some(name) => name,
            None => {
                return Err(Error::at(
                    destination.display(),
                    "it lies outside the knowledge base",
                ));
            }
        };
        plan_section_move(
            analysis,
            &page(analysis, &address.file)?,
            anchor,
            &to,
            options.old_urls(),
        )
    })
}
