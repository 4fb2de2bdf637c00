//! Tells the findings that a change made from those that it inherited.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::moved_text;

use crate::analysis::Analysis;
use crate::analysis::findings::Sorted;
use crate::error::Result;
use crate::finding::{Finding, FindingKey, Tally};
use crate::index::{FailedLink, LinkState};
use crate::rules::{CHECKS, Change, UPDATED, frontmatter_schema};
use crate::text::KbPath;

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

/// Whether a link did not work in its page before, if it was there.
fn never_worked(change: &Change, failed: &FailedLink) -> bool {
    let earlier = change.earlier(failed.page);
    earlier.is_none_or(|it| {
        it.states_of(&failed.link)
            .all(|state| matches!(state, LinkState::Failed))
    })
}

impl Analysis {
    /// The findings with the inherited ones marked, and how many of those block and did not show before.
    pub(super) fn compared(&self, change: &Change) -> Result<(Sorted, usize)> {
        let mut sorted = self.findings_given(Some(change))?;
        let suppressed = sorted.suppressed.iter_mut().map(|(finding, _)| finding);
        let mut new: Vec<&mut Finding> = sorted.shown.iter_mut().chain(suppressed).collect();
        // Blocking findings come first, so that no warning uses up their share.
        new.sort_by_key(|finding| !finding.severity.blocks());

        let old_names = self.old_names(change);
        let key_before = |finding: &Finding| match old_names.get(&finding.path) {
            Some(old) => finding.key().on_page(old.as_str()).hashed(),
            None => finding.key().hashed(),
        };
        let mut mark = |is_inherited: &mut dyn FnMut(&Finding) -> bool| {
            new.retain_mut(|finding| {
                finding.is_inherited = is_inherited(finding);
                !finding.is_inherited
            });
        };
        let before = change.before;
        let mut left = Inheritance {
            blocking: before.blocking.clone(),
            warnings: before.warnings.clone(),
        };
        mark(&mut |finding| left.take(&key_before(finding), finding));
        // Whoever moves pages or text respells the links from and to them, the broken ones too.
        let mut left = left.without_folders();
        if !change.renames.is_empty() {
            mark(&mut |finding| left.take(&key_before(finding).without_folders(), finding));
        }
        let sources = LazyCell::new(|| moved_text::sources(change, &self.index));
        mark(&mut |finding| {
            let Some(failed) = self
                .view()
                .failed_link(finding)
                .filter(|it| never_worked(change, it))
            else {
                return false;
            };
            sources
                .get(&failed.page)
                .into_iter()
                .flatten()
                .any(|source| {
                    let key = finding.key().on_page(self.root().local(source).as_str());
                    left.take(&key.hashed().without_folders(), finding)
                })
        });
        let mut uncovered = 0;
        mark(&mut |finding| {
            let is_old = !before.blocking.knows(&key_before(finding))
                && self.was_there_unseen(change, finding);
            uncovered += usize::from(is_old && finding.severity.blocks());
            is_old
        });
        Ok((sorted, uncovered))
    }

    /// The earlier name of each renamed page.
    pub(super) fn old_names(&self, change: &Change) -> FxHashMap<KbPath, KbPath> {
        let local = |file: &String| self.root().local(file);
        change
            .renames
            .iter()
            .map(|(old, new)| (local(new), local(old)))
            .collect()
    }

    /// Whether a fault is older than its finding: the text is as it was, and we now know more of it.
    fn was_there_unseen(&self, change: &Change, finding: &Finding) -> bool {
        let file = finding.file.as_str();
        if change.before.unreadable_settings.contains(file) {
            return true;
        }
        let Some(page) = self.index.page_at(file) else {
            return false;
        };
        let (Some(before), now) = (change.earlier(page), &self.index[page]) else {
            return false;
        };
        if !before.is_readable {
            return now.is_readable;
        }
        if let Some(number) = finding.fault.reference() {
            let link = now
                .links()
                .nth(number)
                .filter(|link| Some(&link.span) == finding.fault.span.as_ref());
            let had_failed = link.is_some_and(|link| {
                before.states_of(&link).any(|state| match state {
                    LinkState::Failed => true,
                    LinkState::Likely(target) => self
                        .index
                        .listed_name(&change.before.files[target as usize])
                        .is_some(),
                    LinkState::Reached(_) | LinkState::Found => false,
                })
            });
            // A warning that is new for an unverified link says something that the change caused.
            return had_failed
                && finding.severity.blocks()
                && change.before.name_of(before) == file;
        }
        let is_habit = finding.rule == frontmatter_schema::RULE.name
            && finding.fault.subject == UPDATED
            && self.root().config.schemas().next().is_none();
        let is_unchanged = before.body.hash == now.body.hash
            && before.frontmatter_hash == now.frontmatter_hash
            && change.before.name_of(before) == file;
        let needs_only_the_page = CHECKS
            .iter()
            .any(|check| check.rule.name == finding.rule && check.page.is_some());
        is_habit && !change.before.required_updated && before.updated.is_none()
            || is_unchanged && needs_only_the_page
    }
}
