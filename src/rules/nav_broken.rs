use super::{KbFaults, KbInput};
use crate::finding::{Advice, Fault, Rule, Severity};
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
    repaired: &[("docs/setup.md", "# Setup\n")],
};

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    kb.navigation_faults(|entry| {
        if !entry.target.is_missing() {
            return None;
        }
        Some(Fault::new(
            entry.span.clone(),
            &entry.name,
            format!(
                "the navigation lists {}, which is no page",
                quoted(&entry.name)
            ),
            "create the page, or remove the entry",
        ))
    })
}

pub fn advise(kb: &KbInput, file: &str, number: usize) -> Option<Advice> {
    let entry = kb.graph.navigation_entries().nth(number)?;
    let Target::Missing(missing) = &entry.target else {
        return None;
    };
    let wanted = missing.tried.first().unwrap_or(&entry.name);
    let site = kb.resolver.sites.id_of(file);
    let similar = kb.resolver.similar_files(site, &entry.name, wanted, "md");
    let page = similar.into_iter().find(|file| path::is_page(file))?;
    Some(format!("did you mean the page {}?", quoted(&kb.local(page))).into())
}
