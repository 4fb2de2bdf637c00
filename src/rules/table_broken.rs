//! `table-broken`: words and fixes for the problems that `page::tables` found.

use super::PageInput;
use crate::finding::{Fault, Fix, Rule, Safety, Severity};
use crate::page::tables::{self, Inside, Problem, ProblemKind};
use crate::text::{Edit, counted};

pub const RULE: Rule = Rule {
    name: "table-broken",
    severity: Severity::High,
    summary: "A table loses cells, or is shown as plain text",
    explanation: "A cell past the header's width is dropped, and a pipe ends its cell even inside code. A table whose header and delimiter \
        rows differ in width, and a row that a blank line cuts off, are shown as text. A pipe in a wikilink or in math only warns.",
    example: &[(
        "a.md",
        "| Flag | Effect |\n|---|---|\n| `on|off` | Switches it |\n",
    )],
    repaired: &[(
        "a.md",
        "| Flag | Effect |\n|---|---|\n| `on\\|off` | Switches it |\n",
    )],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    tables::problems(input.page)
        .into_iter()
        .map(fault)
        .collect()
}

/// The subject names the kind alone, so that editing a row that was broken makes no new finding.
fn fault(problem: Problem) -> Fault {
    let (subject, message, help) = match problem.kind {
        ProblemKind::ExcessCells { found, width } => (
            "excess cells",
            format!(
                "this row has {} and its header {width}, so the rest is not shown",
                counted(found, "cell")
            ),
            "write a pipe that is text as `\\|`, or add the column to the header and delimiter rows",
        ),
        ProblemKind::HeaderMismatch { header, delimiter } => (
            "header",
            format!(
                "this header has {} and the row of dashes {delimiter}, so the table is shown as text",
                counted(header, "cell")
            ),
            "give both rows the same number of cells",
        ),
        ProblemKind::Detached => (
            "detached row",
            "this row is in no table, so it is shown as text".to_owned(),
            "join it to its table with no line between them, or put a header and a row of dashes above it",
        ),
    };
    let has = |inside| problem.inner_pipes.iter().any(|pipe| pipe.inside == inside);
    let is_certain = problem.is_certain && !has(Inside::Wikilink) && !has(Inside::Math);
    if problem.inner_pipes.is_empty() {
        return Fault::new(problem.span, subject, message, help).certain_if(is_certain);
    } else if has(Inside::Math) {
        return Fault::new(
            problem.span,
            subject,
            message,
            "write `\\vert` for a bar in math",
        )
        .certain_if(false);
    }
    let escape = |pipe: &tables::Pipe| Edit {
        span: pipe.at..pipe.at,
        text: "\\".to_owned(),
    };
    let fix = Fix::new(
        Safety::Certain,
        "Escape the pipes in this row",
        problem.inner_pipes.iter().map(escape).collect(),
    );
    let help = "write the pipe in its code or wikilink as `\\|`";
    Fault::new(problem.span.clone(), subject, message, help)
        .with_fix(fix)
        .certain_if(is_certain)
}
