//! `heading-number`: the sequence of a page's numbered headings.

use super::PageInput;
use crate::finding::{Fault, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "heading-number",
    severity: Severity::Low,
    summary: "A heading's number is out of sequence",
    explanation: "Set `numbered-headings` on a collection to turn it on. Numbers such as `3.` and `3.1` must count up by one, \
        from 0 or 1, under their parent's number. Headings without a number pass.",
    example: &[
        (
            "kbcheck.toml",
            "[[collection]]\npages = \"**\"\nnumbered-headings = true\n",
        ),
        ("a.md", "## 1. Setup\n\n## 3. Use\n"),
    ],
    repaired: &[("a.md", "## 1. Setup\n\n## 2. Use\n")],
};

/// `3.` or `3.1`. A bare `3` is more likely a quantity.
fn number(title: &str) -> Option<Vec<u8>> {
    let rest = title.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let written = &title[..title.len() - rest.len()];
    if !written.contains('.') && !rest.starts_with(['、', '．']) {
        return None;
    }
    written
        .trim_end_matches('.')
        .split('.')
        .map(|part| part.parse().ok().filter(|part| *part < 100))
        .collect()
}

fn dotted(number: &[u8]) -> String {
    number
        .iter()
        .map(u8::to_string)
        .collect::<Vec<_>>()
        .join(".")
}

/// A heading whose section has not ended.
struct Section {
    level: u8,
    number: Option<Vec<u8>>,
}

pub fn check(input: &PageInput) -> Vec<Fault> {
    if !input
        .collections
        .iter()
        .any(|collection| collection.numbered_headings)
    {
        return Vec::new();
    }
    let mut faults = Vec::new();
    let mut open: Vec<Section> = Vec::new();
    for heading in input
        .page
        .headings
        .iter()
        .filter(|heading| heading.level > 1)
    {
        let level = heading.level;
        let depth = open.partition_point(|section| section.level < level);
        let sibling = open
            .drain(depth..)
            .next()
            .and_then(|section| section.number);
        let Some(found) = number(heading.text().trim()) else {
            // At the top, the count goes on past a heading without a number.
            let number = if depth == 0 { sibling } else { None };
            open.push(Section { level, number });
            continue;
        };
        let parent = open.last().and_then(|section| section.number.as_deref());
        let expected = expected(&found, parent, sibling.as_deref());
        if found != expected {
            faults.push(Fault::new(
                heading.span.clone(),
                dotted(&found),
                format!("heading {} is out of sequence", dotted(&found)),
                format!("number it {}", dotted(&expected)),
            ));
        }
        open.push(Section {
            level,
            number: Some(found),
        });
    }
    faults
}

/// The number that belongs where `found` is, under `parent` and after `sibling`.
fn expected(found: &[u8], parent: Option<&[u8]>, sibling: Option<&[u8]>) -> Vec<u8> {
    let prefix = match parent {
        Some(parent) if found.len() > 1 => parent,
        _ => &found[..found.len() - 1],
    };
    let count = match sibling {
        Some([above @ .., last]) if above == prefix => last + 1,
        _ if found.last() == Some(&0) => 0,
        _ => 1,
    };
    [prefix, &[count]].concat()
}
