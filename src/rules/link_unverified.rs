use rustc_hash::FxHashMap;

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
        A destination that many pages share is reported once. `[links] ignore` silences destinations that exist only when deployed.",
    example: &[
        (".gitignore", "build/\n"),
        ("a.md", "Open the [report](build/report.html).\n"),
    ],
};

const MOST_PAGES: usize = 5;

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let unknown = kb
        .resolution
        .failures
        .iter()
        .filter_map(|failure| match &failure.verdict {
            Verdict::Unknown(reason) => Some((failure, (failure.link.target, reason.as_str()))),
            _ => None,
        });
    let mut pages = FxHashMap::<_, Vec<usize>>::default();
    unknown
        .clone()
        .for_each(|(failure, key)| pages.entry(key).or_default().push(failure.page));
    pages.values_mut().for_each(Vec::dedup);
    let faults = unknown.filter_map(|(failure, key @ (target, reason))| {
        let count = pages.get(&key)?.len();
        let mut message = format!("{} was not found, but may work: {reason}", quoted(target));
        if count > MOST_PAGES {
            pages.remove(&key);
            message += &format!(" ({count} pages have this link)");
        }
        let fault = Fault::new(
            failure.link.span.clone(),
            target,
            message,
            "try the link on the built site",
        );
        Some((
            kb.index.pages[failure.page].path.as_str(),
            fault.certain_if(false),
        ))
    });
    let entries = kb.navigation_entries().filter_map(|entry| {
        let Target::Unknown(reason) = &entry.target else {
            return None;
        };
        let message = format!(
            "the navigation entry {} was not found, but may work: {reason}",
            quoted(&entry.name)
        );
        Some((
            entry.file.as_str(),
            Fault::new(
                entry.span.clone(),
                &entry.name,
                message,
                "try the entry on the built site",
            )
            .certain_if(false),
        ))
    });
    faults.chain(entries).collect()
}
