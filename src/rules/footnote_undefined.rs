//! `footnote-undefined`: footnote markers without a definition on their page.

use super::PageInput;
use crate::finding::{Fault, Rule, Severity};
use crate::page::Undefined;
use crate::text::quoted;

pub const RULE: Rule = Rule {
    name: "footnote-undefined",
    severity: Severity::High,
    summary: "A footnote marker has no definition",
    explanation: "The marker is shown as bare brackets. Character classes such as `[^a-z]` pass, and a page that includes other files only warns.",
    example: &[("a.md", "Logs are kept for a month.[^logs]\n")],
    repaired: &[(
        "a.md",
        "Logs are kept for a month.[^logs]\n\n[^logs]: See the policy.\n",
    )],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    let fault = |marker: &Undefined| {
        let written = format!("[^{}]", marker.label);
        let help = match &marker.nearest {
            Some(label) => format!("did you mean {}?", quoted(&format!("[^{label}]"))),
            None => format!(
                "add a line {}, or remove the marker",
                quoted(&format!("{written}: …"))
            ),
        };
        Fault::new(
            marker.span.clone(),
            marker.label,
            format!("the footnote {} has no definition", quoted(&written)),
            help,
        )
        .certain_if(marker.certain)
    };
    input.page.undefined_footnotes.iter().map(fault).collect()
}
