//! `kbcheck init` and `kbcheck baseline`.

use std::io::IsTerminal;

use super::arguments;
use super::check::working_directory;
use super::{Exit, output};
use crate::config::BASELINE_NAME;
use crate::engine::baseline::Baseline;
use crate::engine::{self, Options};
use crate::error::{Error, Result};
use crate::report::diff;
use crate::setup::{Plan, Request};
use crate::text::{counted, printable, quoted};
use crate::workspace::{self, Root};

fn user_agrees_to_replace(scripts: &[String]) -> bool {
    if !std::io::stdin().is_terminal() || !std::io::stderr().is_terminal() {
        return false;
    }
    output::warn(&format!(
        "Replace {} with kbcheck's hooks? [y/N]",
        scripts
            .iter()
            .map(|script| quoted(script))
            .collect::<Vec<_>>()
            .join(" and ")
    ));
    std::io::stdin()
        .lines()
        .next()
        .is_some_and(|line| line.is_ok_and(|line| line.trim().starts_with(['y', 'Y'])))
}

pub fn init(arguments: &arguments::Init) -> Result<Exit> {
    let cwd = working_directory()?;
    let mut root = Root::find(&cwd, None, None)?;
    let replaces_scripts = |scripts: &[String]| {
        arguments.replace_scripts || !arguments.dry_run && user_agrees_to_replace(scripts)
    };
    let plan = Plan::make(
        &mut root,
        &Request {
            preset: arguments.preset,
            agents: &arguments.agent,
            extras: &arguments.with,
            replaces_scripts: &replaces_scripts,
        },
    )?;
    if !arguments.dry_run {
        plan.write(&root)?;
    }
    let name = |file: &str| workspace::shown(&root.path().join(file), &cwd);
    let found = plan.found.iter().map(|line| format!("Found {line}."));
    let written = plan.files.iter().map(|file| {
        format!(
            "{} {}: {}.",
            if arguments.dry_run {
                "Would write"
            } else {
                "Wrote"
            },
            name(&file.path),
            file.purpose
        )
    });
    let nothing = plan
        .files
        .is_empty()
        .then(|| "Nothing to write: the hooks are already wired.".to_owned());
    let mut text: String = found
        .chain(written)
        .chain(nothing)
        .chain(plan.notes.iter().cloned())
        .map(|line| format!("{}\n", printable(&line)))
        .collect();
    for file in plan.files.iter().filter(|_| arguments.dry_run) {
        text += &format!(
            "\n{}",
            diff::unified(
                &name(&file.path),
                file.old.as_deref().unwrap_or_default(),
                &file.new,
                true
            )
        );
    }
    output::print(&text)
}

pub fn baseline(arguments: &arguments::Baseline) -> Result<Exit> {
    let root = Root::find(&working_directory()?, None, None)?;
    let old = Baseline::read(&root)?;
    let report = engine::run(
        &root,
        Options {
            uses_baseline: false,
            only_blocking: true,
            descends: false,
            ..Options::default()
        },
    )?;
    let (existed, old, today) = (
        old.is_some(),
        old.unwrap_or_default(),
        Baseline::of(&report.findings),
    );
    let kept = old.shared_with(&today);
    let (kept_count, new) = (kept.count(), if arguments.prune { kept } else { today });
    if !existed && new.count() == 0 {
        return output::print(if arguments.prune {
            "There is no baseline to prune.\n"
        } else {
            "Nothing blocks, so no baseline is needed.\n"
        });
    } else if new != old {
        workspace::write(&root.path().join(BASELINE_NAME), &new.to_text())
            .map_err(|error| Error::at(BASELINE_NAME, error))?;
    }
    let (added, removed) = (new.count() - kept_count, old.count() - kept_count);
    output::print(&format!(
        "{BASELINE_NAME} accepts {}: {added} added, {removed} removed.\n",
        counted(new.count(), "finding")
    ))
}
