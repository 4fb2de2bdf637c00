//! `citation-unused`: numbered sources that the page never cites.

use rustc_hash::FxHashSet;

use super::PageInput;
use crate::finding::{Fault, Rule, Severity};
use crate::page::Citation;

pub const RULE: Rule = Rule {
    name: "citation-unused",
    severity: Severity::Medium,
    summary: "A numbered source is never cited",
    explanation: "Usually the claim was removed, or cites the wrong number. On a page with no citations, an ordinary numbered list is a reading list, and passes.",
    example: &[(
        "a.md",
        "Entries expire [1].\n\n## Sources\n\n[1] Cache report.\n\n[2] Speed survey.\n",
    )],
    repaired: &[(
        "a.md",
        "Entries expire [1], and quickly [2].\n\n## Sources\n\n[1] Cache report.\n\n[2] Speed survey.\n",
    )],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    let page = input.page;
    let is_bracketed = |start: usize| page.source[start..].starts_with('[');
    let expects_citations = page.citations.iter().any(Citation::is_evidence)
        || page
            .sources
            .first()
            .is_some_and(|source| is_bracketed(source.span.start));
    if page.sources.is_empty() || !expects_citations || page.includes_text() {
        return Vec::new();
    }
    let mut cited: FxHashSet<u32> = page
        .citations
        .iter()
        .flat_map(|citation| &citation.numbers)
        .copied()
        .collect();
    let mut faults = Vec::new();
    for source in page.sources.iter().filter(|source| source.certain) {
        let Some(&number) = source.numbers.first() else {
            continue;
        };
        // Written against a word, as in `caching[2]`, a citation cannot be told from an index.
        let before = &page.source[..source.span.start];
        if cited.insert(number) && !before.contains(&format!("[{number}]")) {
            faults.push(Fault::new(
                source.span.clone(),
                number.to_string(),
                format!("source [{number}] is never cited"),
                "cite it where it supports a claim, or remove it",
            ));
        }
    }
    faults
}
