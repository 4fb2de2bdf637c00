//! Tells the findings that a change made from those that it inherited.

use rustc_hash::FxHashMap;

use crate::analysis::Analysis;
use crate::analysis::findings::Sorted;
use crate::error::Result;
use crate::finding::{Finding, FindingKey, Tally};
use crate::index::LinkState;
use crate::rules::{CHECKS, Change, UPDATED, anchor_broken, frontmatter_schema};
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

    fn map(self, new_key: impl Fn(FindingKey) -> FindingKey + Copy) -> Self {
        Self {
            blocking: self.blocking.map(new_key),
            warnings: self.warnings.map(new_key),
        }
    }
}

/// A broken link that is gone from one page and new in another has moved with its text. The path
/// before a dead anchor works, and so is respelt on the way.
fn on_any_page(key: FindingKey) -> FindingKey {
    if key.rule == anchor_broken::RULE.name {
        return key.without_folders().on_page("");
    }
    key.on_page("")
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
        // Whoever moves pages respells the links from and to them, the broken ones too.
        let respelt = |key: FindingKey| {
            if change.renames.is_empty() {
                key
            } else {
                key.without_folders()
            }
        };
        let mut left = left.map(respelt);
        mark(&mut |finding| left.take(&respelt(key_before(finding)), finding));
        let mut left = left.map(on_any_page);
        mark(&mut |finding| {
            self.never_worked(change, finding)
                && left.take(&on_any_page(respelt(key_before(finding))), finding)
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

    /// Whether a finding is about a link that did not work in its page before, if it was there.
    fn never_worked(&self, change: &Change, finding: &Finding) -> bool {
        self.view().failed_link(finding).is_some_and(|failed| {
            let earlier = change.earlier(failed.page);
            earlier.is_none_or(|it| {
                it.states_of(&failed.link)
                    .all(|state| matches!(state, LinkState::Failed))
            })
        })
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
