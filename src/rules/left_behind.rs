//! The warnings of `stale` and `translation-outdated` that need to know what a change touched.

use jiff::civil::Date;

use super::facts::UPDATED;
use super::input::KbInput;
use super::translations::{self, Translation};
use super::{stale, translation_outdated};
use crate::finding::{Fault, Rule};

/// What a change did to a page that was there before it.
pub struct PageChange {
    /// Its body differs at all.
    pub is_edited: bool,
    /// Its body differs by more than a slip or a link.
    pub is_rewritten: bool,
    pub keeps_its_date: bool,
}

pub struct LeftBehind<'a> {
    pub rule: &'static Rule,
    pub file: &'a str,
    pub fault: Fault,
}

pub fn left_behind<'a>(
    kb: &KbInput<'a>,
    today: Date,
    change_of: &dyn Fn(&str) -> Option<PageChange>,
) -> Vec<LeftBehind<'a>> {
    let mut found = Vec::new();
    // Where the author lives, it may still be yesterday.
    let recent = today.yesterday().unwrap_or(today);
    let mut has_rewritten_page = false;
    for page in kb.members() {
        let Some(change) = change_of(page.path).filter(|change| change.is_rewritten) else {
            continue;
        };
        has_rewritten_page = true;
        if let Some(updated) = &page.facts.updated
            && change.keeps_its_date
            && updated.day < recent
        {
            let message = format!(
                "this change rewrote the page, but `{UPDATED}` is still {}",
                updated.day
            );
            let fault = Fault::new(
                updated.span.clone(),
                "rewritten",
                message,
                format!("set it to {today}"),
            );
            found.push(LeftBehind {
                rule: &stale::RULE,
                file: page.path,
                fault: fault.certain_if(false),
            });
        }
    }
    if !has_rewritten_page {
        return found;
    }

    for pair in translations::pairs(kb) {
        if let Translation::Written(page) = pair.translation
            && change_of(pair.source.path).is_some_and(|change| change.is_rewritten)
            && change_of(page.path).is_some_and(|change| !change.is_edited && change.keeps_its_date)
        {
            let message = format!(
                "this change rewrote {}, but not this translation of it",
                kb.local(pair.source.path)
            );
            let fault = Fault::in_file(
                "source rewritten",
                message,
                "translate what changed, if that is part of the task",
            );
            found.push(LeftBehind {
                rule: &translation_outdated::RULE,
                file: page.path,
                fault: fault.certain_if(false),
            });
        }
    }
    found
}
