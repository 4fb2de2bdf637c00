//! `redirect-missing`: the old URL of a page that a change moved. `repair/redirects.rs` adds the redirect.

use super::{Change, KbFaults, KbInput};
use crate::finding::{Detail, Fault, LostUrl, Rule, Severity};
use crate::index::Verdict;
use crate::page::LinkKind;
use crate::text::quoted;

pub const RULE: Rule = Rule {
    name: "redirect-missing",
    severity: Severity::Medium,
    summary: "The change moved a published page, and its old URL leads nowhere",
    explanation: "Links from other sites and bookmarks break. It applies only to a site that already keeps redirects. \
        `--fix` adds one in the site's own way. It needs a change, so only the hooks and `--since` report it.",
    example: &[
        ("docs.json", SETTINGS),
        ("setup/a.mdx", "Run the installer.\n"),
    ],
    repaired: &[("docs.json", SETTINGS), ("a.mdx", "Run the installer.\n")],
};

const SETTINGS: &str = "{ \"navigation\": { \"pages\": [] }, \"redirects\": [{ \"source\": \"/x\", \"destination\": \"/\" }] }\n";

pub fn check_change<'a>(kb: &KbInput<'a>, change: &Change<'a>) -> KbFaults<'a> {
    let mut faults = Vec::new();
    for page in kb.members() {
        let Some(before) = change.earlier(page.id) else {
            continue;
        };
        let (Some(old), Some(new)) = (&before.url, page.record.urls().next()) else {
            continue;
        };
        let site = &kb.resolver.sites[page.record.site];
        if old == new || !site.keeps_redirects(kb.resolver.files) {
            continue;
        }
        let link = site.link_to(old);
        if matches!(
            kb.resolver.trace(page.id, LinkKind::Href, &link).verdict,
            Verdict::Missing(_)
        ) {
            let message = format!(
                "{} was at {}, which now leads nowhere",
                kb.local(page.path),
                quoted(&link)
            );
            let help = format!(
                "add a redirect from there to {}",
                quoted(&site.link_to(new))
            );
            let mut fault = Fault::in_file(old, message, help);
            fault.detail = Some(Detail::LostUrl(Box::new(LostUrl {
                url: old.clone(),
                old_file: change.before.name_of(before).to_owned(),
                new_file: page.path.to_owned(),
            })));
            // The finding stands in the file that the repair goes into.
            let file = site
                .file_of_redirects(page.path, kb.resolver.files)
                .and_then(|file| kb.index.listed_name(&file));
            faults.push((file.unwrap_or(page.path), fault));
        }
    }
    faults
}
