use super::facts::UPDATED;
use super::{KbFaults, KbInput, translations};
use crate::finding::{Fault, Rule, Severity};
use crate::text::path;

pub const RULE: Rule = Rule {
    name: "translation-outdated",
    severity: Severity::Medium,
    summary: "A translation's `updated` is older than its source's",
    explanation: "Set `[translations]` to turn it on. Pages without `updated` are not compared.",
    example: &[
        (
            "kbcheck.toml",
            "[translations]\nsource = \"en\"\nlocales = [\"ja\"]\n",
        ),
        ("a.md", "---\nupdated: 2026-03-01\n---\n"),
        ("a.ja.md", "---\nupdated: 2026-01-01\n---\n"),
    ],
};

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let faults = translations::pairs(kb).into_iter().filter_map(|pair| {
        let ((source, source_facts), (page, facts)) = (pair.source, pair.translation.ok()?);
        let ((newest, _), (day, span)) = (source_facts.updated.as_ref()?, facts.updated.as_ref()?);
        let message = format!(
            "this translation is from {day}, and {} changed on {newest}",
            path::relative(kb.root, &source.path)
        );
        (day < newest).then(|| {
            (
                page.path.as_str(),
                Fault::new(
                    span.clone(),
                    UPDATED,
                    message,
                    "translate what changed, then set today's date",
                ),
            )
        })
    });
    faults.collect()
}
