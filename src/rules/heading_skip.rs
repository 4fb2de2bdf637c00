use super::PageInput;
use crate::finding::{Fault, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "heading-skip",
    severity: Severity::Low,
    summary: "A heading is more than one level below the heading before it",
    explanation: "Tables of contents and screen readers nest by level. Only a page's first skip is reported. \
        A page may start at any level, and a component between two headings may supply the missing one.",
    example: &[("a.md", "## Setup\n\n#### Linux\n")],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    let page = input.page;
    let skip = page.headings.array_windows().find(|[before, heading]| {
        let tags_between = || {
            page.tags[page
                .tags
                .partition_point(|tag| tag.span.start < before.span.end)..]
                .iter()
                .take_while(|tag| tag.span.start < heading.span.start)
        };
        heading.level > before.level + 1
            && !before.is_html
            && !heading.is_html
            && !tags_between().any(|tag| tag.is_component())
    });
    let fault = skip.map(|[before, heading]| {
        let message = format!(
            "a level {} heading follows one of level {}",
            heading.level, before.level
        );
        Fault::new(
            heading.span.clone(),
            heading.text(),
            message,
            format!("make it level {}", before.level + 1),
        )
    });
    fault.into_iter().collect()
}
