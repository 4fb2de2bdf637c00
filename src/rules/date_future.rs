use super::PageInput;
use super::facts::{UPDATED, updated};
use crate::finding::{Fault, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "date-future",
    severity: Severity::Medium,
    summary: "`updated` is a day that has not come yet",
    explanation: "Usually the year was mistyped or guessed. Tomorrow passes, because of time zones. The calendar alone never blocks.",
    example: &[("a.md", "---\nupdated: 2999-01-01\n---\n")],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    let future = updated(input.page)
        .filter(|(day, _)| input.today.tomorrow().is_ok_and(|tomorrow| *day > tomorrow));
    let fault = |(day, span)| {
        Fault::new(
            span,
            UPDATED,
            format!("`{UPDATED}` is {day}, in the future"),
            format!("today is {}", input.today),
        )
        .certain_if(false)
    };
    future.map(fault).into_iter().collect()
}
