//! `date-future`: an `updated` that lies after today.

use super::facts::{UPDATED, updated};
use super::{PageInput, facts};
use crate::finding::{Fault, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "date-future",
    severity: Severity::Medium,
    summary: "`updated` is a day that has not come yet",
    explanation: "Usually the year was mistyped or guessed. Tomorrow passes, because of time zones. The calendar alone never blocks.",
    example: &[("a.md", "---\nupdated: 2999-01-01\n---\n")],
    repaired: &[("a.md", "---\nupdated: 2026-01-01\n---\n")],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    let Some((day, span)) = updated(input) else {
        return Vec::new();
    };
    if day <= input.today.tomorrow().unwrap_or(input.today) {
        return Vec::new();
    }
    let fault = Fault::new(
        span,
        UPDATED,
        format!(
            "`{}` is {day}, in the future",
            facts::date_field(input.collections)
        ),
        format!("today is {}", input.today),
    );
    vec![fault.certain_if(false)]
}
