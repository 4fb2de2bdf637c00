use super::{KbFaults, KbInput};
use crate::finding::{Fault, Rule, Severity};
use crate::index::{Role, Summary};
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
};

fn needs_link(page: &Summary) -> bool {
    page.role == Role::Member
        && !page.needs_no_link
        && !page.is_partial
        && !path::is_repository_page(&page.path)
}

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let pages = kb.index.pages;
    let mut reached = kb.resolution.linked.clone();
    let mut faults = Vec::new();
    for (site, navigation) in kb.resolution.navigations.iter().enumerate() {
        let candidates = || {
            (0..pages.len()).filter(|&page| pages[page].site == site && needs_link(&pages[page]))
        };
        let help = match navigation {
            Navigation::Listed {
                entries,
                is_complete: true,
            } => {
                let files = entries.iter().flat_map(|entry| entry.target.files());
                files
                    .filter_map(|file| kb.index.position(file))
                    .for_each(|page| reached[page] = true);
                "add it to the navigation, or link to it from another page"
            }
            Navigation::Absent
                if candidates().filter(|&page| reached[page]).count() * 2
                    >= candidates().count() =>
            {
                "link to it from another page"
            }
            _ => continue,
        };
        let orphans = candidates().filter(|&page| !reached[page]);
        faults.extend(orphans.map(|page| {
            (
                pages[page].path.as_str(),
                Fault::new(0..0, "", "nothing leads to this page", help),
            )
        }));
    }
    faults
}
