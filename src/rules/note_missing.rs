//! `note-missing`: wikilinks to notes that are yet to be written.

use super::{KbFaults, KbInput, link_broken};
use crate::finding::{Advice, Fault, Finding, Rule, Severity};
use crate::index::Verdict;
use crate::text::quoted;

pub const RULE: Rule = Rule {
    name: "note-missing",
    severity: Severity::Medium,
    summary: "A wikilink names no note",
    explanation: "In a vault, such a link is also how people plan a note, so it warns unless raised. \
        Outside an Obsidian vault, `[[…]]` may be no link at all, and never blocks.",
    example: &[("a.md", "See [[Road map]].\n")],
    repaired: &[("Road map.md", "# Road map\n")],
};

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    kb.link_faults(&RULE, |failed| {
        let link = &failed.link;
        if !matches!(failed.verdict, Verdict::Missing(missing) if missing.is_note) {
            return None;
        }
        Some(Fault::new(
            link.span.clone(),
            link.target,
            format!("there is no note {}", quoted(link.destination().path)),
            "write the note, or remove the link",
        ))
    })
}

pub fn advise(kb: &KbInput, finding: &Finding) -> Option<Advice> {
    let failed = kb.failed_link(finding)?;
    let Verdict::Missing(missing) = failed.verdict else {
        return None;
    };
    let note = kb
        .resolver
        .suggest_destination(failed.page, &failed.link, missing)?;
    Some(link_broken::did_you_mean(&failed.link, &note))
}
