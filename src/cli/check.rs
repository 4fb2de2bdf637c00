//! `kbcheck check` and `kbcheck audit`.

use std::path::PathBuf;

use super::arguments::{Audit, Check, Output};
use super::selection::{self, working_directory};
use super::{Exit, all_rules, fix, output};
use crate::analysis::{Analysis, Before, Report, Wanted};
use crate::edit;
use crate::error::{Error, Result};
use crate::finding::{Finding, Severity};
use crate::repair::{Past, add_fixes_from_git};
use crate::report::{self, Format, Style};
use crate::workspace::git::Revision;
use crate::workspace::{self, Root};

/// The findings of one KB that the arguments ask for, and how many others there are.
pub(super) struct Chosen {
    pub findings: Vec<Finding>,
    accepted: usize,
    inherited: usize,
}

impl Chosen {
    /// With `--since`, the analysis must be one that `compares`.
    pub fn of(analysis: &Analysis, arguments: &Check) -> Result<Self> {
        let root = analysis.root();
        let mut findings = match &arguments.since {
            None => analysis.findings()?,
            Some(name) => {
                let wanted = Wanted::at_least(Severity::Low).comparing();
                let before = Before::at(&Revision::merge_base(root, name)?, root, &wanted)?;
                analysis.findings_since(&before)?
            }
        };
        let mut accepted = 0;
        if !arguments.no_baseline {
            accepted = root.baseline()?.unwrap_or_default().hide(&mut findings);
        }
        let unaccepted = findings.len();
        findings.retain(|finding| !finding.is_inherited);
        Ok(Self {
            accepted,
            inherited: unaccepted - findings.len(),
            findings,
        })
    }
}

pub fn check(arguments: &Check) -> Result<Exit> {
    if arguments.diff {
        fix::show(arguments)
    } else if arguments.fix {
        fix::apply(arguments)?;
        report(arguments)
    } else {
        report(arguments)
    }
}

fn report(arguments: &Check) -> Result<Exit> {
    let cwd = working_directory()?;
    let mut report = Report::default();
    for selected in selection::kbs(&arguments.paths, arguments.config.as_deref())? {
        selected.warn_of_non_pages(&cwd);
        if edit::is_unfinished(&selected.root) {
            output::warn(&format!("warning: {}", super::writing::UNFINISHED));
        }
        let wanted = Wanted {
            scope: selected.scope,
            compares: arguments.since.is_some(),
            ..Wanted::at_least(Severity::Low)
        };
        let analyses = output::with_progress(|progress| {
            let progress = Some(progress);
            Analysis::open_with_nested(
                &selected.root,
                Wanted {
                    progress,
                    ..wanted.clone()
                },
            )
        })?;
        for analysis in analyses {
            let mut chosen = Chosen::of(&analysis, arguments)?;
            if arguments.since.is_some() {
                add_fixes_from_git(&analysis, &mut chosen.findings, Past::RecentCommits);
            }
            let own = Report {
                accepted: chosen.accepted,
                inherited: chosen.inherited,
                ..analysis.report(chosen.findings)?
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
    report.mask_paths();
    let write = |out: &mut dyn std::io::Write| report::write(&report, &style, out);
    match arguments.format {
        Format::Full | Format::Concise => output::write_text(write)?,
        // These escape what a job's log would obey.
        Format::Json | Format::Sarif | Format::Github | Format::Gitlab => output::to_stdout(write)?,
    }
    let fails = report
        .findings
        .iter()
        .any(|finding| finding.severity >= arguments.fail_on.severity());
    Ok(if fails { Exit::Failure } else { Exit::Success })
}
