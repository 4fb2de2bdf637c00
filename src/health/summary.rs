//! A report as a few lines of Markdown, for a pull request or a job's summary.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::gather::{Health, Row, State};
use crate::text::{counted, shorten};

/// A code span, in which no text is markup, a link or a mention.
fn code(text: &str) -> String {
    format!("`{}`", shorten(text, 240).replace('`', "'"))
}

pub fn markdown(health: &Health) -> String {
    const MOST_LISTED: usize = 10;
    let in_state = |state| health.findings.iter().filter(move |row| row.state == state);
    let mut open: Vec<&Row> = in_state(State::Open)
        .filter(|row| row.severity != "LOW")
        .collect();
    open.sort_by_key(|row| !row.blocks);
    let blocking = open.iter().filter(|row| row.blocks).count();
    let counts = format!(
        "{} and {}",
        counted(blocking, "blocking finding"),
        counted(open.len() - blocking, "warning")
    );
    let mut text = match &health.since {
        Some(since) => format!(
            "## kbcheck\n\nSince {}, this change adds {counts}. It leaves out {}.",
            code(since),
            counted(health.inherited, "older finding")
        ),
        None => format!(
            "## kbcheck\n\n{} has {counts} in {}.",
            code(&health.name),
            counted(health.pages.len(), "page")
        ),
    };
    let (baselined, suppressed) = (
        in_state(State::Baselined).count(),
        in_state(State::Suppressed).count(),
    );
    if baselined + suppressed > 0 {
        text +=
            &format!(" The baseline accepts {baselined} more, and comments suppress {suppressed}.");
    }
    text.push('\n');
    if !open.is_empty() {
        text += &by_rule(health, &open);
        text += "\n### Repair first\n\n";
    }
    for row in open.iter().take(MOST_LISTED) {
        text += &format!(
            "- {} {}: {}\n",
            row.severity,
            code(&format!("{}:{}", row.path, row.line)),
            code(&format!("{}; {}", row.message, row.help))
        );
    }
    let fixable = open.iter().filter(|row| row.fixable).count();
    if fixable > 0 {
        text += &format!("\n`kbcheck check --fix` repairs {fixable} of them.\n");
    }
    if health.since.is_none() && !health.translations.is_empty() {
        let shares: Vec<String> = health
            .translations
            .iter()
            .map(|it| {
                format!(
                    "{} {}%",
                    code(&it.language),
                    it.translated * 100 / it.sources
                )
            })
            .collect();
        text += &format!("\nTranslated: {}.\n", shares.join(", "));
    }
    text
}

fn by_rule(health: &Health, rows: &[&Row]) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    for row in rows {
        *counts.entry((!row.blocks, row.rule)).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|((only_warns, _), count)| (*only_warns, Reverse(*count)));
    let mut text = "\n| Rule | Findings | Blocks | Meaning |\n|---|--:|---|---|\n".to_owned();
    for ((only_warns, rule), count) in counts {
        text += &format!(
            "| `{rule}` | {count} | {} | {} |\n",
            if only_warns { "no" } else { "yes" },
            health.rules[rule]
        );
    }
    text
}
