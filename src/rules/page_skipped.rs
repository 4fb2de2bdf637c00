//! `page-skipped`: what could not be checked. The analysis raises it, since no page is there to run a rule on.

use crate::finding::{Fault, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "page-skipped",
    severity: Severity::Medium,
    summary: "A page, a folder or a site's settings could not be checked",
    explanation: "It is past a limit, or could not be read. A skipped page is never rewritten, and links into it do not block.",
    example: &[(
        "a.md",
        "---\na: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[\
        ]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]\n---\n",
    )],
    repaired: &[("a.md", "---\na: []\n---\n")],
};

pub fn fault(cause: impl std::fmt::Display) -> Fault {
    Fault::in_file(
        "",
        format!("not checked: {cause}"),
        "split or simplify a page that is past a limit; make any other file readable",
    )
    .certain_if(false)
}
