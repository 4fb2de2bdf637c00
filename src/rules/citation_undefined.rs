use std::collections::BTreeSet;

use super::PageInput;
use crate::finding::{Fault, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "citation-undefined",
    severity: Severity::High,
    summary: "A citation number is not in the page's sources",
    explanation: "It applies to pages with a numbered sources list, and reads `[1]`, `[1, 2]` and `[1-3]`. \
        Indexes such as `a[7]`, links, code and math pass. A number far past the list's end only warns.",
    example: &[(
        "a.md",
        "Entries expire [2].\n\n## Sources\n\n[1] Cache report.\n",
    )],
};

/// A number further than this past the last source is more likely a quantity.
const LIKELY_REACH: u32 = 20;

pub fn check(input: &PageInput) -> Vec<Fault> {
    let page = input.page;
    let listed: BTreeSet<u32> = page
        .sources
        .iter()
        .flat_map(|source| &source.numbers)
        .copied()
        .collect();
    let Some(&last) = listed.last() else {
        return Vec::new();
    };
    let is_listed = |number: &u32| listed.contains(number);
    let cites_its_list = page
        .citations
        .iter()
        .any(|citation| citation.numbers.iter().all(is_listed));
    let is_sources_list = page.sources.iter().any(|source| source.certain);
    if !is_sources_list && !cites_its_list {
        return Vec::new();
    }
    let list_is_whole = is_sources_list && !page.includes_text();

    let mut faults = Vec::new();
    for citation in page.citations.iter().filter(|citation| citation.certain) {
        let numbers = &citation.numbers;
        let Some(missing) = numbers.iter().find(|number| !is_listed(number)) else {
            continue;
        };
        // `[2, 5]` may be an interval, on a page that cites nothing else.
        let is_citation = numbers.len() == 1 || cites_its_list || numbers.iter().any(is_listed);
        let is_in_reach = numbers.iter().all(|number| *number <= last + LIKELY_REACH);
        let fault = Fault::new(
            citation.span.clone(),
            missing.to_string(),
            format!("the sources list has no entry [{missing}]"),
            format!(
                "add source {missing} to the list, or cite one that is there; the last is {last}"
            ),
        );
        faults.push(fault.certain_if(list_is_whole && is_citation && is_in_reach));
    }
    faults
}
