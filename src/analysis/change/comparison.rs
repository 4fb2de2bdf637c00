//! Sets an analysis against an earlier state of its KB, to tell new findings from inherited ones.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::before::{Before, PageBefore};
use crate::analysis::kb::Analysis;
use crate::compare::{Sketched, renames};
use crate::error::Result;
use crate::finding::{Finding, FindingKey, Tally};
use crate::index::PageId;
use crate::text::{path, secret};

pub(super) struct Change<'a> {
    pub now: &'a Analysis,
    pub before: &'a Before,
    /// Each page of the KB that was there before, under this name or another.
    pub earlier: FxHashMap<PageId, &'a PageBefore>,
    /// New names, by old ones.
    pub renames: BTreeMap<String, String>,
}

impl Analysis {
    /// Like `findings`, with those that were there before marked as inherited, and with what only a
    /// comparison shows. The analysis must be one that `compares`.
    pub fn findings_since(&self, before: &Before) -> Result<Vec<Finding>> {
        let change = Change::between(before, self);
        let mut findings = self.raw_findings()?;
        change.judge_lost_targets(&mut findings);
        findings.extend(change.neglected_pages());
        let mut findings = self.apply_policy(findings);
        change.mark_inherited(&mut findings);
        Ok(findings)
    }
}

impl<'a> Change<'a> {
    fn between(before: &'a Before, now: &'a Analysis) -> Self {
        let mut gone: FxHashMap<&str, &PageBefore> = before
            .pages
            .iter()
            .map(|page| (before.files[page.file].as_str(), page))
            .collect();
        let mut earlier = FxHashMap::default();
        let mut added = Vec::new();
        for (id, page) in now.index.members() {
            if let Some(same) = gone.remove(secret::mask(&page.path).as_ref()) {
                earlier.insert(id, same);
            } else if let Some(content) = now.content_of(id) {
                added.push(Sketched {
                    name: &page.path,
                    sketch: &content.body,
                });
            }
        }

        let sketched: Vec<Sketched> = gone
            .iter()
            .map(|(name, page)| Sketched {
                name,
                sketch: &page.content.body,
            })
            .collect();
        let renames = renames(&sketched, &added);
        for (old, new) in &renames {
            if let Some(id) = now.index.page_at(new) {
                earlier.insert(id, gone[old.as_str()]);
            }
        }
        Self {
            now,
            before,
            earlier,
            renames,
        }
    }

    fn mark_inherited(&self, findings: &mut [Finding]) {
        let root = self.now.root();
        let old_names: FxHashMap<String, String> = self
            .renames
            .iter()
            .map(|(old, new)| (root.local(new), root.local(old)))
            .collect();
        let key_before = |finding: &Finding| match old_names.get(&finding.path) {
            Some(old) => finding.key().on_page(old),
            None => finding.key(),
        };
        let mut left = Inheritance {
            blocking: self.before.blocking.clone(),
            warnings: self.before.warnings.clone(),
        };
        // Blocking findings come first, so that no warning uses up their share.
        let (mut blocking, mut warnings): (Vec<&mut Finding>, Vec<&mut Finding>) = findings
            .iter_mut()
            .partition(|finding| finding.severity.blocks());
        for finding in blocking.iter_mut().chain(&mut warnings) {
            finding.is_inherited = left.take(&key_before(finding).hashed(), finding);
        }
        if self.renames.is_empty() {
            return;
        }
        // Whoever moves pages respells the links from and to them, the broken ones too.
        let mut left = left.without_folders();
        for finding in blocking
            .into_iter()
            .chain(warnings)
            .filter(|finding| !finding.is_inherited)
        {
            finding.is_inherited =
                left.take(&key_before(finding).hashed().without_folders(), finding);
        }
    }

    /// A file's name as messages give it.
    pub fn local(&self, file: &str) -> String {
        path::relative(&self.now.root().folder, file)
    }
}

/// The earlier findings that no finding of today has been matched with.
struct Inheritance {
    blocking: Tally,
    warnings: Tally,
}

impl Inheritance {
    fn take(&mut self, key: &FindingKey, finding: &Finding) -> bool {
        !finding.severity.blocks() && self.warnings.take(key) || self.blocking.take(key)
    }

    fn without_folders(self) -> Self {
        Self {
            blocking: self.blocking.map(FindingKey::without_folders),
            warnings: self.warnings.map(FindingKey::without_folders),
        }
    }
}
