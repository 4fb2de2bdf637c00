//! `merge-conflict`: the markers of an unresolved merge.

use super::PageInput;
use crate::finding::{Fault, Rule, Severity};
use crate::text::Span;

pub const RULE: Rule = Rule {
    name: "merge-conflict",
    severity: Severity::Critical,
    summary: "A merge conflict is left in the page",
    explanation: "Conflict markers publish two versions of the text at once. Inside a code block they may be an example, so there they only warn.",
    example: &[(
        "a.md",
        "<<<<<<< HEAD\nTen.\n=======\nTwelve.\n>>>>>>> topic\n",
    )],
    repaired: &[("a.md", "Twelve.\n")],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    let fault = |span: &Span| {
        Fault::new(
            span.clone(),
            "",
            "a merge conflict is unresolved",
            "keep the right text, and remove the three marker lines",
        )
        .certain_if(!input.page.is_code(span.start))
    };
    input.page.conflicts.iter().map(fault).collect()
}
