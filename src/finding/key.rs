//! What makes a finding the same finding after an edit.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::text::{fingerprint, nfc};

/// Never a line, so that a finding keeps its key when text moves.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct FindingKey {
    pub page: String,
    pub rule: String,
    pub subject: String,
}

impl FindingKey {
    pub fn new(page: &str, rule: &str, subject: &str) -> Self {
        Self {
            page: nfc(page).into_owned(),
            rule: rule.to_owned(),
            subject: nfc(subject).into_owned(),
        }
    }

    /// The same key with none of the user's text in it, for state that must hold no secret.
    pub fn hashed(&self) -> Self {
        Self {
            page: Self::hash_of(&self.page),
            rule: self.rule.clone(),
            subject: Self::hash_of(&self.subject),
        }
    }

    pub fn hash_of(text: &str) -> String {
        format!("{:x}", fingerprint(text))
    }
}

/// How many findings have each key. A page may have the same fault twice.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<(FindingKey, usize)>", into = "Vec<(FindingKey, usize)>")]
pub(crate) struct Tally(BTreeMap<FindingKey, usize>);

// A JSON object's keys can only be strings, so a tally is stored as a list.
impl From<Vec<(FindingKey, usize)>> for Tally {
    fn from(counts: Vec<(FindingKey, usize)>) -> Self {
        Self(counts.into_iter().collect())
    }
}

impl From<Tally> for Vec<(FindingKey, usize)> {
    fn from(tally: Tally) -> Self {
        tally.0.into_iter().collect()
    }
}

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
