//! `zero-width`: zero-width characters that no script or emoji needs.

use super::PageInput;
use crate::finding::{Fault, Rule, Severity};
use crate::text::{Span, hidden};

pub const RULE: Rule = Rule {
    name: "zero-width",
    severity: Severity::Medium,
    summary: "A zero-width character serves no purpose",
    explanation: "It comes from pasted text, and breaks search, links and copied commands. \
        Joiners in emoji and in scripts that need them pass, and so does one beside `**`, where it makes CJK emphasis work.",
    example: &[("a.md", "Run the in\u{200b}staller.\n")],
    repaired: &[("a.md", "Run the installer.\n")],
};

pub fn fault((span, c): (Span, char)) -> Fault {
    let name = hidden::code_point(c);
    Fault::new(
        span,
        &name,
        format!("the zero-width character {name} is here"),
        "delete it",
    )
}

pub fn check(input: &PageInput) -> Vec<Fault> {
    let source = input.page.source;
    let helps_emphasis =
        |span: &Span| source[..span.start].ends_with('*') || source[span.end..].starts_with('*');
    hidden::zero_width(source)
        .into_iter()
        .filter(|(span, _)| !helps_emphasis(span))
        .map(fault)
        .collect()
}
