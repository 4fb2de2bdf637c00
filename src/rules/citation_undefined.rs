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
    let cites_its_list = page.citations.iter().any(|citation| {
        citation
            .numbers
            .iter()
            .all(|number| listed.contains(number))
    });
    let is_sources_list = page.sources.iter().any(|source| source.certain);
    if !is_sources_list && !cites_its_list {
        return Vec::new();
    }
    let is_whole = is_sources_list && !page.includes_text();
    let mut faults = Vec::new();
    for citation in page.citations.iter().filter(|citation| citation.certain) {
        // `[2, 5]` may be an interval, on a page that cites nothing else.
        let is_citation = citation.numbers.len() == 1
            || cites_its_list
            || citation
                .numbers
                .iter()
                .any(|number| listed.contains(number));
        if let Some(number) = citation
            .numbers
            .iter()
            .find(|number| !listed.contains(number))
        {
            let help = format!(
                "add source {number} to the list, or cite one that is there; the last is {last}"
            );
            let fault = Fault::new(
                citation.span.clone(),
                number.to_string(),
                format!("the sources list has no entry [{number}]"),
                help,
            );
            faults.push(
                fault.certain_if(
                    is_whole
                        && is_citation
                        && citation
                            .numbers
                            .iter()
                            .all(|number| *number <= last + LIKELY_REACH),
                ),
            );
        }
    }
    faults
}
