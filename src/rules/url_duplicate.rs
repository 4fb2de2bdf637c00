//! `url-duplicate`: pages that a site would publish at one URL.

use std::collections::BTreeMap;

use super::{KbFaults, KbInput};
use crate::finding::{Fault, Rule, Severity};
use crate::text::{path, quoted};

pub const RULE: Rule = Rule {
    name: "url-duplicate",
    severity: Severity::High,
    summary: "Two pages are published at one URL",
    explanation: "The site shows one of them, and the other is lost. It only warns where something unknown may give them other URLs.",
    example: &[
        ("mkdocs.yml", "site_name: Notes\n"),
        ("docs/setup.md", "# Setup\n"),
        ("docs/setup/index.md", "# Setup again\n"),
    ],
    repaired: &[(
        "mkdocs.yml",
        "site_name: Notes\nuse_directory_urls: false\n",
    )],
};

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let mut first_at = BTreeMap::new();
    let mut faults = Vec::new();
    for page in kb.members().filter(|page| {
        page.record.unpublished.is_none() && !page.record.is_partial && page.record.is_readable
    }) {
        let mut urls = page.record.urls();
        // Of several URLs, the source does not say which is served.
        let (Some(url), None) = (urls.next(), urls.next()) else {
            continue;
        };
        let first = *first_at.entry((page.record.site, url)).or_insert(page.path);
        if first == page.path {
            continue;
        }
        let site = &kb.resolver.sites[page.record.site];
        // Generators prefer a folder's index to its README, which is then meant for GitHub.
        if [first, page.path]
            .iter()
            .any(|file| path::stem(file).eq_ignore_ascii_case("readme"))
        {
            continue;
        }
        let message = format!(
            "this page and {} are both published at {}",
            kb.local(first),
            quoted(&site.link_to(url))
        );
        let fault = Fault::in_file(
            url,
            message,
            "give one of them another name or slug, or join them with `kbcheck merge`",
        );
        faults.push((page.path, fault.certain_if(!site.may_move_pages())));
    }
    faults
}
