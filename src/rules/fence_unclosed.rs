//! `fence-unclosed`: a code block that runs to the end of its page or container.

use super::{PageInput, fence_nested};
use crate::finding::{Fault, Rule, Severity};
use crate::text::{Span, quoted};

pub const RULE: Rule = Rule {
    name: "fence-unclosed",
    severity: Severity::High,
    summary: "A code fence never closes",
    explanation: "The rest of the page, list item or quote is shown as code. A closing fence has the same character, \
        is at least as long, and stands alone on its line.",
    example: &[("a.md", "```sh\nmake\n\nThen wait.\n")],
    repaired: &[("a.md", "```sh\nmake\n```\n\nThen wait.\n")],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    let page = input.page;
    if page.unclosed_fences.is_empty() {
        return Vec::new();
    }
    // Below a nested fence, each closer is read as an opener.
    let nested = page
        .fences
        .iter()
        .filter(|fence| !fence.marks.is_empty())
        .find_map(|fence| fence_nested::inner_opener(page, fence));
    page.unclosed_fences
        .iter()
        .filter(|span| {
            nested
                .as_ref()
                .is_none_or(|nested| span.start < nested.start)
        })
        .map(|span| fault(page.source, span).certain_if(!page.garbled))
        .collect()
}

fn fault(source: &str, span: &Span) -> Fault {
    let opener = source[span.clone()].trim();
    let (mark, marks) = if opener.starts_with('~') {
        ('~', "tildes")
    } else {
        ('`', "backticks")
    };
    let info = opener.trim_start_matches(mark);
    let length = opener.len() - info.len();
    let message = match info.split_whitespace().next() {
        Some(language) => format!("this {} code fence never closes", quoted(language)),
        None => "this code fence never closes".to_owned(),
    };
    let help = format!("close it with a line of {length} {marks}, indented like this one");
    Fault::new(span.clone(), opener, message, help)
}
