//! `kbcheck check` and `kbcheck audit`.

use std::path::{Path, PathBuf};

use super::arguments::{Audit, Check, Output};
use super::{Exit, all_rules, output};
use crate::engine::{self, Options, Report};
use crate::error::{Error, Result};
use crate::report::{self, Style};
use crate::workspace::{self, Disk, Root};

pub fn working_directory() -> Result<PathBuf> {
    workspace::canonical(Path::new("."))
}

/// Each KB that the paths lie in, with those paths. With none given, the whole KB around the working directory.
pub fn roots(paths: &[PathBuf], config: Option<&Path>) -> Result<Vec<(Root, Vec<PathBuf>)>> {
    if paths.is_empty() {
        return Ok(vec![(
            Root::find(&working_directory()?, None, config)?,
            Vec::new(),
        )]);
    }
    let mut roots: Vec<(Root, Vec<PathBuf>)> = Vec::new();
    for path in paths {
        let path = workspace::canonical(path)?;
        let root = Root::locate(&path, None);
        match roots
            .iter_mut()
            .find(|(known, _)| known.path() == root.path())
        {
            Some((_, scope)) => scope.push(path),
            None => roots.push((root.configured(config)?, vec![path])),
        }
    }
    Ok(roots)
}

/// Says so when a path that was named holds nothing that we read.
pub fn warn_of_non_pages(root: &Root, scope: &[PathBuf], cwd: &Path) {
    let disk = Disk::unwalked(root);
    for path in scope.iter().filter(|path| **path != root.path()) {
        let probe = if path.is_dir() {
            path.join("index.md")
        } else {
            path.clone()
        };
        if engine::formatting::page_named(&disk, &probe).is_none() {
            output::warn(&format!(
                "warning: {} is left out: it is excluded, git-ignored, hidden or not Markdown",
                workspace::shown(path, cwd)
            ));
        }
    }
}

pub fn check(arguments: &Check) -> Result<Exit> {
    let (cwd, mut report) = (working_directory()?, Report::default());
    for (root, scope) in roots(&arguments.paths, arguments.config.as_deref())? {
        warn_of_non_pages(&root, &scope, &cwd);
        let options = Options {
            scope: &scope,
            uses_baseline: !arguments.no_baseline,
            ..Options::default()
        };
        let checked = output::with_progress(|progress| {
            engine::run(
                &root,
                Options {
                    progress: Some(progress),
                    ..options
                },
            )
        })?;
        report.absorb(checked, &root.path(), &cwd);
    }
    finish(&report, &arguments.output, "page")
}

pub fn audit(arguments: &Audit) -> Result<Exit> {
    let cwd = working_directory()?;
    let mut paths = arguments
        .paths
        .iter()
        .map(|path| workspace::canonical(path))
        .collect::<Result<Vec<_>>>()?;
    if paths.is_empty() {
        let (root, home) = (
            Root::locate(&cwd, None),
            std::env::home_dir().map(|home| workspace::absolute(&home)),
        );
        paths = [root.path(), root.base, cwd.clone()]
            .into_iter()
            .filter(|folder| Some(folder) != home.as_ref())
            .collect();
    }
    if paths.is_empty() {
        return Err(Error::new(
            "this is your home folder; to audit your own settings, name them: `kbcheck audit ~/.claude`",
        ));
    }
    finish(&crate::audit::run(&paths, &cwd), &arguments.output, "file")
}

fn finish(report: &Report, arguments: &Output, noun: &str) -> Result<Exit> {
    let style = Style {
        format: arguments.format,
        statistics: arguments.statistics,
        noun,
        rules: &all_rules(),
        colour: output::wants_colour(),
    };
    output::to_stdout(|out| report::write(report, &style, out))?;
    let fails = report
        .findings
        .iter()
        .any(|finding| finding.severity >= arguments.fail_on.severity());
    Ok(if fails { Exit::Failure } else { Exit::Success })
}
