//! Whether a page that appeared is the page that disappeared.
//!
//! Git pairs files that share half their lines, and two pages from one template do. A fix is certain
//! only on what a template cannot give: a title or name of the page's own, and prose of its own.

use std::collections::BTreeSet;

use crate::text::{path, without_bom};

/// A page under one name.
pub struct Version {
    pub name: String,
    pub text: String,
}

/// A version's lines, by what they can prove.
struct Lines<'a> {
    titles: BTreeSet<&'a str>,
    prose: BTreeSet<&'a str>,
}

/// What a link to the file would call it.
pub fn name_of(file: &str) -> &str {
    match path::stem(file) {
        stem if path::names_front_page(stem) => path::file_name(path::parent(file)),
        stem => stem,
    }
}

impl<'a> Lines<'a> {
    fn of(text: &'a str, shared: &BTreeSet<&str>) -> Self {
        let lines: Vec<&str> = without_bom(text).lines().map(str::trim).collect();
        let body = match lines.first() {
            Some(&fence @ ("---" | "+++")) => lines[1..]
                .iter()
                .position(|line| *line == fence)
                .map_or(0, |end| end + 2),
            _ => 0,
        };
        let (frontmatter, body) = lines.split_at(body);
        let stated = frontmatter
            .iter()
            .find(|line| line.starts_with("title:") || line.starts_with("title ="));
        let heading = body.iter().find(|line| line.starts_with("# "));
        let is_own = |line: &&str| !shared.contains(line);
        let is_prose = |line: &&str| !line.starts_with('#') && line.contains(char::is_alphanumeric);
        Self {
            titles: stated
                .into_iter()
                .chain(heading)
                .copied()
                .filter(is_own)
                .collect(),
            prose: body
                .iter()
                .copied()
                .filter(is_prose)
                .filter(is_own)
                .collect(),
        }
    }
}

/// `shared` has the lines of other pages nearby, which prove nothing.
pub fn is_same_page(old: &Version, new: &Version, shared: &BTreeSet<&str>) -> bool {
    if old.text.lines().eq(new.text.lines()) {
        return !old.text.trim().is_empty();
    }
    let (before, after) = (Lines::of(&old.text, shared), Lines::of(&new.text, shared));
    let keeps_title = !before.titles.is_disjoint(&after.titles);
    let keeps_name = name_of(&old.name) == name_of(&new.name);
    if before.prose.is_empty() {
        return keeps_title;
    }
    let size: usize = before.prose.iter().map(|line| line.len()).sum();
    let kept: usize = before
        .prose
        .intersection(&after.prose)
        .map(|line| line.len())
        .sum();
    (keeps_title || keeps_name) && kept * 2 >= size
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_same(old: (&str, &str), new: (&str, &str), shared: &[&str]) -> bool {
        let version = |(name, text): (&str, &str)| Version {
            name: name.into(),
            text: text.into(),
        };
        is_same_page(
            &version(old),
            &version(new),
            &shared.iter().copied().collect(),
        )
    }

    #[test]
    fn an_edited_page_is_known_by_its_title_or_name_and_its_prose() {
        let old = (
            "cats.md",
            "# Cats\n\nThey eat fish twice a day.\n\nThey purr.\n",
        );
        assert!(is_same(
            old,
            ("felines.md", "# Cats\n\nThey eat fish twice a day.\n"),
            &[]
        ));
        assert!(is_same(
            old,
            ("pets/cats.md", "# Felines\n\nThey eat fish twice a day.\n"),
            &[]
        ));
        assert!(!is_same(
            old,
            ("felines.md", "# Cats\n\nA musical.\n\nThey purr.\n"),
            &[]
        ));
    }

    #[test]
    fn two_pages_from_one_template_are_two_pages() {
        let advice = "Fill in each part before you publish this page.";
        let page = |title: &str, own: &str| format!("# {title}\n\n{advice}\n\n{own}\n");
        assert!(!is_same(
            ("cats.md", &page("Cats", "")),
            ("dogs.md", &page("Dogs", "")),
            &[]
        ));
        let (old, new) = (page("Minutes", "We hire."), page("Minutes", "We move."));
        assert!(!is_same(
            ("may.md", &old),
            ("june.md", &new),
            &["# Minutes", advice]
        ));
    }
}
