//! `hidden-unicode`: characters that reorder or hide text.

use crate::finding::{Fault, Rule, Severity};
use crate::text::hidden;

pub const RULE: Rule = Rule {
    name: "hidden-unicode",
    severity: Severity::Critical,
    summary: "Invisible characters reorder or hide text",
    explanation: "Direction overrides and tag characters make a model read other text than a reviewer sees. \
        Emoji, flags, and the marks that right-to-left scripts need all pass.",
    example: &[("a.md", "Open notes\u{202e}txt.dm to begin.\n")],
    repaired: &[("a.md", "Open notes.md to begin.\n")],
};

pub fn faults(source: &str) -> Vec<Fault> {
    let fault = |(span, c)| {
        let name = hidden::code_point(c);
        let effect = if hidden::is_bidi_control(c) {
            "reorders the text that follows"
        } else {
            "carries hidden text"
        };
        Fault::new(
            span,
            &name,
            format!("the invisible character {name} {effect}"),
            "delete it and any others on this line, or retype the line",
        )
    };
    hidden::deceptive(source).into_iter().map(fault).collect()
}
