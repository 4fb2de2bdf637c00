//! `section-missing`: a page's headings against the sections that its collection requires.

use super::PageInput;
use crate::finding::{Fault, Rule, Severity};
use crate::page::Page;
use crate::text::nearest::nearest;
use crate::text::script::is_cjk;
use crate::text::{loose, path, quoted};

pub const RULE: Rule = Rule {
    name: "section-missing",
    severity: Severity::High,
    summary: "A page lacks a section that its collection requires",
    explanation: "Set `sections` on a collection to turn it on. A heading of any level counts, or a component's `title`, \
        if it holds one of the section's names. Numbering, letter case and punctuation do not matter, unless `exact-sections` is set.",
    example: &[
        (
            "kbcheck.toml",
            "[[collection]]\npages = \"**\"\nsections = [[\"Self-check\", \"自我檢核\"]]\n",
        ),
        ("a.md", "# Hooks\n"),
    ],
    repaired: &[("a.md", "# Hooks\n\n## Self-check\n")],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    let collections = input.collections.iter();
    let required: Vec<(&Vec<String>, bool)> = collections
        .flat_map(|it| it.sections.iter().map(|names| (names, it.exact_sections)))
        .collect();
    if required.is_empty() {
        return Vec::new();
    }
    let titles = titles(input.page);
    let keys: Vec<String> = titles
        .iter()
        .flat_map(|title| from_each_word(title))
        .map(key)
        .collect();
    let is_present = |name: &String| {
        let wanted = key(name);
        keys.iter().any(|found| found.starts_with(&wanted))
    };
    required
        .into_iter()
        .filter(|(names, is_exact)| {
            !names.iter().any(|name| {
                if *is_exact {
                    titles.iter().any(|title| title.trim() == name)
                } else {
                    is_present(name)
                }
            })
        })
        .map(|(names, _)| fault(names, &titles).certain_if(is_whole(input.page)))
        .collect()
}

fn titles(page: &Page) -> Vec<String> {
    let mut titles: Vec<String> = page.headings.iter().map(|heading| heading.text()).collect();
    for tag in page.tags.iter().filter(|tag| tag.is_component()) {
        titles.extend(tag.text("title").map(String::from));
    }
    titles
}

/// "Part 5 - Self-check" and "本單元自我檢核" each hold a name from the start of a word on.
fn from_each_word(title: &str) -> impl Iterator<Item = &str> {
    const MOST_CHARACTERS_BEFORE: usize = 80;
    const LONGEST_NAME_BYTES: usize = 300;
    title
        .char_indices()
        .take(MOST_CHARACTERS_BEFORE)
        .filter(|(at, c)| is_cjk(*c) || !title[..*at].ends_with(char::is_alphabetic))
        .map(|(at, _)| &title[at..title.ceil_char_boundary(at + LONGEST_NAME_BYTES)])
}

fn key(text: &str) -> String {
    loose(text)
        .trim_start_matches(|c: char| c.is_ascii_digit())
        .to_owned()
}

/// False if a section may be there that we cannot see.
fn is_whole(page: &Page) -> bool {
    let imports_page = page
        .imports
        .iter()
        .any(|import| path::is_page(import.module));
    !page.includes_text() && !page.garbled && !imports_page
}

fn fault(names: &[String], titles: &[String]) -> Fault {
    let rename = names.iter().find_map(|name| {
        let title = nearest(name, titles.iter().map(String::as_str))?;
        Some(format!("rename {} to {}", quoted(title), quoted(name)))
    });
    let choices: Vec<String> = names.iter().map(|name| quoted(name)).collect();
    Fault::in_file(
        &names[0],
        format!("the page has no section {}", choices.join(" or ")),
        rename
            .as_deref()
            .unwrap_or("write that section, under a heading of that name"),
    )
}
