//! The findings that a KB has accepted, stored as sorted JSON Lines so that they diff and merge by line.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::config::BASELINE_NAME;
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::text::{nfc, without_bom};
use crate::workspace::Root;

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Line {
    Header {
        #[serde(rename = "kbcheck-baseline")]
        version: u64,
    },
    Entry {
        page: String,
        rule: String,
        subject: String,
        count: usize,
    },
}

/// Page, rule and subject. Never a line, so that a finding stays accepted when it moves.
type Key = (String, String, String);

#[derive(Default, PartialEq)]
pub struct Baseline(BTreeMap<Key, usize>);

fn key(page: &str, finding: &Finding) -> Key {
    (
        nfc(page).into_owned(),
        finding.rule.to_owned(),
        nfc(&finding.fault.subject).into_owned(),
    )
}

impl Baseline {
    /// `None` if the KB has none.
    pub fn read(root: &Root) -> Result<Option<Self>> {
        root.read(BASELINE_NAME)?
            .map(|source| Self::parse(&source))
            .transpose()
    }

    pub fn parse(source: &str) -> Result<Self> {
        let mut counts = BTreeMap::new();
        for (number, line) in (1..)
            .zip(without_bom(source).lines())
            .filter(|(_, line)| !line.trim().is_empty())
        {
            let error = |cause: &str| Err(Error::at(format!("{BASELINE_NAME}:{number}"), cause));
            match serde_json::from_str(line) {
                Ok(Line::Header { version: VERSION }) => {}
                Ok(Line::Header { .. }) => {
                    return error("a newer kbcheck wrote this baseline; upgrade to read it");
                }
                Ok(Line::Entry {
                    page,
                    rule,
                    subject,
                    count,
                }) => {
                    // A merge may keep both sides' lines.
                    let kept = counts.entry((page, rule, subject)).or_default();
                    *kept = count.max(*kept);
                }
                Err(_) if line.starts_with("<<<<<<<") => {
                    return error("a merge conflict is unresolved; keep the lines of both sides");
                }
                Err(_) => {
                    return error(
                        "expected a JSON object with `page`, `rule`, `subject` and `count`",
                    );
                }
            }
        }
        Ok(Self(counts))
    }

    /// Accepts the findings that block. Their paths are relative to the KB's folder.
    pub fn of(findings: &[Finding]) -> Self {
        let mut counts = BTreeMap::new();
        for finding in findings.iter().filter(|finding| finding.severity.blocks()) {
            *counts.entry(key(&finding.path, finding)).or_default() += 1;
        }
        Self(counts)
    }

    /// What both accept.
    pub fn shared_with(&self, other: &Self) -> Self {
        Self(
            self.0
                .iter()
                .filter_map(|(key, count)| Some((key.clone(), *count.min(other.0.get(key)?))))
                .collect(),
        )
    }

    pub fn count(&self) -> usize {
        self.0
            .values()
            .fold(0, |sum, count| sum.saturating_add(*count))
    }

    pub fn to_text(&self) -> String {
        let entries = self
            .0
            .clone()
            .into_iter()
            .map(|((page, rule, subject), count)| Line::Entry {
                page,
                rule,
                subject,
                count,
            });
        let lines = std::iter::once(Line::Header { version: VERSION }).chain(entries);
        lines
            .filter_map(|line| serde_json::to_string(&line).ok())
            .map(|line| line + "\n")
            .collect()
    }

    /// Removes as many copies of each finding as were accepted, and returns how many that is in all.
    pub fn hide(mut self, findings: &mut Vec<Finding>, local: impl Fn(&str) -> String) -> usize {
        let before = findings.len();
        findings.retain_mut(|finding| {
            match (!self.0.is_empty())
                .then(|| self.0.get_mut(&key(&local(&finding.path), finding)))
                .flatten()
            {
                None => true,
                Some(0) => {
                    finding.fault.message +=
                        " (the page has more of these than the baseline accepts)";
                    true
                }
                Some(left) => {
                    *left -= 1;
                    false
                }
            }
        });
        before - findings.len()
    }
}
