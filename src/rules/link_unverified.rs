use rustc_hash::FxHashMap;

use super::{KbFaults, KbInput};
use crate::finding::{Fault, Rule, Severity};
use crate::index::Verdict;
use crate::text::quoted;

pub const RULE: Rule = Rule {
    name: "link-unverified",
    severity: Severity::Low,
    summary: "The source files cannot say whether a link works",
    explanation: "A build step, a plugin or a git-ignored file may supply the target. The finding gives the reason, and never blocks. \
        A destination that many links share is reported once. `[links] ignore` silences destinations that exist only when deployed.",
    example: &[(".gitignore", "build/\n"), ("a.md", "Open the [report](build/report.html).\n")],
};

const MOST_REPEATS: usize = 5;

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let unknown = kb.resolution.failures.iter().filter_map(|failure| match &failure.verdict {
        Verdict::Unknown(reason) => Some((failure, (failure.link.target, reason.as_str()))),
        _ => None,
    });
    let mut counts = FxHashMap::<_, usize>::default();
    unknown.clone().for_each(|(_, key)| *counts.entry(key).or_default() += 1);
    let faults = unknown.filter_map(|(failure, key @ (target, reason))| {
        let count = *counts.get(&key)?;
        let mut message = format!("{} was not found, but may work: {reason}", quoted(target));
        if count > MOST_REPEATS {
            counts.remove(&key);
            message += &format!(" (the first of {count} such links)");
        }
        let fault = Fault::new(failure.link.span.clone(), target, message, "try the link on the built site");
        Some((kb.index.pages[failure.page].path.as_str(), fault.certain_if(false)))
    });
    faults.collect()
}
