//! `translation-untranslated`: paragraphs that a translation shares with its source.

use rustc_hash::FxHashSet;

use super::{KbFaults, KbInput, translations};
use crate::finding::{Fault, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "translation-untranslated",
    severity: Severity::Medium,
    summary: "A whole paragraph of a translation reads as in its source",
    explanation: "Set `[translations]` to turn it on. Only sentences count: names, code, link texts, tables and quotations pass. \
        A page that is mostly untranslated gets one finding. Two forms of one language, such as `zh-CN` and `zh-TW`, are not compared.",
    example: &[
        (
            "kbcheck.toml",
            "[translations]\nsource = \"en\"\nlocales = [\"ja\"]\n",
        ),
        (
            "en/a.md",
            "The hook runs after every edit that the agent makes.\n",
        ),
        (
            "ja/a.md",
            "The hook runs after every edit that the agent makes.\n",
        ),
    ],
    repaired: &[(
        "ja/a.md",
        "フックはエージェントが編集するたびに実行されます。\n",
    )],
};

fn language(locale: &str) -> String {
    locale
        .split(['-', '_'])
        .next()
        .unwrap_or(locale)
        .to_lowercase()
}

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    const MOST_LISTED: usize = 3;
    let Some(settings) = &kb.config.translations else {
        return Vec::new();
    };
    let mut faults = Vec::new();
    for pair in translations::pairs(kb) {
        let Some((page, own, source)) = pair.shapes() else {
            continue;
        };
        if language(pair.locale) == language(&settings.source) {
            continue;
        }
        let originals: FxHashSet<u64> = source.paragraphs.iter().map(|it| it.hash).collect();
        let mut left: Vec<_> = own.paragraphs.iter().collect();
        left.retain(|paragraph| originals.contains(&paragraph.hash));
        let file = kb.local(pair.source.path);
        let mut message = format!("this paragraph is as in {file}");
        if left.len() > MOST_LISTED && left.len() * 2 > own.paragraphs.len() {
            message = format!(
                "this paragraph and {} more are as in {file}",
                left.len() - 1
            );
            left.truncate(1);
        }
        for paragraph in left {
            let subject = format!("{:x}", paragraph.hash);
            let help = format!("translate it into `{}`", pair.locale);
            faults.push((
                page.path,
                Fault::new(paragraph.span.clone(), subject, &message, help),
            ));
        }
    }
    faults
}
