//! `id-duplicate`: pages that claim one id, or one value of a field that must be unique.

use std::collections::BTreeMap;

use super::facts::Id;
use super::{KbFaults, KbInput};
use crate::finding::{Fault, Rule, Severity};
use crate::text::locale::{self, Localized};
use crate::text::{path, quoted};

pub const RULE: Rule = Rule {
    name: "id-duplicate",
    severity: Severity::High,
    summary: "Two pages of one collection and language have the same id",
    explanation: "Set `id-from` or `unique` on a collection to turn it on. A page's language is the locale folder or suffix in its path, so translations share their ids.",
    example: &[
        (
            "kbcheck.toml",
            "[[collection]]\npages = \"**\"\nid-from = \"id\"\n",
        ),
        ("a.md", "---\nid: skills\n---\n"),
        ("b.md", "---\nid: skills\n---\n"),
    ],
    repaired: &[("a.md", "---\nid: hooks\n---\n")],
};

/// Pages with the same `Claim` compete for an id.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Claim<'a> {
    collection: Option<usize>,
    field: &'a str,
    locale: Option<&'a str>,
    id: &'a str,
}

struct Claimant<'a> {
    path: &'a str,
    id: &'a Id,
}

impl<'a> Claim<'a> {
    fn of(kb: &KbInput, claimant: &Claimant<'a>) -> Self {
        let is_configured = |name: &str| {
            let mut locales = kb
                .config
                .translations
                .iter()
                .flat_map(|settings| settings.all_locales());
            locales.any(|locale| locale.eq_ignore_ascii_case(name))
        };
        let is_locale = |name: &str| locale::is_tag(name) || is_configured(name);
        let local = path::within(kb.root, claimant.path).unwrap_or_default();
        let mut collections = kb.config.collections.iter();
        Self {
            collection: collections.rposition(|collection| {
                collection.id_from.is_some() && collection.holds(&kb.local(claimant.path))
            }),
            field: "id",
            locale: match Localized::of(local, is_locale) {
                Some(localized) => Some(localized.locale),
                None => locale::ending_stem(local, is_locale),
            },
            id: &claimant.id.text,
        }
    }
}

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let mut claims = BTreeMap::<Claim, Vec<Claimant>>::new();
    for member in kb.members() {
        if let Some(id) = &member.facts.configured().id {
            let claimant = Claimant {
                path: member.path,
                id,
            };
            claims
                .entry(Claim::of(kb, &claimant))
                .or_default()
                .push(claimant);
        }
        for unique in &member.facts.configured().unique {
            let claimant = Claimant {
                path: member.path,
                id: &unique.value,
            };
            let claim = Claim {
                collection: Some(unique.collection),
                field: &unique.field,
                ..Claim::of(kb, &claimant)
            };
            claims.entry(claim).or_default().push(claimant);
        }
    }
    let mut faults = Vec::new();
    for (Claim { field, .. }, rivals) in &claims {
        for Claimant { path, id } in rivals {
            let Some(other) = rivals.iter().find(|other| other.path != *path) else {
                continue;
            };
            let fault = Fault::new(
                id.span.clone(),
                &id.text,
                format!(
                    "{} also has the {field} {}",
                    kb.local(other.path),
                    quoted(&id.text)
                ),
                format!("give the newer page its own {field}"),
            );
            faults.push((*path, fault.certain_if(id.must_be_unique)));
        }
    }
    faults
}
