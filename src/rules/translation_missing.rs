//! `translation-missing`: source pages that lack a translation, from the pairs in `translations`.

use super::translations::{self, Translation};
use super::{KbFaults, KbInput};
use crate::finding::{Fault, Rule, Severity};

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
    repaired: &[("ja/a.md", "# A\n")],
};

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let mut faults = Vec::new();
    for pair in translations::pairs(kb) {
        if let Translation::Absent { belongs_at } = pair.translation {
            let message = format!("the page has no `{}` translation", pair.locale);
            let help = format!("translate it into {}", kb.local(&belongs_at));
            faults.push((pair.source.path, Fault::in_file(pair.locale, message, help)));
        }
    }
    faults
}
