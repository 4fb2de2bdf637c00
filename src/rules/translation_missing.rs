use super::{KbFaults, KbInput, translations};
use crate::finding::{Fault, Rule, Severity};
use crate::text::path;

pub const RULE: Rule = Rule {
    name: "translation-missing",
    severity: Severity::Medium,
    summary: "A source page has no translation in one of the locales",
    explanation: "Set `[translations]` to turn it on. A translation has its source's path, with a locale folder (`ja/a.md`) or suffix (`a.ja.md`).",
    example: &[
        (
            "kbcheck.toml",
            "[translations]\nsource = \"en\"\nlocales = [\"ja\"]\n",
        ),
        ("en/a.md", "# A\n"),
    ],
};

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let faults = translations::pairs(kb).into_iter().filter_map(|pair| {
        let help = format!(
            "translate it into {}",
            path::relative(kb.root, &pair.translation.err()?)
        );
        Some((
            pair.source.0.path.as_str(),
            Fault::new(
                0..0,
                pair.locale,
                format!("the page has no `{}` translation", pair.locale),
                help,
            ),
        ))
    });
    faults.collect()
}
