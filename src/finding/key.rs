//! What makes a finding the same finding after an edit.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::finding::secret;
use crate::text::{fingerprint, nfc, path};

/// Never a line, so that a finding keeps its key when text moves.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct FindingKey {
    pub page: String,
    pub rule: String,
    pub subject: String,
}

impl FindingKey {
    pub fn new(page: &str, rule: &str, subject: &str) -> Self {
        Self {
            page: Self::page_name(page),
            rule: rule.to_owned(),
            subject: nfc(subject).into_owned(),
        }
    }

    /// A page as keys name it. The baseline stores keys, so a secret in a file's name is masked.
    pub fn page_name(page: &str) -> String {
        secret::mask(&nfc(page)).into_owned()
    }

    /// The key that the finding has on a page of another name.
    pub fn on_page(self, page: &str) -> Self {
        Self {
            page: Self::page_name(page),
            ..self
        }
    }

    /// The same key with none of the user's text in it, for state that must hold no secret. The subject
    /// is hashed in two parts: the way to a link's target, and its name or anchor.
    pub fn hashed(&self) -> Self {
        let subject = self.subject.trim_end_matches('/');
        let last_part = subject.rfind('#').or_else(|| Some(subject.rfind('/')? + 1));
        let (way, name) = self.subject.split_at(last_part.unwrap_or(0));
        Self {
            page: format!("{:x}", fingerprint(&self.page)),
            rule: self.rule.clone(),
            subject: format!("{:x}/{:x}", fingerprint(way), fingerprint(name)),
        }
    }

    /// A hashed key that is the same wherever a link's page and target lie.
    pub fn without_folders(mut self) -> Self {
        self.subject = path::file_name(&self.subject).to_owned();
        self
    }
}

/// How many findings have each key. A page may have the same fault twice.
#[derive(Debug, Clone, Default, PartialEq, Hash, Serialize, Deserialize)]
pub(crate) struct Tally(BTreeMap<FindingKey, usize>);

impl Tally {
    pub fn total(&self) -> usize {
        self.0
            .values()
            .fold(0, |sum, count| sum.saturating_add(*count))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it counts the key, or did until they were all taken.
    pub fn knows(&self, key: &FindingKey) -> bool {
        self.0.contains_key(key)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&FindingKey, usize)> {
        self.0.iter().map(|(key, count)| (key, *count))
    }

    /// Makes the count of a key at least `count`.
    pub fn raise(&mut self, key: FindingKey, count: usize) {
        let kept = self.0.entry(key).or_default();
        *kept = count.max(*kept);
    }

    /// Makes each count at least the other's.
    pub fn absorb(&mut self, other: &Self) {
        for (key, count) in other.iter() {
            self.raise(key.clone(), count);
        }
    }

    /// Whether it counts all that the other does.
    pub fn covers(&self, other: &Self) -> bool {
        other
            .iter()
            .all(|(key, count)| self.0.get(key).is_some_and(|own| *own >= count))
    }

    /// Uses up one finding of this key. False if none is left.
    pub fn take(&mut self, key: &FindingKey) -> bool {
        match self.0.get_mut(key) {
            None | Some(0) => false,
            Some(left) => {
                *left -= 1;
                true
            }
        }
    }

    /// The same counts under other keys, added up where those are equal.
    pub fn map(self, new_key: impl Fn(FindingKey) -> FindingKey) -> Self {
        let mut counts = BTreeMap::new();
        for (key, count) in self.0 {
            *counts.entry(new_key(key)).or_default() += count;
        }
        Self(counts)
    }

    pub fn filtered(&self, keeps: impl Fn(&FindingKey) -> bool) -> Self {
        Self(
            self.iter()
                .filter(|(key, _)| keeps(key))
                .map(|(key, count)| (key.clone(), count))
                .collect(),
        )
    }

    /// What it counts beyond the other.
    pub fn without(&self, other: &Self) -> Self {
        let left = self.iter().map(|(key, count)| {
            (
                key.clone(),
                count.saturating_sub(other.0.get(key).copied().unwrap_or(0)),
            )
        });
        Self(left.filter(|(_, count)| *count > 0).collect())
    }

    /// What both count.
    pub fn shared_with(&self, other: &Self) -> Self {
        let mut shared = Self::default();
        for (key, count) in self.iter() {
            if let Some(theirs) = other.0.get(key) {
                shared.raise(key.clone(), count.min(*theirs));
            }
        }
        shared
    }
}

impl FromIterator<FindingKey> for Tally {
    fn from_iter<I: IntoIterator<Item = FindingKey>>(keys: I) -> Self {
        let mut counts = BTreeMap::new();
        for key in keys {
            *counts.entry(key).or_default() += 1;
        }
        Self(counts)
    }
}
