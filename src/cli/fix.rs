//! `kbcheck check --fix` and `--diff`.

use super::arguments::Check;
use super::check::Chosen;
use super::{Exit, output, repair, selection};
use crate::analysis::{Analysis, Wanted};
use crate::edit::Journal;
use crate::error::Result;
use crate::finding::{Safety, Severity};
use crate::repair::{Past, Plan, add_fixes_from_git, plan_fixes};
use crate::text::counted;

/// One fix may bring another to light, as when a page was moved and its heading reworded.
const MOST_ROUNDS: usize = 3;

/// Each KB that the arguments name, with the plan for its fixes.
fn plans(arguments: &Check) -> Result<Vec<(Analysis, Plan)>> {
    let least = if arguments.unsafe_fixes {
        Safety::Guess
    } else {
        Safety::Certain
    };
    let mut plans = Vec::new();
    for selected in selection::kbs(&arguments.paths, arguments.config.as_deref())? {
        // Fixes are tried against the whole KB.
        let wanted = Wanted {
            compares: arguments.since.is_some(),
            ..Wanted::at_least(Severity::Low)
        };
        for analysis in Analysis::open_with_nested(&selected.root, wanted)? {
            let mut findings = Chosen::of(&analysis, arguments)?.findings;
            let tree = &analysis.workspace().tree;
            findings.retain(|finding| selected.holds(&tree.path(&analysis.file_of(finding))));
            add_fixes_from_git(&analysis, &mut findings, Past::RecentCommits);
            analysis.advise(&mut findings);
            let plan = plan_fixes(&analysis, &findings, least)?;
            plans.push((analysis, plan));
        }
    }
    Ok(plans)
}

fn print_notes(plan: &Plan) {
    for note in &plan.notes {
        output::warn(&format!("note: {note}"));
    }
}

pub fn show(arguments: &Check) -> Result<Exit> {
    let mut count = 0;
    for (_, plan) in plans(arguments)? {
        repair::print_diff(&plan)?;
        print_notes(&plan);
        count += plan.repaired;
    }
    output::warn(&format!("{} would be fixed.", counted(count, "finding")));
    Ok(if count == 0 {
        Exit::Success
    } else {
        Exit::Failure
    })
}

/// First finishes a change that was interrupted.
pub fn apply(arguments: &Check) -> Result<Exit> {
    let mut exit = Exit::Success;
    for selected in selection::kbs(&arguments.paths, arguments.config.as_deref())? {
        if let Some(journal) = Journal::unfinished(&selected.root)? {
            exit = exit.max(repair::finish(&selected.root, &journal)?);
            output::warn("The interrupted change is finished.");
        }
    }
    let mut count = 0;
    for round in 0..MOST_ROUNDS {
        let earlier = count;
        for (analysis, plan) in plans(arguments)? {
            exit = exit.max(repair::write(analysis.root(), &plan)?);
            count += plan.repaired;
            if round == 0 {
                print_notes(&plan);
            }
        }
        if count == earlier {
            break;
        }
    }
    output::warn(&format!("{} fixed.", counted(count, "finding")));
    Ok(exit)
}
