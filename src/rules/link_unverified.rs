//! `link-unverified`: links whose verdict is unknown, each with its cause.

use super::{KbFaults, KbInput};
use crate::finding::{Fault, Rule, Severity};
use crate::index::Verdict;
use crate::site::Target;
use crate::text::quoted;

pub const RULE: Rule = Rule {
    name: "link-unverified",
    severity: Severity::Low,
    summary: "The source files cannot say whether a link works",
    explanation: "A build step, a plugin or a git-ignored file may supply the target. The finding gives the reason, and never blocks. \
        The `full` and `concise` formats show the links of one cause once, with their count, and `--all` lists each. `[links] ignore` silences destinations that exist only when deployed.",
    example: &[
        (".gitignore", "build/\n"),
        ("a.md", "Open the [report](build/report.html).\n"),
    ],
    repaired: &[("kbcheck.toml", "[links]\nignore = [\"build/**\"]\n")],
};

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let mut faults = kb.link_faults(&RULE, |failed| {
        let link = &failed.link;
        let Verdict::Unknown(reason) = failed.verdict else {
            return None;
        };
        let message = format!(
            "{} was not found, but may work: {reason}",
            quoted(link.target)
        );
        let help = "try the link on the built site";
        Some(
            Fault::new(link.span.clone(), link.target, message, help)
                .certain_if(false)
                .caused_by(&reason.reason),
        )
    });
    faults.extend(kb.navigation_faults(|entry| {
        let Target::Unknown(reason) = &entry.target else {
            return None;
        };
        let name = quoted(&entry.name);
        let message = format!("the navigation entry {name} was not found, but may work: {reason}");
        let help = "try the entry on the built site";
        Some(
            Fault::new(entry.span.clone(), &entry.name, message, help)
                .certain_if(false)
                .caused_by(&reason.reason),
        )
    }));
    faults
}
