use super::PageInput;
use crate::finding::{Fault, Rule, Severity};
use crate::text::nearest::nearest;
use crate::text::script::is_cjk;
use crate::text::{loose, quoted};

pub const RULE: Rule = Rule {
    name: "section-missing",
    severity: Severity::High,
    summary: "A page lacks a section that its collection requires",
    explanation: "Set `sections` on a collection to turn it on. A heading of any level counts, or a component's `title`, \
        if it holds one of the section's names. Numbering, letter case and punctuation do not matter.",
    example: &[
        (
            "kbcheck.toml",
            "[[collection]]\npages = \"**\"\nsections = [[\"Self-check\", \"自我檢核\"]]\n",
        ),
        ("a.md", "# Hooks\n"),
    ],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    let page = input.page;
    let required: Vec<&Vec<String>> = input
        .collections
        .iter()
        .flat_map(|collection| &collection.sections)
        .collect();
    if required.is_empty() {
        return Vec::new();
    }
    let component_titles = page
        .tags
        .iter()
        .filter(|tag| tag.is_component())
        .filter_map(|tag| Some(tag.text("title")?.into_owned()));
    let titles: Vec<String> = page
        .headings
        .iter()
        .map(|heading| heading.text())
        .chain(component_titles)
        .collect();
    let key = |text: &str| {
        loose(text)
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .to_owned()
    };
    // "Part 5 - Self-check" and "本單元自我檢核" each hold a name from the start of a word on.
    let parts = titles.iter().flat_map(|title| {
        let starts = title
            .char_indices()
            .take(80)
            .filter(|(at, c)| is_cjk(*c) || !title[..*at].ends_with(char::is_alphabetic));
        starts.map(|(at, _)| &title[at..title.ceil_char_boundary(at + 300)])
    });
    let keys: Vec<String> = parts.map(key).collect();
    let is_present = |name: &String| keys.iter().any(|found| found.starts_with(&key(name)));
    let is_whole = !page.includes_text()
        && !page.garbled
        && !page
            .imports
            .iter()
            .any(|(_, module)| crate::text::path::is_page(module));
    let fault = |names: &Vec<String>| {
        let choices = names
            .iter()
            .map(|name| quoted(name))
            .collect::<Vec<_>>()
            .join(" or ");
        let near = names
            .iter()
            .find_map(|name| Some((nearest(name, titles.iter().map(String::as_str))?, name)));
        let help = near.map_or_else(
            || "write that section, under a heading of that name".to_owned(),
            |(title, name)| format!("rename {} to {}", quoted(title), quoted(name)),
        );
        Fault::new(
            0..0,
            &names[0],
            format!("the page has no section {choices}"),
            help,
        )
        .certain_if(is_whole)
    };
    required
        .into_iter()
        .filter(|names| !names.iter().any(is_present))
        .map(fault)
        .collect()
}
