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
};

/// `3.` or `3.1`. A bare `3` is more likely a quantity.
fn number(title: &str) -> Option<Vec<u8>> {
    let written = &title[..title.len()
        - title
            .trim_start_matches(|c: char| c.is_ascii_digit() || c == '.')
            .len()];
    let is_marked = written.contains('.') || title[written.len()..].starts_with(['、', '．']);
    written
        .trim_end_matches('.')
        .split('.')
        .map(|part| part.parse().ok().filter(|part| *part < 100 && is_marked))
        .collect()
}

fn dotted(number: &[u8]) -> String {
    number
        .iter()
        .map(u8::to_string)
        .collect::<Vec<_>>()
        .join(".")
}

pub fn check(input: &PageInput) -> Vec<Fault> {
    let mut faults = Vec::new();
    if !input
        .collections
        .iter()
        .any(|collection| collection.numbered_headings)
    {
        return faults;
    }
    // The level and number of the headings that are still open.
    let mut open: Vec<(u8, Option<Vec<u8>>)> = Vec::new();
    for heading in input
        .page
        .headings
        .iter()
        .filter(|heading| heading.level > 1)
    {
        let depth = open.partition_point(|(level, _)| *level < heading.level);
        let sibling = open.drain(depth..).next().and_then(|(_, number)| number);
        let Some(found) = number(heading.text().trim()) else {
            open.push((heading.level, sibling.filter(|_| depth == 0)));
            continue;
        };
        let parent = open
            .last()
            .and_then(|(_, number)| number.as_deref())
            .filter(|_| found.len() > 1)
            .unwrap_or(&found[..found.len() - 1]);
        let last = sibling
            .as_ref()
            .and_then(|number| number.split_last())
            .filter(|(_, above)| *above == parent)
            .map(|(last, _)| *last);
        let expected = [
            parent,
            &[last.map_or(u8::from(found.last() != Some(&0)), |last| last + 1)],
        ]
        .concat();
        if found != expected {
            let (message, help) = (
                format!("heading {} is out of sequence", dotted(&found)),
                format!("number it {}", dotted(&expected)),
            );
            faults.push(Fault::new(
                heading.span.clone(),
                dotted(&found),
                message,
                help,
            ));
        }
        open.push((heading.level, Some(found)));
    }
    faults
}
