//! `kbcheck check` and `kbcheck audit`.

use std::path::PathBuf;

use super::arguments::{Audit, Check, Output};
use super::selection::{self, working_directory};
use super::{Exit, all_rules, output};
use crate::analysis::{Analysis, Report, Wanted};
use crate::error::{Error, Result};
use crate::finding::Severity;
use crate::report::{self, Style};
use crate::workspace::{self, Root};

pub fn check(arguments: &Check) -> Result<Exit> {
    let cwd = working_directory()?;
    let mut report = Report::default();
    for selected in selection::kbs(&arguments.paths, arguments.config.as_deref())? {
        selected.warn_of_non_pages(&cwd);
        let analyses = output::with_progress(|progress| {
            let wanted = Wanted {
                scope: selected.scope,
                least: Severity::Low,
                progress: Some(progress),
            };
            Analysis::open_with_nested(&selected.root, wanted)
        })?;
        for analysis in analyses {
            let own = if arguments.no_baseline {
                analysis.report(analysis.findings()?)?
            } else {
                analysis.report_past_baseline()?
            };
            report.absorb(own, &analysis.root().path(), &cwd);
            analysis.discard();
        }
    }
    finish(report, &arguments.paths, &arguments.output, "page")
}

pub fn audit(arguments: &Audit) -> Result<Exit> {
    let cwd = working_directory()?;
    let mut paths = arguments
        .paths
        .iter()
        .map(|path| workspace::canonical(path))
        .collect::<Result<Vec<_>>>()?;
    if paths.is_empty() {
        let root = Root::locate(&cwd, None);
        let home = std::env::home_dir().map(|home| workspace::absolute(&home));
        paths = vec![root.path(), root.base, cwd.clone()];
        paths.retain(|folder| Some(folder) != home.as_ref());
    }
    if paths.is_empty() {
        return Err(Error::new(
            "this is your home folder; to audit your own settings, name them: `kbcheck audit ~/.claude`",
        ));
    }
    let report = crate::audit::run(&paths, &cwd);
    finish(report, &paths, &arguments.output, "file")
}

fn finish(mut report: Report, paths: &[PathBuf], arguments: &Output, noun: &str) -> Result<Exit> {
    if arguments.format.is_for_ci() {
        let cwd = working_directory()?;
        let root = Root::locate(&workspace::absolute(paths.first().unwrap_or(&cwd)), None);
        if root.is_repository() {
            report.rebase(&cwd, &root.base);
        }
    }
    let style = Style {
        format: arguments.format,
        statistics: arguments.statistics,
        noun,
        rules: &all_rules(),
        colour: output::wants_colour(),
    };
    output::to_stdout(|out| report::write(&report, &style, out))?;
    let fails = report
        .findings
        .iter()
        .any(|finding| finding.severity >= arguments.fail_on.severity());
    Ok(if fails { Exit::Failure } else { Exit::Success })
}
