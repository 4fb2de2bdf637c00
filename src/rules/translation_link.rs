//! `translation-link`: links that leave a page's language needlessly, and the fix that keeps them in it.

use rustc_hash::FxHashMap;

use super::input::Member;
use super::translations::{self, Translation};
use super::{KbFaults, KbInput};
use crate::finding::{Fault, Fix, Rule, Safety, Severity};
use crate::index::{PageId, StoredLink, Verdict};
use crate::page::LinkKind;
use crate::site::decoded;
use crate::text::{path, quoted};

pub const RULE: Rule = Rule {
    name: "translation-link",
    severity: Severity::Medium,
    summary: "A link leads into another language, though this language has the page",
    explanation: "Set `[translations]` to turn it on. A link to the page itself or to a front page in another language is taken for a language switch. \
        The fix is certain unless this language's page lacks the link's anchor.",
    example: &[
        (
            "kbcheck.toml",
            "[translations]\nsource = \"en\"\nlocales = [\"ja\"]\n",
        ),
        ("en/a.md", "# A\n"),
        ("en/b.md", "# B\n"),
        ("ja/a.md", "[B](../en/b.md)\n"),
        ("ja/b.md", "# B\n"),
    ],
    repaired: &[("ja/a.md", "[B](b.md)\n")],
};

/// A page as one language has it.
#[derive(Clone, Copy)]
struct Edition<'a> {
    page: Member<'a>,
    source: PageId,
    locale: &'a str,
}

fn editions<'a>(kb: &KbInput<'a>) -> Vec<Edition<'a>> {
    let Some(settings) = &kb.config.translations else {
        return Vec::new();
    };
    let mut editions = Vec::new();
    for pair in translations::pairs(kb) {
        if let Translation::Written(page) = pair.translation {
            let source = pair.source.id;
            editions.push(Edition {
                page,
                source,
                locale: pair.locale,
            });
            editions.push(Edition {
                page: pair.source,
                source,
                locale: &settings.source,
            });
        }
    }
    editions.sort_by_key(|edition| edition.page.id);
    editions.dedup_by_key(|edition| edition.page.id);
    editions
}

fn is_front_page(edition: &Edition) -> bool {
    let file = edition.page.path;
    let folder = path::file_name(path::parent(file));
    let is_at_top = folder.is_empty() || translations::same_tag(folder, edition.locale);
    is_at_top && path::file_name(file).split('.').any(path::names_front_page)
}

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let editions = editions(kb);
    let by_page: FxHashMap<PageId, &Edition> = editions.iter().map(|it| (it.page.id, it)).collect();
    let by_slot: FxHashMap<(PageId, &str), &Edition> = editions
        .iter()
        .map(|it| ((it.source, it.locale), it))
        .collect();
    let mut faults = Vec::new();
    for from in &editions {
        let targets: Vec<_> = kb.graph.listed_targets(from.page.id).collect();
        // A link that may reach several pages may reach the right one.
        for edges in targets.chunk_by(|one, other| one.0 == other.0) {
            if let [(number, file)] = *edges
                && let Some(to) = kb.index.page_of(file).and_then(|page| by_page.get(&page))
                && to.locale != from.locale
                && to.source != from.source
                && let Some(own) = by_slot.get(&(to.source, from.locale))
                && !is_front_page(own)
            {
                let link = from.page.record.link(number);
                faults.extend(fault(kb, from, &link, own).map(|it| (from.page.path, it)));
            }
        }
    }
    faults
}

/// `None` if no link from this page can reach `own`.
fn fault(kb: &KbInput, from: &Edition, link: &StoredLink, own: &Edition) -> Option<Fault> {
    if link.kind == LinkKind::Import || link.doubtful || own.page.record.unpublished.is_some() {
        return None;
    }
    let destination = link.destination();
    let path = kb.resolver.spell(
        from.page.id,
        link.kind,
        &decoded(destination.path),
        own.page.path,
    )?;
    let message = format!(
        "{} leads into another language, though {} is in this one",
        quoted(link.target),
        kb.local(own.page.path)
    );
    let whole = format!("{path}#{}", destination.fragment);
    let trace = kb.resolver.trace(from.page.id, link.kind, &whole);
    let fault = |help: String| Fault::new(link.span.clone(), link.target, &message, help);
    if !matches!(trace.verdict, Verdict::Found) {
        return Some(fault(format!(
            "link to {}, at that section's own anchor",
            quoted(&path)
        )));
    }
    let fault = fault(format!("link to {}", quoted(&path)));
    Some(match link.path_edit(&path) {
        Some(edit) => fault.with_fix(Fix::writing(Safety::Certain, edit)),
        None => fault,
    })
}
