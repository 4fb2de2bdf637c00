//! The findings that a KB has accepted, stored as sorted JSON Lines so that they diff and merge by line.

use serde::{Deserialize, Serialize};

use crate::config::BASELINE_NAME;
use crate::error::{Error, Result};
use crate::finding::{Finding, FindingKey, Tally};
use crate::limits;
use crate::text::without_bom;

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

/// Its pages are named from the KB's folder, as an analysis names its findings.
#[derive(Clone, Default, PartialEq)]
pub struct Baseline(Tally);

impl Baseline {
    pub fn parse(source: &str) -> Result<Self> {
        let mut accepted = Tally::default();
        for (number, line) in (1..).zip(without_bom(source).lines()) {
            let problem = match serde_json::from_str(line) {
                Ok(Line::Header { version: VERSION }) => continue,
                Ok(Line::Entry {
                    page,
                    rule,
                    subject,
                    count,
                }) => {
                    // A merge may keep both sides' lines.
                    accepted.raise(FindingKey::new(&page, &rule, &subject), count);
                    continue;
                }
                Ok(Line::Header { .. }) => {
                    "a newer kbcheck wrote this baseline; upgrade to read it"
                }
                Err(_) if line.trim().is_empty() => continue,
                Err(_) if line.starts_with("<<<<<<<") => {
                    "a merge conflict is unresolved; keep the lines of both sides"
                }
                Err(_) => "expected a JSON object with `page`, `rule`, `subject` and `count`",
            };
            return Err(Error::at(format!("{BASELINE_NAME}:{number}"), problem));
        }
        Ok(Self(accepted))
    }

    /// Accepts the findings that block.
    pub fn of(findings: &[Finding]) -> Self {
        let blocking = findings.iter().filter(|finding| finding.severity.blocks());
        Self(blocking.map(Finding::key).collect())
    }

    /// What both accept.
    pub fn shared_with(&self, other: &Self) -> Self {
        Self(self.0.shared_with(&other.0))
    }

    /// Also accepts those of the other's findings that `keeps` says.
    pub fn keep_from(&mut self, other: &Self, keeps: impl Fn(&FindingKey) -> bool) {
        for (key, count) in other.0.iter().filter(|(key, _)| keeps(key)) {
            self.0.raise(key.clone(), count);
        }
    }

    /// Accepts the same findings, under the keys that they have after a change.
    pub fn with_keys(&self, after: impl Fn(&FindingKey) -> FindingKey) -> Self {
        Self(self.0.clone().map(|key| after(&key)))
    }

    pub fn count(&self) -> usize {
        self.0.total()
    }

    /// Fails where the file could not be read again.
    pub fn to_text(&self) -> Result<String> {
        let mut lines = vec![Line::Header { version: VERSION }];
        for (key, count) in self.0.iter() {
            let FindingKey {
                page,
                rule,
                subject,
            } = key.clone();
            lines.push(Line::Entry {
                page,
                rule,
                subject,
                count,
            });
        }
        let written = lines
            .iter()
            .filter_map(|line| serde_json::to_string(line).ok());
        let text: String = written.map(|line| line + "\n").collect();
        if text.len() > limits::FILE_BYTES {
            let cause = format!(
                "{} findings would make it larger than {} bytes, so nothing was written; \
                exclude the pages, or lower the rule, that most of them come from",
                self.count(),
                limits::FILE_BYTES
            );
            return Err(Error::at(BASELINE_NAME, cause));
        }
        Ok(text)
    }

    /// Takes out as many copies of each finding as were accepted, and returns them.
    pub fn hide(self, findings: &mut Vec<Finding>) -> Vec<Finding> {
        let Self(mut accepted) = self;
        if accepted.is_empty() {
            return Vec::new();
        }
        let is_accepted = |finding: &mut Finding| {
            let key = finding.key();
            let is_accepted = accepted.take(&key);
            if !is_accepted && accepted.knows(&key) {
                finding.fault.message += " (the page has more of these than the baseline accepts)";
            }
            is_accepted
        };
        findings.extract_if(.., is_accepted).collect()
    }
}
