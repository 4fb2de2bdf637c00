//! `kbcheck init`.

use std::io::IsTerminal;

use super::selection::working_directory;
use super::{Exit, arguments, output, writing};
use crate::error::Result;
use crate::report::diff;
use crate::setup::{Plan, PlannedFile, Request};
use crate::text::{printable, quoted};
use crate::workspace::{self, Root};

pub fn run(arguments: &arguments::Init) -> Result<Exit> {
    let cwd = working_directory()?;
    let mut writer = None;
    if !arguments.dry_run {
        writer = Some(writing::lock_and_resume(&Root::locate(&cwd, None))?);
    }
    // Another `init` may have written the config by now.
    let root = Root::find(&cwd, None, None)?;
    let replaces_scripts = |scripts: &[String]| {
        arguments.replace_scripts || !arguments.dry_run && user_agrees_to_replace(scripts)
    };
    let request = Request {
        preset: arguments.preset,
        agents: &arguments.agent,
        extras: &arguments.with,
        replaces_scripts: &replaces_scripts,
    };
    let plan = Plan::make(&root, &request)?;
    if let Some(writer) = writer {
        writer.write(&plan.changes(&root))?;
    }

    let name = |file: &PlannedFile| workspace::shown(&root.path().join(&file.path), &cwd);
    let verb = if arguments.dry_run {
        "Would write"
    } else {
        "Wrote"
    };
    let mut lines: Vec<String> = plan
        .found
        .iter()
        .map(|line| format!("Found {line}."))
        .collect();
    for file in &plan.files {
        lines.push(format!("{verb} {}: {}.", name(file), file.purpose));
    }
    if plan.files.is_empty() {
        lines.push("Nothing to write: the hooks are already wired.".to_owned());
    }
    lines.extend(plan.notes.iter().cloned());
    let mut text: String = lines
        .iter()
        .map(|line| format!("{}\n", printable(line)))
        .collect();
    if arguments.dry_run {
        for file in &plan.files {
            text += "\n";
            text += &diff::unified(
                &name(file),
                file.old.as_deref().unwrap_or_default(),
                &file.new,
                true,
            );
        }
    }
    output::print(&text)
}

fn user_agrees_to_replace(scripts: &[String]) -> bool {
    if !std::io::stdin().is_terminal() || !std::io::stderr().is_terminal() {
        return false;
    }
    let names: Vec<String> = scripts.iter().map(|script| quoted(script)).collect();
    output::warn(&format!(
        "Replace {} with kbcheck's hooks? [y/N]",
        names.join(" and ")
    ));
    let mut reply = String::new();
    std::io::stdin().read_line(&mut reply).is_ok() && reply.trim().starts_with(['y', 'Y'])
}
