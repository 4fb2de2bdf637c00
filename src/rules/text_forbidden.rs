//! `text-forbidden`: a page's text against the patterns that its collection forbids.

use super::PageInput;
use crate::finding::{Fault, Rule, Severity};
use crate::page::PieceKind;
use crate::text::{covers, quoted};

pub const RULE: Rule = Rule {
    name: "text-forbidden",
    severity: Severity::High,
    summary: "The page has text that its collection forbids",
    explanation: "Set `forbid` on a collection to turn it on. Each pattern is tried on each paragraph, heading and cell as it is written. Code, comments and frontmatter pass.",
    example: &[
        (
            "kbcheck.toml",
            "[[collection]]\npages = \"**\"\nforbid = [{ pattern = '\\[VERIFY\\]', message = \"check the claim\" }]\n",
        ),
        ("a.md", "The limit is ten [VERIFY].\n"),
    ],
    repaired: &[("a.md", "The limit is ten.\n")],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    let page = input.page;
    let mut faults = Vec::new();
    for forbidden in input
        .collections
        .iter()
        .flat_map(|collection| &collection.forbid)
    {
        for block in &page.blocks {
            let hidden = page
                .pieces_of(block)
                .iter()
                .filter(|piece| matches!(piece.kind, PieceKind::Code | PieceKind::Tag));
            let hidden: Vec<_> = hidden.map(|piece| piece.span.clone()).collect();
            for found in forbidden
                .pattern
                .find_iter(&page.source[block.span.clone()])
                .filter(|it| !it.is_empty())
            {
                let span = block.span.start + found.start()..block.span.start + found.end();
                if !covers(&hidden, span.start) {
                    let help = forbidden.message.as_deref().unwrap_or("reword it");
                    faults.push(Fault::new(
                        span,
                        forbidden.pattern.as_str(),
                        format!("{} is not allowed here", quoted(found.as_str())),
                        help,
                    ));
                }
            }
        }
    }
    faults
}
