use std::collections::BTreeMap;

use super::{KbFaults, KbInput};
use crate::finding::{Fault, Rule, Severity};
use crate::text::locale::{Localized, is_tag};
use crate::text::{path, quoted};

pub const RULE: Rule = Rule {
    name: "id-duplicate",
    severity: Severity::High,
    summary: "Two pages of one collection and language have the same id",
    explanation: "Set `id-from` on a collection to turn it on. A page's language is the locale folder or suffix in its path, so translations share their ids.",
    example: &[
        (
            "kbcheck.toml",
            "[[collection]]\npages = \"**\"\nid-from = \"file-name\"\n",
        ),
        ("04-1-hooks.md", "# Hooks\n"),
        ("04-1-skills.md", "# Skills\n"),
    ],
};

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let configured = kb
        .config
        .translations
        .iter()
        .flat_map(|settings| settings.locales.iter().chain([&settings.source]));
    let is_locale = |name: &str| {
        is_tag(name)
            || configured
                .clone()
                .any(|locale| locale.eq_ignore_ascii_case(name))
    };
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (page, id) in kb
        .members()
        .filter_map(|(page, facts)| Some((page, facts.id.as_ref()?)))
    {
        let local = path::within(kb.root, &page.path).unwrap_or_default();
        let collection = kb
            .config
            .collections
            .iter()
            .rposition(|collection| collection.id_from.is_some() && collection.holds(local));
        let locale = Localized::of(local, is_locale)
            .map(|localized| localized.locale)
            .or_else(|| {
                // `a-zh-TW.md` and `a_ja.md`, though not `user-id.md`.
                let stem = path::stem(local);
                let mut endings = stem
                    .match_indices(['-', '_'])
                    .map(|(at, _)| &stem[at + 1..]);
                endings.find(|ending| {
                    is_locale(ending) && !["id", "it", "no", "hi", "he", "ms"].contains(ending)
                })
            });
        groups
            .entry((collection, locale, &id.text))
            .or_default()
            .push((page, id));
    }
    let mut faults = Vec::new();
    for group in groups.values().filter(|group| group.len() > 1) {
        for (position, (page, id)) in group.iter().enumerate() {
            let other = path::relative(kb.root, &group[usize::from(position == 0)].0.path);
            let fault = Fault::new(
                id.span.clone(),
                &id.text,
                format!("{other} also has the id {}", quoted(&id.text)),
                "give the newer page an id of its own",
            );
            faults.push((page.path.as_str(), fault.certain_if(id.must_be_unique)));
        }
    }
    faults
}
