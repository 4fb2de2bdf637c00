//! The marks that a KB writes in its own way, which the formatter must leave.

use std::collections::BTreeMap;

use crate::engine::survey::{Habits, MARKS, Usage};

/// The switches to turn off, by config table.
pub type KeptMarks = BTreeMap<&'static str, Vec<&'static str>>;

pub fn learn(pages: &[Habits]) -> KeptMarks {
    let mut kept = KeptMarks::new();
    let mut keep = |table, key| kept.entry(table).or_default().push(key);
    let (japanese, chinese): (Vec<_>, Vec<_>) = pages.iter().partition(|page| page.is_japanese);
    for (position, (key, ..)) in MARKS.into_iter().enumerate() {
        if is_style(chinese.iter().map(|page| page.marks[position])) {
            keep("punctuation.chinese", key);
        }
        if is_style(japanese.iter().map(|page| page.marks[position])) {
            keep("punctuation.japanese", key);
        }
    }
    if is_style(pages.iter().map(|page| page.quotes)) {
        keep("punctuation", "latin-quotes");
    }
    if is_style(pages.iter().map(|page| page.ellipses)) {
        keep("punctuation", "latin-ellipsis");
    }
    kept
}

/// Whether the form that the formatter would change is the usual one.
fn is_style(usages: impl Iterator<Item = Usage>) -> bool {
    let mut total = Usage::default();
    for usage in usages {
        total.other += usage.other;
        total.normal += usage.normal;
    }
    total.other >= 5 && total.other >= total.normal
}
