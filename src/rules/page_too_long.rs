//! `page-too-long`: a page's length against its collection's limit.

use super::PageInput;
use crate::finding::{Fault, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "page-too-long",
    severity: Severity::High,
    summary: "A page has more lines than its collection allows",
    explanation: "Set `max-lines` on a collection to turn it on. Every line of the file counts.",
    example: &[
        (
            "kbcheck.toml",
            "[[collection]]\npages = \"**\"\nmax-lines = 2\n",
        ),
        ("a.md", "# A\n\nText.\n"),
    ],
    repaired: &[("a.md", "Text.\n")],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    let Some(most) = input
        .collections
        .iter()
        .rev()
        .find_map(|collection| collection.max_lines)
    else {
        return Vec::new();
    };
    let lines = input.page.source.lines().count();
    let help = "move a section to a page of its own, with `kbcheck mv PAGE#ANCHOR NEW`";
    Vec::from_iter((lines > most).then(|| {
        Fault::in_file(
            "",
            format!("the page has {lines} lines, and may have {most}"),
            help,
        )
    }))
}
