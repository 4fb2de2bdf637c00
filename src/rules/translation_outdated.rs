//! `translation-outdated`: a translation that lags behind its source, by their dates or by what a change rewrote.

use super::facts::UPDATED;
use super::translations::{self, Translation};
use super::{Change, KbFaults, KbInput};
use crate::finding::{Fault, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "translation-outdated",
    severity: Severity::Medium,
    summary: "A translation's `updated` is older than its source's",
    explanation: "Set `[translations]` to turn it on. Pages without `updated` are not compared. In the hooks and with `--since`, it also warns when the change rewrote a source page and not its translation.",
    example: &[
        (
            "kbcheck.toml",
            "[translations]\nsource = \"en\"\nlocales = [\"ja\"]\n",
        ),
        ("a.md", "---\nupdated: 2026-03-01\n---\n"),
        ("a.ja.md", "---\nupdated: 2026-01-01\n---\n"),
    ],
    repaired: &[("a.ja.md", "---\nupdated: 2026-03-01\n---\n")],
};

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let mut faults = Vec::new();
    for pair in translations::pairs(kb) {
        if let Translation::Written(page) = pair.translation
            && let Some(own) = &page.facts.updated
            && let Some(source) = &pair.source.facts.updated
            && own.day < source.day
        {
            let message = format!(
                "this translation is from {}, and {} changed on {}",
                own.day,
                kb.local(pair.source.path),
                source.day
            );
            let help = "translate what changed, then set today's date";
            faults.push((
                page.path,
                Fault::new(own.span.clone(), UPDATED, message, help).related_to(pair.source.path),
            ));
        }
    }
    faults
}

/// Translations that the change left alone, though it rewrote their source.
pub fn check_change<'a>(kb: &KbInput<'a>, change: &Change<'a>) -> KbFaults<'a> {
    let mut faults = Vec::new();
    for pair in translations::pairs(kb) {
        if let Translation::Written(page) = pair.translation
            && change
                .versions(pair.source)
                .is_some_and(|source| source.is_rewritten())
            && change
                .versions(page)
                .is_some_and(|own| !own.is_edited() && own.keeps_its_date())
        {
            let message = format!(
                "this change rewrote {}, but not this translation of it",
                kb.local(pair.source.path)
            );
            let help = "translate what changed, if that is part of the task";
            faults.push((
                page.path,
                Fault::in_file("source rewritten", message, help)
                    .certain_if(false)
                    .related_to(pair.source.path),
            ));
        }
    }
    faults
}
