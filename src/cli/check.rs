//! `kbcheck check` and `kbcheck audit`.

use std::path::PathBuf;
use std::sync::Arc;

use super::arguments::{Audit, Check, Output};
use super::selection::{self, working_directory};
use super::{Exit, all_rules, fix, output, threads, writing};
use crate::analysis::{
    Analysis, EarlierTexts, Filter, Judgement, Listing, Question, Report, snapshot_of,
};
use crate::error::{Error, Result};
use crate::external::Private;
use crate::finding::Severity;
use crate::repair::{Past, add_fixes_from_git};
use crate::report::{self, Format, Style};
use crate::workspace::git::{Revision, RevisionFiles};
use crate::workspace::{self, Root};
use crate::{audit, edit, external};

/// The files that the arguments hold a change against, if they name one.
pub(super) fn earlier_files(root: &Root, arguments: &Check) -> Result<Option<RevisionFiles>> {
    let revision = base(root, arguments)?;
    revision.map(|it| it.files(&on_disk(root))).transpose()
}

/// A revision is laid over the disk, whatever is being judged.
fn on_disk(root: &Root) -> Root {
    root.with_files_of(Arc::new(workspace::Disk))
}

/// The findings of one KB, held against its earlier files.
pub(super) fn judge(
    analysis: &Analysis,
    earlier: Option<RevisionFiles>,
    arguments: &Check,
) -> Result<Judgement> {
    let before = earlier
        .map(|files| {
            snapshot_of(
                files,
                &on_disk(analysis.root()),
                Severity::Low,
                Some(analysis),
            )
        })
        .transpose()?;
    analysis.judge(Question {
        since: before.as_ref(),
        ignores_baseline: arguments.no_baseline,
    })
}

pub fn check(arguments: &Check) -> Result<Exit> {
    threads::start();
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
    for mut selected in selection::kbs(&arguments.paths, arguments.config.as_deref())? {
        if arguments.staged {
            selected.root = selected
                .root
                .over(Arc::new(workspace::git::staged(&selected.root)?))?;
        }
        selected.warn_of_non_pages(&cwd);
        if edit::is_unfinished(&selected.root) {
            output::warn(&format!("warning: {}", writing::UNFINISHED));
        }
        let wanted = Filter {
            scope: selected.scope,
            ..Filter::at_least(Severity::Low)
        };
        // Git's commands run one after another, and would leave the other cores idle.
        let mut of_outer_kb = None;
        let analyses = std::thread::scope(|scope| {
            if arguments.since.is_some() || arguments.staged {
                scope.spawn(|| of_outer_kb = Some(earlier_files(&selected.root, arguments)));
            }
            output::with_progress(|progress| {
                let filter = Filter {
                    progress: Some(progress),
                    ..wanted.clone()
                };
                Analysis::open_with_nested(&selected.root, filter)
            })
        })?;
        for mut analysis in analyses {
            if arguments.external {
                ask_about_external_links(&mut analysis, arguments)?;
            }
            let earlier = of_outer_kb
                .take()
                .unwrap_or_else(|| earlier_files(analysis.root(), arguments))?;
            let mut judgement = judge(&analysis, earlier, arguments)?;
            judgement
                .open
                .retain(|finding| arguments.output.selects(finding.rule));
            if arguments.since.is_some() {
                add_fixes_from_git(&analysis, &mut judgement.open, Past::RecentCommits);
            }
            let own = analysis.report_on(judgement, listing(&arguments.output))?;
            report.absorb(own, &analysis.root().path(), &cwd);
            analysis.discard();
        }
    }
    finish(report, &arguments.paths, &arguments.output, "page")
}

fn listing(output: &Output) -> Listing {
    let asks_for_all =
        output.all || !output.rules.is_empty() || output.fail_on.severity() == Severity::Low;
    match output.format {
        Format::Sarif | Format::Gitlab => Listing::All,
        _ if output.statistics => Listing::CountsOnly,
        Format::Full | Format::Concise if !asks_for_all => Listing::Brief,
        _ => Listing::All,
    }
}

fn ask_about_external_links(analysis: &mut Analysis, arguments: &Check) -> Result<()> {
    let texts_at = |revision: Revision| EarlierTexts::at(&revision, &analysis.workspace().tree);
    let earlier = base(analysis.root(), arguments)?
        .map(texts_at)
        .transpose()?;
    let private = if arguments.include_private {
        Private::Include
    } else {
        Private::Skip
    };
    output::warn(&external::check(analysis, earlier.as_ref(), private)?);
    Ok(())
}

/// What the change is held against, if one is judged.
fn base(root: &Root, arguments: &Check) -> Result<Option<Revision>> {
    match &arguments.since {
        Some(name) => Revision::merge_base(root, name).map(Some),
        None if arguments.staged => Revision::head(root),
        None => Ok(None),
    }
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
    let report = audit::run(&paths, &cwd, |rule| arguments.output.selects(rule));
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
    let fails = report.count_if(|_, severity| severity >= arguments.fail_on.severity()) > 0;
    Ok(if fails { Exit::Failure } else { Exit::Success })
}
