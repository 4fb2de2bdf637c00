//! `suppression-unused`: a comment that hid no finding. The analysis raises it once all other rules have run.

use crate::finding::{Fault, Rule, Severity};
use crate::text::nearest::nearest;
use crate::text::{Span, quoted};

pub const RULE: Rule = Rule {
    name: "suppression-unused",
    severity: Severity::Low,
    summary: "A suppression comment hides nothing",
    explanation: "The fault was repaired, or the comment names no rule. Left in place, it would hide the next real fault.",
    example: &[(
        "a.md",
        "<!-- kbcheck-ignore link-broken -->\nNo link here.\n",
    )],
    repaired: &[("a.md", "No link here.\n")],
};

pub fn fault(span: Span, rule: &str) -> Fault {
    let names = super::names();
    let (message, help) = match nearest(rule, names.iter().copied()) {
        Some(known) if known == rule => (
            format!("nothing here breaks `{rule}`"),
            "remove the suppression".to_owned(),
        ),
        Some(known) => (
            format!("there is no rule {}", quoted(rule)),
            format!("did you mean `{known}`?"),
        ),
        None => (
            "the suppression names no rule".to_owned(),
            "name one that `kbcheck rules` lists".to_owned(),
        ),
    };
    Fault::new(span, rule, message, help)
}
