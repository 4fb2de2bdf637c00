//! `config-unclear`: parts of the config that match nothing, or too much.

use super::{KbFaults, KbInput};
use crate::config::FILE_NAME;
use crate::finding::{Fault, Rule, Severity};
use crate::page::LinkKind;
use crate::text::{path, quoted};

pub const RULE: Rule = Rule {
    name: "config-unclear",
    severity: Severity::Medium,
    summary: "A collection matches no page, or a declared name fits several",
    explanation: "A glob with a slip in it checks nothing, and says nothing. Where `[links] names` or `routes` is set, a link whose name several pages have \
        is reported too, since it may lead to any of them.",
    example: &[
        ("kbcheck.toml", "[[collection]]\npages = \"wki/**\"\n"),
        ("wiki/a.md", "# A\n"),
    ],
    repaired: &[("kbcheck.toml", "[[collection]]\npages = \"wiki/**\"\n")],
};

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let mut faults = ambiguous_names(kb);
    let Some(config) = kb.index.listed_name(&path::child(kb.root, FILE_NAME)) else {
        return faults;
    };
    // A new KB has its config before its pages.
    let is_written = kb
        .members()
        .any(|page| !path::is_repository_page(page.path));
    for collection in kb.config.collections.iter().filter(|_| is_written) {
        let files = kb.resolver.files.under(kb.root);
        if !files.iter().any(|file| collection.holds(&kb.local(file))) {
            let patterns = collection.pages.patterns.join("`, `");
            let fault = Fault::in_file(
                &patterns,
                format!("the collection {} matches no file", quoted(&patterns)),
                "correct its `pages`, or remove it",
            );
            faults.push((config, fault));
        }
    }
    faults
}

fn ambiguous_names<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let mut faults = Vec::new();
    for page in kb
        .members()
        .filter(|_| kb.config.links.fields().next().is_some())
    {
        let edges: Vec<_> = kb.graph.listed_targets(page.id).collect();
        for rivals in edges
            .chunk_by(|one, other| one.0 == other.0)
            .filter(|rivals| rivals.len() > 1)
        {
            let link = page.record.link(rivals[0].0);
            let is_route = kb
                .config
                .links
                .routes
                .iter()
                .any(|route| route.name_in(link.destination().path).is_some());
            if is_route || matches!(link.kind, LinkKind::Wiki | LinkKind::PageField) {
                let names: Vec<String> = rivals
                    .iter()
                    .take(2)
                    .filter_map(|(_, file)| {
                        Some(
                            kb.local(&kb.index[kb.index.page_of(*file)?].path)
                                .to_string(),
                        )
                    })
                    .collect();
                let message = format!("{} may mean {}", quoted(link.target), names.join(" or "));
                faults.push((
                    page.path,
                    Fault::new(
                        link.span.clone(),
                        link.target,
                        message,
                        "give each of those pages a name of its own",
                    ),
                ));
            }
        }
    }
    faults
}
