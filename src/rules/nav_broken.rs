use super::{KbFaults, KbInput};
use crate::finding::{Fault, Rule, Severity};
use crate::site::Target;
use crate::text::{path, quoted};

pub const RULE: Rule = Rule {
    name: "nav-broken",
    severity: Severity::High,
    summary: "The navigation lists a page that does not exist",
    explanation: "The entry fails the build or leads readers to an error page. Navigation that code computes is not checked.",
    example: &[
        (
            "mkdocs.yml",
            "site_name: Notes\nnav:\n  - index.md\n  - setup.md\n",
        ),
        ("docs/index.md", "# Notes\n"),
    ],
};

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let faults = kb.navigation_entries().filter_map(|entry| {
        let Target::Missing(missing) = &entry.target else {
            return None;
        };
        let wanted = missing.tried.first().unwrap_or(&entry.name);
        let help = match kb
            .index
            .similar_files(&entry.name, wanted, "md")
            .into_iter()
            .find(|file| path::is_page(file))
        {
            Some(file) => format!(
                "did you mean the page {}?",
                quoted(&path::relative(kb.root, file))
            ),
            None => "create the page, or remove the entry".to_owned(),
        };
        let message = format!(
            "the navigation lists {}, which is no page",
            quoted(&entry.name)
        );
        Some((
            entry.file.as_str(),
            Fault::new(entry.span.clone(), &entry.name, message, help),
        ))
    });
    faults.collect()
}
