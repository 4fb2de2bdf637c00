//! `heading-skip`: a jump in the levels of a page's headings.

use super::PageInput;
use crate::finding::{Fault, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "heading-skip",
    severity: Severity::Low,
    summary: "A heading is more than one level below the heading before it",
    explanation: "Tables of contents and screen readers nest by level. Only a page's first skip is reported. \
        A page may start at any level, and a component between two headings may supply the missing one.",
    example: &[("a.md", "## Setup\n\n#### Linux\n")],
    repaired: &[("a.md", "## Setup\n\n### Linux\n")],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    let page = input.page;
    for [before, heading] in page.headings.array_windows() {
        if heading.level <= before.level + 1 || before.is_html || heading.is_html {
            continue;
        }
        let tags_between = page.tags_in(&(before.span.end..heading.span.start));
        if tags_between.iter().any(|tag| tag.is_component()) {
            continue;
        }
        return vec![Fault::new(
            heading.span.clone(),
            heading.text(),
            format!(
                "a level {} heading follows one of level {}",
                heading.level, before.level
            ),
            format!("make it level {}", before.level + 1),
        )];
    }
    Vec::new()
}
