//! Shows or writes a plan, for `mv`, `rename-heading` and `check --fix`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::selection::working_directory;
use super::{Exit, output, writing};
use crate::analysis::{Analysis, Filter};
use crate::error::{Error, Result};
use crate::finding::Severity;
use crate::repair::Plan;
use crate::report::diff;
use crate::site::decoded;
use crate::text::{counted, printable, quoted};
use crate::workspace::{self, Root, shown};

pub fn open(root: &Root) -> Result<Analysis> {
    output::with_progress(|progress| {
        let wanted = Filter {
            progress: Some(progress),
            ..Filter::at_least(Severity::High)
        };
        Analysis::open(root, wanted)
    })
}

/// `PAGE` or `PAGE#ANCHOR`, as the user gave it.
pub struct Address {
    /// Canonical.
    pub file: PathBuf,
    pub anchor: Option<String>,
}

impl Address {
    /// A file's name may hold `#` too, so the longest path that exists is meant.
    pub fn parse(text: &str) -> Result<Self> {
        let mut ends: Vec<usize> = text.match_indices('#').map(|(at, _)| at).collect();
        ends.push(text.len());
        let existing = ends
            .iter()
            .rev()
            .find(|end| Path::new(&text[..**end]).exists());
        let (path, rest) = text.split_at(*existing.unwrap_or(&ends[0]));
        let anchor = rest.strip_prefix('#').filter(|anchor| !anchor.is_empty());
        let file = workspace::canonical(Path::new(path))?;
        if file.is_dir() {
            return Err(Error::at(path, "it is a folder; name a file in it"));
        }
        Ok(Self {
            file,
            anchor: anchor.map(|anchor| decoded(anchor).into_owned()),
        })
    }

    pub fn name(&self, analysis: &Analysis) -> String {
        analysis
            .workspace()
            .tree
            .name(&self.file)
            .unwrap_or_default()
    }
}

pub fn print_diff(plan: &Plan) -> Result<Exit> {
    let cwd = working_directory()?;
    let is_terminal = std::io::stdout().is_terminal();
    let mut text = String::new();
    for change in &plan.changes.files {
        let name = shown(&change.file, &cwd);
        text += &diff::unified(&name, change.old_text(), &change.new_text(), is_terminal);
    }
    output::print(&text)
}

/// Plans a change to the KB that holds a canonical path, and writes it or, in a dry run, shows it.
pub fn carry_out(
    path: &Path,
    is_dry_run: bool,
    make_plan: impl FnOnce(&Analysis) -> Result<Plan>,
) -> Result<Exit> {
    let root = Root::find(path, Some(&working_directory()?), None)?;
    let writer = (!is_dry_run)
        .then(|| writing::lock_if_settled(&root))
        .transpose()?;
    let plan = make_plan(&open(&root.pinned())?)?;
    match writer {
        Some(writer) => writer.write(&plan.changes)?,
        None => drop(print_diff(&plan)?),
    }
    print_outcome(&plan, is_dry_run)
}

/// Says what a plan does, and what it leaves to the user.
fn print_outcome(plan: &Plan, is_dry_run: bool) -> Result<Exit> {
    let cwd = working_directory()?;
    let (moved, changed, rewrote) = if is_dry_run {
        ("Would move", "Would change", "would be rewritten")
    } else {
        ("Moved", "Changed", "rewritten")
    };
    let moves = &plan.changes.moves;
    let mut lines = Vec::new();
    for (from, to) in moves.iter() {
        lines.push(format!(
            "{moved} {} to {}",
            shown(from, &cwd),
            shown(to, &cwd)
        ));
    }
    let removed = if is_dry_run {
        "Would remove"
    } else {
        "Removed"
    };
    lines.extend(
        plan.changes
            .removals
            .iter()
            .map(|(file, _)| format!("{removed} {}", shown(file, &cwd))),
    );
    let name_of = |file: &Path| {
        let file = if is_dry_run {
            file.to_owned()
        } else {
            moves.after(file)
        };
        shown(&file, &cwd)
    };
    if !is_dry_run {
        lines.extend(plan.changes.files.iter().map(|it| {
            format!(
                "{} {}",
                if it.old.is_some() { changed } else { "Created" },
                name_of(&it.file)
            )
        }));
    }
    let text: String = lines
        .iter()
        .map(|line| format!("{}\n", printable(line)))
        .collect();
    output::print(&text)?;

    for left in &plan.left {
        let (name, text) = (name_of(&left.file), quoted(&left.text));
        output::warn(&format!(
            "warning: {name}:{}: {text} is not rewritten: {}",
            left.line, left.reason
        ));
    }
    for note in &plan.notes {
        output::warn(&format!("note: {note}"));
    }
    let mut summary = format!("{} {rewrote}", counted(plan.repaired, "reference"));
    if !plan.left.is_empty() {
        summary += &format!(", {} left for you to check", plan.left.len());
    }
    output::warn(&(summary + "."));
    Ok(Exit::Success)
}
