//! How one config asks less than another, in words for the user.

use super::{Collection, Config, GateScope, Globs};
use crate::finding::Rule;
use crate::text::quoted;

fn added(old: &Globs, new: &Globs) -> Vec<String> {
    let fresh = new
        .patterns
        .iter()
        .filter(|pattern| !old.patterns.contains(pattern));
    fresh.map(|pattern| quoted(pattern)).collect()
}

impl Config {
    /// Each phrase completes "this change …".
    pub fn loosened_from(&self, old: &Self, rules: &[&Rule]) -> Vec<String> {
        let mut deeds = Vec::new();
        for rule in rules {
            let lowered = |own: &[&Collection], olds: &[&Collection]| {
                let now = self.severity(rule, own);
                (now < old.severity(rule, olds)).then_some(now)
            };
            let in_collection =
                |own: &Collection| lowered(&[own], old.same_collection(own).as_slice());
            match lowered(&[], &[]).or_else(|| self.collections.iter().find_map(in_collection)) {
                Some(None) => deeds.push(format!("turned `{}` off", rule.name)),
                Some(Some(severity)) => {
                    deeds.push(format!("lowered `{}` to {severity}", rule.name))
                }
                None => {}
            }
        }
        let mut note = |patterns: Vec<String>, deed: &str| {
            if !patterns.is_empty() {
                deeds.push(deed.replace("{}", &patterns.join(", ")));
            }
        };
        note(added(&old.exclude, &self.exclude), "added {} to `exclude`");
        note(
            added(&old.links.ignore, &self.links.ignore),
            "added {} to `[links] ignore`",
        );
        note(
            added(&self.protected, &old.protected),
            "took {} out of `[guard] protect`",
        );
        for own in self
            .collections
            .iter()
            .filter(|own| own.verbatim && old.same_collection(own).is_none())
        {
            note(added(&Globs::default(), &own.pages), "made {} verbatim");
        }
        for before in &old.collections {
            let pages = added(&Globs::default(), &before.pages);
            match self.same_collection(before) {
                None => note(pages, "dropped the collection {}"),
                Some(now) if now.asks_less_than(before) => note(pages, "relaxed the collection {}"),
                Some(_) => {}
            }
        }
        if old.gate_scope == GateScope::Kb && self.gate_scope != GateScope::Kb {
            deeds.push("narrowed `[gate] scope`".to_owned());
        }
        deeds
    }

    /// The collection that takes in all the patterns of another config's.
    fn same_collection(&self, other: &Collection) -> Option<&Collection> {
        let covering = self
            .collections
            .iter()
            .filter(|own| added(&own.pages, &other.pages).is_empty());
        covering.min_by_key(|own| {
            (
                own.conditions != other.conditions,
                own.number.abs_diff(other.number),
            )
        })
    }
}

impl Collection {
    fn asks_less_than(&self, old: &Self) -> bool {
        !added(&old.except, &self.except).is_empty()
            || old.schema.is_some() && self.schema.is_none()
            || old.id_from.is_some() && self.id_from.is_none()
            || self.verbatim && !old.verbatim
            || self.changes < old.changes
            || self.conditions.len() > old.conditions.len()
            || old.listed_in.is_some() && self.listed_in.is_none()
            || old.file_name.is_some() && self.file_name.is_none()
            || self.forbid.len() < old.forbid.len()
            || self.unique.len() < old.unique.len()
            || self.references.len() < old.references.len()
            || old
                .sections
                .iter()
                .any(|section| !self.sections.contains(section))
    }
}
