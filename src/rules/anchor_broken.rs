use super::{KbFaults, KbInput};
use crate::finding::{Advice, Fault, Fix, Rule, Severity};
use crate::index::{PageRecord, Verdict};
use crate::text::quoted;

pub const RULE: Rule = Rule {
    name: "anchor-broken",
    severity: Severity::High,
    summary: "A link names an anchor that its page does not have",
    explanation: "Anchors are the ids that the site's own generator gives to headings, and those from HTML, components and included files. \
        Where the build may add more, the link is `link-unverified` instead. \
        Fragments of other files pass.",
    example: &[("a.md", "See [setup](#setup).\n\n## Set up\n")],
};

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    kb.link_faults(|failed| {
        let Verdict::NoAnchor { page, fragment } = failed.verdict else {
            return None;
        };
        let place = if *page == failed.page {
            "this page".to_owned()
        } else {
            kb.local(&kb.index[*page].path)
        };
        Some(Fault::new(
            failed.link.span.clone(),
            failed.link.target,
            format!("{place} has no anchor {}", quoted(&format!("#{fragment}"))),
            "link to a heading that the page has, or drop the `#` part",
        ))
    })
}

pub fn advise(kb: &KbInput, file: &str, number: usize) -> Option<Advice> {
    let failed = kb.failed_link(file, number)?;
    let Verdict::NoAnchor { page, fragment } = failed.verdict else {
        return None;
    };
    let Some(anchor) = kb.resolver.suggest_anchor(*page, fragment) else {
        return list_anchors(&kb.index[*page]);
    };
    let has_other_case = |anchor: &&str| anchor.to_lowercase() == fragment.to_lowercase();
    let is_only_match = kb.index[*page]
        .anchors()
        .filter(has_other_case)
        .eq([anchor]);
    let fix = if is_only_match {
        Fix::certain
    } else {
        Fix::guess
    };
    Some(Advice {
        help: format!("did you mean {}?", quoted(&format!("#{anchor}"))),
        fix: failed
            .link
            .fragment_edit(anchor)
            .map(|edit| fix(vec![edit])),
    })
}

fn list_anchors(page: &PageRecord) -> Option<Advice> {
    const MOST_LISTED: usize = 12;
    let quote = |anchor| quoted(&format!("#{anchor}"));
    let mut anchors = page.anchors().filter(|anchor| !anchor.is_empty());
    let listed: Vec<String> = anchors.by_ref().take(MOST_LISTED).map(quote).collect();
    if listed.is_empty() {
        return None;
    }
    let rest = match anchors.count() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    Some(format!("link to one that the page has: {}{rest}", listed.join(", ")).into())
}
