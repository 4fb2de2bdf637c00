//! `<!-- kbcheck-ignore RULE -->` for the next block, and `<!-- kbcheck-ignore-page RULE -->`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::finding::{Finding, FindingKey};
use crate::page::{Comment, Page};
use crate::text::{KbPath, Span};

/// A comment that turns one rule off for a part of its page.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Suppression {
    /// Empty if the comment names none.
    pub rule: String,
    pub comment: Span,
    /// The author says why, after a colon or a dash.
    pub has_reason: bool,
    reach: Span,
}

impl Suppression {
    /// The same for each comment of a page that names this rule and reaches as far.
    pub fn key(&self, page: &KbPath) -> FindingKey {
        let reach = if self.reach.end == usize::MAX {
            "page"
        } else {
            "block"
        };
        FindingKey::new(page.as_str(), &self.rule, reach).hashed()
    }
    pub fn all_in(page: &Page) -> Vec<Self> {
        let mut found = Vec::new();
        for Comment {
            span: comment,
            text,
        } in &page.comments
        {
            if !text.starts_with(['k', 'K']) {
                continue;
            }
            let text = text.to_ascii_lowercase();
            let Some(rest) = text.strip_prefix("kbcheck-ignore") else {
                continue;
            };
            let (names, reach) = match rest.strip_prefix("-page") {
                Some(names) => (names, 0..usize::MAX),
                None => (rest, page.block_after(comment)),
            };
            found.extend(rules_named(names).into_iter().map(|rule| Self {
                rule: rule.to_owned(),
                comment: comment.clone(),
                has_reason: has_reason(names),
                reach: reach.clone(),
            }));
        }
        found
    }
}

fn has_reason(text: &str) -> bool {
    let text = text.trim_start_matches(':');
    let starts = [":", "：", " -", "—"]
        .into_iter()
        .filter_map(|mark| text.find(mark));
    starts
        .min()
        .is_some_and(|start| text[start..].contains(char::is_alphanumeric))
}

/// What follows a colon or a dash is the author's reason.
fn rules_named(text: &str) -> Vec<&str> {
    let mut parts = text.trim_start_matches(':').split([':', '：']);
    let words = parts
        .next()
        .unwrap_or_default()
        .split([' ', ',', '\t', '\r', '\n']);
    let rules: Vec<&str> = words
        .filter(|word| !word.is_empty())
        .take_while(|word| !word.starts_with(['-', '—']))
        .collect();
    if rules.is_empty() { vec![""] } else { rules }
}

struct Tracked<'a> {
    suppression: &'a Suppression,
    is_used: bool,
}

/// Applies suppressions, and remembers which of them hid something.
#[derive(Default)]
pub struct Suppressor<'a> {
    /// By page, then by rule: those of the whole page, then those of blocks in order.
    pages: BTreeMap<&'a str, BTreeMap<&'a str, Vec<Tracked<'a>>>>,
}

impl<'a> Suppressor<'a> {
    pub fn add_page(&mut self, page: &'a str, suppressions: &'a [Suppression]) {
        let rules = self.pages.entry(page).or_default();
        for suppression in suppressions {
            let tracked = Tracked {
                suppression,
                is_used: false,
            };
            rules.entry(&suppression.rule).or_default().push(tracked);
        }
        for group in rules.values_mut() {
            group.sort_by_key(|tracked| tracked.suppression.reach.start);
        }
    }

    pub fn suppression_of(&mut self, finding: &Finding) -> Option<&'a Suppression> {
        let group = self
            .pages
            .get_mut(finding.file.as_str())?
            .get_mut(finding.rule)?;
        let at = finding.fault.start();
        let before = group.partition_point(|tracked| tracked.suppression.reach.start <= at);
        // The nearest one above the finding, or else one for the whole page.
        for candidate in [before.saturating_sub(1), 0] {
            if group[candidate].suppression.reach.contains(&at) {
                group[candidate].is_used = true;
                return Some(group[candidate].suppression);
            }
        }
        None
    }

    /// Each suppression that hid nothing, with its page.
    pub fn unused(self) -> Vec<(&'a str, &'a Suppression)> {
        let mut unused = Vec::new();
        for (page, rules) in self.pages {
            let idle = rules
                .into_values()
                .flatten()
                .filter(|tracked| !tracked.is_used);
            unused.extend(idle.map(|tracked| (page, tracked.suppression)));
        }
        unused
    }
}
