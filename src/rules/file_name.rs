//! `file-name`: a file's name against its collection's pattern.

use super::PageInput;
use crate::finding::{Fault, Rule, Severity};
use crate::text::{path, quoted};

pub const RULE: Rule = Rule {
    name: "file-name",
    severity: Severity::High,
    summary: "A page's file name is not of the form that its collection requires",
    explanation: "Set `file-name` on a collection to turn it on. The pattern may match the name with its ending or without.",
    example: &[
        (
            "kbcheck.toml",
            "[[collection]]\npages = \"**\"\nfile-name = '^[a-z-]+$'\n",
        ),
        ("My_Page.md", "# Page\n"),
    ],
    repaired: &[(
        "kbcheck.toml",
        "[[collection]]\npages = \"**\"\nfile-name = '^[A-Za-z_]+$'\n",
    )],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    let patterns = input
        .collections
        .iter()
        .filter_map(|collection| collection.file_name.as_ref());
    let unmet = patterns.filter(|pattern| {
        !pattern.is_match(path::stem(input.path)) && !pattern.is_match(path::file_name(input.path))
    });
    let fault = |pattern: &regex_lite::Regex| {
        Fault::in_file(
            "",
            format!(
                "the file's name does not match {}",
                quoted(pattern.as_str())
            ),
            "rename it with `kbcheck mv`",
        )
    };
    unmet.map(fault).collect()
}
