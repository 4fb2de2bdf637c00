//! `anchor-broken`: links whose page lacks their anchor, and the anchor or page that each may mean.

use super::{KbFaults, KbInput};
use crate::finding::{Advice, Fault, Finding, Fix, Rule, Safety, Severity};
use crate::index::{FailedLink, PageId, Verdict};
use crate::site::decoded;
use crate::text::quoted;

pub const RULE: Rule = Rule {
    name: "anchor-broken",
    severity: Severity::High,
    summary: "A link names an anchor that its page does not have",
    explanation: "Anchors are the ids that the site's own generator gives to headings, and those from HTML, components and included files. \
        Where the build may add more, the link is `link-unverified` instead. \
        Fragments of other files pass.",
    example: &[("a.md", "See [setup](#setup).\n\n## Set up\n")],
    repaired: &[("a.md", "See [setup](#set-up).\n\n## Set up\n")],
};

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    kb.link_faults(&RULE, |failed| {
        let Verdict::NoAnchor { page, fragment } = failed.verdict else {
            return None;
        };
        let place = if *page == failed.page {
            "this page".to_owned()
        } else {
            kb.local(&kb.index[*page].path).to_string()
        };
        Some(
            Fault::new(
                failed.link.span.clone(),
                failed.link.target,
                format!("{place} has no anchor {}", quoted(&format!("#{fragment}"))),
                "link to a heading that the page has, or drop the `#` part",
            )
            .related_to(&kb.index[*page].path),
        )
    })
}

pub fn advise(kb: &KbInput, finding: &Finding) -> Option<Advice> {
    let failed = kb.failed_link(finding)?;
    let Verdict::NoAnchor { page, fragment } = failed.verdict else {
        return None;
    };
    let Some(anchor) = kb.resolver.suggest_anchor(*page, fragment) else {
        return without_namesake(kb, &failed, *page, fragment);
    };
    let has_other_case = |anchor: &&str| anchor.to_lowercase() == fragment.to_lowercase();
    let is_only_match = has_other_case(&anchor)
        && kb.index[*page]
            .outline()
            .ids()
            .filter(has_other_case)
            .eq([anchor]);
    let safety = Safety::certain_if(is_only_match);
    Some(Advice {
        help: format!("did you mean {}?", quoted(&format!("#{anchor}"))),
        fix: failed
            .link
            .fragment_edit(anchor)
            .map(|edit| Fix::writing(safety, edit)),
    })
}

/// Names the page that now has the heading, as after a split, or else the nearest anchors.
fn without_namesake(
    kb: &KbInput,
    failed: &FailedLink,
    page: PageId,
    fragment: &str,
) -> Option<Advice> {
    const MOST_LISTED: usize = 3;
    if let Some(other) = kb.resolver.page_with_anchor(page, fragment) {
        let file = &kb.index[other].path;
        let written = decoded(failed.link.destination().path);
        let path = kb
            .resolver
            .spell(failed.page, failed.link.kind, &written, file);
        let edit = path.and_then(|path| failed.link.path_edit(&path));
        return Some(Advice {
            help: format!("that heading is in {}, so link there", kb.local(file)),
            fix: edit.map(|edit| Fix::writing(Safety::Guess, edit)),
        });
    }
    let nearest = kb.resolver.nearest_anchors(page, fragment, MOST_LISTED);
    let listed: Vec<String> = nearest
        .iter()
        .map(|anchor| quoted(&format!("#{anchor}")))
        .collect();
    (!listed.is_empty()).then(|| {
        format!(
            "link to one that the page has, such as {}",
            listed.join(", ")
        )
        .into()
    })
}
