use super::{KbFaults, KbInput};
use crate::finding::{Fault, Rule, Severity};
use crate::index::Verdict;
use crate::text::{path, quoted};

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
    kb.failures(|failure| {
        let link = &failure.link;
        let Verdict::NoAnchor { page, fragment } = &failure.verdict else {
            return None;
        };
        let place = if *page == failure.page {
            "this page".to_owned()
        } else {
            path::relative(kb.root, &kb.index.pages[*page].path)
        };
        let help = match kb.index.suggest_anchor(*page, fragment) {
            Some(anchor) => format!("did you mean {}?", quoted(&format!("#{anchor}"))),
            None => "link to a heading that the page has, or drop the `#` part".to_owned(),
        };
        let message = format!("{place} has no anchor {}", quoted(&format!("#{fragment}")));
        Some(Fault::new(link.span.clone(), link.target, message, help))
    })
}
