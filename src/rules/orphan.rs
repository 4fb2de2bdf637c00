//! `orphan`: pages that the link graph has no edge to.

use super::{KbFaults, KbInput};
use crate::finding::{Fault, Rule, Severity};
use crate::index::{PageId, PageRecord};
use crate::site::Navigation;
use crate::text::path;

pub const RULE: Rule = Rule {
    name: "orphan",
    severity: Severity::Medium,
    summary: "No navigation entry or link leads to the page",
    explanation: "Readers cannot find it. The rule is quiet where the navigation is generated, \
        and where there is none and fewer than half of the pages are linked. Front pages, partials and hidden pages pass.",
    example: &[
        ("mkdocs.yml", "site_name: Notes\nnav:\n  - index.md\n"),
        ("docs/index.md", "# Notes\n"),
        ("docs/lost.md", "# Lost\n"),
    ],
    repaired: &[("docs/index.md", "# Notes\n\nSee [the rest](lost.md).\n")],
};

fn needs_link(page: &PageRecord) -> bool {
    !page.needs_no_link && !page.is_partial && !path::is_repository_page(&page.path)
}

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let mut is_reached = kb.graph.linked_pages(kb.index);
    let is_linked = is_reached.clone();
    // Pages that link only to each other are lost to a reader who starts at a front page.
    let is_front_page = |page: &PageRecord| {
        path::names_front_page(path::stem(&page.path))
            && kb.local(&page.path).as_str().matches('/').count() <= 1
    };
    if kb.index.members().any(|(_, page)| is_front_page(page)) {
        let listed = kb
            .graph
            .navigation_entries()
            .flat_map(|entry| entry.target.files())
            .filter_map(|file| kb.index.page_at(file));
        // What a page that is itself reported links to is not reported again.
        let starts = kb
            .index
            .iter()
            .filter(|(id, page)| {
                !needs_link(page) || is_front_page(page) || !is_linked[id.position()]
            })
            .map(|(id, _)| id);
        let from_front = kb
            .graph
            .reached_from(kb.index, listed.chain(starts).collect());
        is_reached
            .iter_mut()
            .zip(from_front)
            .for_each(|(own, is_near)| *own &= is_near);
    }
    let mut faults = Vec::new();
    for own in &kb.graph.navigations {
        let help = match &own.navigation {
            Navigation::Listed {
                entries,
                is_complete: true,
            } => {
                let files = entries.iter().flat_map(|entry| entry.target.files());
                for page in files.filter_map(|file| kb.index.page_at(file)) {
                    is_reached[page.position()] = true;
                }
                "add it to the navigation, or link to it from another page"
            }
            Navigation::Absent => "link to it from another page",
            Navigation::Listed { .. } | Navigation::Generated => continue,
        };
        let (reached, orphans): (Vec<PageId>, Vec<PageId>) = kb
            .index
            .members()
            .filter(|(_, page)| page.site == own.site && needs_link(page))
            .map(|(id, _)| id)
            .partition(|id| is_reached[id.position()]);
        // Readers of such a KB browse its folders.
        if matches!(own.navigation, Navigation::Absent) && reached.len() < orphans.len() {
            continue;
        }
        for page in orphans {
            let message = if is_linked[page.position()] {
                "only pages that nothing else leads to link to this one"
            } else {
                "nothing leads to this page"
            };
            let fault = Fault::in_file("", message, help);
            faults.push((kb.index[page].path.as_str(), fault));
        }
    }
    faults
}
