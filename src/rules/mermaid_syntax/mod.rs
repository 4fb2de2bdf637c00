//! The mistakes in Mermaid diagrams that can be told without its grammar. All else passes.

mod flowchart;
mod sequence;

use super::PageInput;
use crate::finding::{Fault, Rule, Severity};
use crate::page::{Fence, Page};

pub const RULE: Rule = Rule {
    name: "mermaid-syntax",
    severity: Severity::High,
    summary: "A Mermaid diagram cannot be drawn",
    explanation: "Readers see an error in its place. In a flowchart, a label with brackets or quotes must stand in double quotes, \
        `graph` and `end` cannot name a node, and a subgraph needs an id. In a sequence diagram, a keyword cannot name a participant. \
        Other mistakes, and other kinds of diagram, pass.",
    example: &[(
        "a.md",
        "```mermaid\nflowchart LR\n  A[Build (CI)] --> B\n```\n",
    )],
    repaired: &[(
        "a.md",
        "```mermaid\nflowchart LR\n  A[\"Build (CI)\"] --> B\n```\n",
    )],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    let diagrams = input
        .page
        .fences
        .iter()
        .filter(|fence| fence.language == "mermaid");
    diagrams
        .flat_map(|fence| faults(input.page, fence))
        .collect()
}

fn faults(page: &Page, fence: &Fence) -> Vec<Fault> {
    let body = &page.source[fence.body.clone()];
    let has_template = ["@{", "{%", "{{<", "${", "--8<--", "{{#"]
        .iter()
        .any(|mark| body.contains(mark))
        || page.dialect.liquid && body.contains("{{");
    if has_template || body.trim_start().starts_with('>') {
        return Vec::new();
    }
    let mut rest = body.trim_start();
    if let Some((_, below)) = rest.strip_prefix("---").and_then(|it| it.split_once("---")) {
        rest = below.trim_start();
    }
    while rest.starts_with("%%") {
        let end = if rest.starts_with("%%{") { "}%%" } else { "\n" };
        rest = rest
            .split_once(end)
            .map_or("", |(_, below)| below)
            .trim_start();
    }
    let Some((header, statements)) = rest.split_once(['\n', ';']) else {
        return Vec::new();
    };
    let start = fence.body.end - statements.len();
    match header.split_whitespace().next() {
        Some("graph" | "flowchart") => flowchart::faults(statements, start),
        Some("sequenceDiagram") => sequence::faults(statements, start),
        _ => Vec::new(),
    }
}
