//! `citation-undefined`: citation numbers against the page's numbered sources.

use std::collections::BTreeSet;

use super::PageInput;
use crate::finding::{Fault, Rule, Severity};
use crate::page::Page;

pub const RULE: Rule = Rule {
    name: "citation-undefined",
    severity: Severity::High,
    summary: "A citation number names no source of the page, or two",
    explanation: "It applies to pages with a numbered sources list, or an empty Sources section, and reads `[1]`, `[1, 2]` and `[1-3]`. \
        Indexes such as `a[7]`, links, code and math pass. A number far past the list's end only warns, \
        and so does one written against an ordinary word, as in `caching[7]`.",
    example: &[(
        "a.md",
        "Entries expire [2].\n\n## Sources\n\n[1] Cache report.\n",
    )],
    repaired: &[(
        "a.md",
        "Entries expire [1].\n\n## Sources\n\n[1] Cache report.\n",
    )],
};

/// A number further than this past the last source is more likely a quantity.
const LIKELY_REACH: u32 = 20;

pub fn check(input: &PageInput) -> Vec<Fault> {
    let mut faults = unlisted(input.page);
    faults.extend(listed_twice(input.page));
    faults
}

fn unlisted(page: &Page) -> Vec<Fault> {
    let listed: BTreeSet<u32> = page
        .sources
        .iter()
        .flat_map(|source| &source.numbers)
        .copied()
        .collect();
    if listed.is_empty() && !page.has_empty_sources {
        return Vec::new();
    }
    let last = listed.last().copied().unwrap_or(0);
    let is_listed = |number: &u32| listed.contains(number);
    let cites_its_list = page
        .citations
        .iter()
        .any(|citation| citation.is_evidence() && citation.numbers.iter().all(is_listed));
    let is_sources_list =
        page.has_empty_sources || page.sources.iter().any(|source| source.certain);
    if !is_sources_list && !cites_its_list {
        return Vec::new();
    }
    let list_is_whole = is_sources_list && !page.includes_text();

    let mut faults = Vec::new();
    for citation in page
        .citations
        .iter()
        .filter(|citation| citation.certain || citation.is_attached)
    {
        let numbers = &citation.numbers;
        let Some(missing) = numbers.iter().find(|number| !is_listed(number)) else {
            continue;
        };
        // `[2, 5]` may be an interval, on a page that cites nothing else.
        let is_citation = numbers.len() == 1 || cites_its_list || numbers.iter().any(is_listed);
        let is_in_reach = numbers.iter().all(|number| *number <= last + LIKELY_REACH);
        let is_plausible = is_sources_list && is_in_reach;
        if !citation.certain && !is_plausible {
            continue;
        }
        let help = if listed.is_empty() {
            format!("the section is empty; add source {missing} to it")
        } else {
            format!(
                "add source {missing} to the list, or cite one that is there; the last is {last}"
            )
        };
        let message = format!("the sources list has no entry [{missing}]");
        let fault = Fault::new(citation.span.clone(), missing.to_string(), message, help);
        faults.push(
            fault.certain_if(list_is_whole && citation.certain && is_citation && is_in_reach),
        );
    }
    faults
}

/// Entries in brackets only, since an ordered list is numbered by position.
fn listed_twice(page: &Page) -> Vec<Fault> {
    let mut faults = Vec::new();
    if page.sources.len() < 2 {
        return faults;
    }
    let citations = page.citations.iter().filter(|citation| citation.certain);
    let cited: BTreeSet<&u32> = citations.flat_map(|citation| &citation.numbers).collect();
    let mut seen = BTreeSet::new();
    let mut section = 0;
    for source in page.sources.iter().filter(|source| source.certain) {
        let [number] = source.numbers[..] else {
            continue;
        };
        if !page.source[source.span.start..].starts_with('[') {
            continue;
        }
        let own_section = page
            .headings
            .partition_point(|heading| heading.span.start < source.span.start);
        let starts_over = number == 1 && seen.len() > 1;
        if own_section != section || starts_over {
            section = own_section;
            seen.clear();
        }
        if !seen.insert(number) {
            let fault = Fault::new(
                source.span.clone(),
                format!("{number} twice"),
                format!("two sources are numbered [{number}]"),
                "give this one a number of its own, and cite it by that",
            );
            // A line of notes may open with the number that it speaks about.
            faults.push(fault.certain_if(cited.contains(&number) && seen.last() == Some(&number)));
        }
    }
    faults
}
