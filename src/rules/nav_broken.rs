//! `nav-broken`: navigation entries that lead to no page, and the page that each may mean.

use super::{KbFaults, KbInput};
use crate::data::javascript;
use crate::finding::{Advice, Fault, Finding, Rule, Severity};
use crate::index::Verdict;
use crate::page::LinkKind;
use crate::site::{NavigationEntry, Target};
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
            return missing_anchor(kb, entry);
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

fn missing_anchor(kb: &KbInput, entry: &NavigationEntry) -> Option<Fault> {
    let ((_, fragment), Target::File(file)) = (entry.name.split_once('#')?, &entry.target) else {
        return None;
    };
    let Verdict::NoAnchor { fragment, .. } =
        kb.resolver
            .find_anchor(kb.index.page_at(file)?, fragment, LinkKind::Href)
    else {
        return None;
    };
    let message = format!(
        "the navigation lists {}, and {} has no anchor {}",
        quoted(&entry.name),
        kb.local(file),
        quoted(&format!("#{fragment}"))
    );
    let fault = Fault::new(
        entry.span.clone(),
        &entry.name,
        message,
        "name a heading that the page has, or drop the `#` part",
    );
    // Code may change an entry on the way.
    Some(fault.certain_if(!path::has_extension(&entry.file, &javascript::EXTENSIONS)))
}

pub fn advise(kb: &KbInput, finding: &Finding) -> Option<Advice> {
    let entry = kb
        .graph
        .navigation_entries()
        .nth(finding.fault.reference()?)?;
    let Target::Missing(missing) = &entry.target else {
        return None;
    };
    let wanted = missing.tried.first().unwrap_or(&entry.name);
    let site = kb.resolver.sites.id_of(&finding.file);
    let similar = kb.resolver.similar_files(site, &entry.name, wanted, "md");
    let page = similar.into_iter().find(|file| path::is_page(file))?;
    Some(format!("did you mean the page {}?", quoted(kb.local(page).as_str())).into())
}
