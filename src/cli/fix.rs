//! `kbcheck check --fix` and `--diff`.

use super::arguments::Check;
use super::selection::SelectedKb;
use super::{Exit, check, output, repair, selection, writing};
use crate::analysis::{Analysis, Filter};
use crate::error::Result;
use crate::finding::{Safety, Severity};
use crate::repair::{Past, Plan, add_fixes_from_git, plan_fixes};
use crate::text::counted;

/// One fix may bring another to light, as when a page was moved and its heading reworded.
const MOST_ROUNDS: usize = 3;

/// The plan for the fixes of a KB, and one for each KB inside it.
fn plans(selected: &SelectedKb, arguments: &Check) -> Result<Vec<Plan>> {
    let least = if arguments.unsafe_fixes {
        Safety::Guess
    } else {
        Safety::Certain
    };
    let mut plans = Vec::new();
    // Fixes are tried against the whole KB.
    let wanted = Filter::at_least(Severity::Low);
    for analysis in Analysis::open_with_nested(&selected.root.pinned(), wanted)? {
        let earlier = check::earlier_files(analysis.root(), arguments)?;
        let mut findings = check::judge(&analysis, earlier, arguments)?.open;
        let tree = &analysis.workspace().tree;
        findings.retain(|finding| {
            arguments.output.selects(finding.rule) && selected.holds(&tree.path(&finding.file))
        });
        add_fixes_from_git(&analysis, &mut findings, Past::RecentCommits);
        analysis.advise(&mut findings);
        plans.push(plan_fixes(&analysis, &findings, least)?);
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
    for selected in selection::kbs(&arguments.paths, arguments.config.as_deref())? {
        for plan in plans(&selected, arguments)? {
            repair::print_diff(&plan)?;
            print_notes(&plan);
            count += plan.repaired;
        }
    }
    output::warn(&format!("{} would be fixed.", counted(count, "finding")));
    Ok(if count == 0 {
        Exit::Success
    } else {
        Exit::Failure
    })
}

/// First finishes a change that was interrupted.
pub fn apply(arguments: &Check) -> Result<()> {
    let mut count = 0;
    for selected in selection::kbs(&arguments.paths, arguments.config.as_deref())? {
        let writer = writing::lock_and_resume(&selected.root)?;
        for round in 0..MOST_ROUNDS {
            let earlier = count;
            for plan in plans(&selected, arguments)? {
                writer.write(&plan.changes)?;
                count += plan.repaired;
                if round == 0 {
                    print_notes(&plan);
                }
            }
            if count == earlier {
                break;
            }
        }
    }
    output::warn(&format!("{} fixed.", counted(count, "finding")));
    Ok(())
}
