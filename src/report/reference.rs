//! The rules' own documentation, for `kbcheck rules`, `kbcheck explain` and `docs/rules.md`.

use crate::finding::Rule;
use crate::rules::CHECKS;
use crate::text::{printable, secret};

pub fn list(rules: &[&Rule]) -> String {
    rules
        .iter()
        .map(|rule| format!("{:<9} {:<22} {}\n", rule.severity, rule.name, rule.summary))
        .collect()
}

/// Markdown, which also reads well in a terminal.
pub fn explain(rule: &Rule) -> String {
    let mut text = format!(
        "### {}\n\n{}. {}.\n\n{}\n",
        rule.name, rule.severity, rule.summary, rule.explanation
    );
    let needs_change = CHECKS
        .iter()
        .any(|check| check.rule.name == rule.name && check.needs_change());
    let parts = if needs_change {
        [
            ("Before the change,", rule.repaired),
            ("After it,", rule.example),
        ]
    } else {
        [("Example", rule.example), ("Repaired", rule.repaired)]
    };
    for (label, (file, content)) in parts
        .into_iter()
        .flat_map(|(label, files)| files.iter().map(move |file| (label, file)))
    {
        let spelled = |line: &str| {
            format!("    {}", printable(line).replace('\u{200b}', "\\u{200b}"))
                .trim_end()
                .to_owned()
        };
        let lines: Vec<String> = secret::mask(content).lines().map(spelled).collect();
        text += &format!("\n{label} `{file}`:\n\n{}\n", lines.join("\n"));
    }
    text
}
