use super::PageInput;
use crate::finding::{Fault, Rule, Severity};
use crate::text::{Span, quoted};

pub const RULE: Rule = Rule {
    name: "fence-unclosed",
    severity: Severity::High,
    summary: "A code fence never closes",
    explanation: "The rest of the page, list item or quote is shown as code. A closing fence has the same character, \
        is at least as long, and stands alone on its line.",
    example: &[("a.md", "```sh\nmake\n\nThen wait.\n")],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    let fault = |span: &Span| {
        let opener = input.page.source[span.clone()].trim();
        let mark = if opener.starts_with('~') { "~" } else { "`" };
        let length = opener.len() - opener.trim_start_matches(mark).len();
        let help = format!(
            "close it with a line of {length} {}, indented like this one",
            if mark == "~" { "tildes" } else { "backticks" }
        );
        let language = opener
            .trim_start_matches(mark)
            .split_whitespace()
            .next()
            .map(|name| format!("{} ", quoted(name)))
            .unwrap_or_default();
        Fault::new(
            span.clone(),
            opener,
            format!("this {language}code fence never closes"),
            help,
        )
        .certain_if(!input.page.garbled)
    };
    input.page.unclosed_fences.iter().map(fault).collect()
}
