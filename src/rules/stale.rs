//! `stale`: pages and claims past their collection's age, and rewritten pages that kept their date.

use jiff::civil::Date;

use super::facts::{date_field, updated};
use super::{Change, KbFaults, KbInput, PageInput};
use crate::finding::{Fault, Rule, Severity};
use crate::page::Page;
use crate::text::date::{self, month_named};
use crate::text::{Span, quoted, span_of};

pub const RULE: Rule = Rule {
    name: "stale",
    severity: Severity::Medium,
    summary: "A page or a dated claim is older than its collection allows",
    explanation: "Set `max-age-days` on a collection to turn it on. It reads `updated`, and stamps such as \"as of 2026-06\", \
        \"as of June 2026\", 截至 2026 年 6 月 and 2026年6月時点. A month counts from its last day. The calendar alone never blocks. In the hooks and with `--since`, it also warns when the change rewrote a page and left its `updated`.",
    example: &[
        (
            "kbcheck.toml",
            "[[collection]]\npages = \"**\"\nmax-age-days = 180\n",
        ),
        ("a.md", "The limit is ten, as of 2020-06.\n"),
    ],
    repaired: &[("a.md", "The limit is ten.\n")],
};

const BEFORE_DATE: [&str; 5] = ["as of ", "As of ", "AS OF ", "截至", "截止"];
const AFTER_DATE: [&str; 2] = ["時点", "現在"];
const SEPARATORS: [&str; 5] = ["-", "/", ".", "–", "／"];

/// A date in the text.
struct Stamp {
    /// The last day that it can mean.
    day: Date,
    span: Span,
}

pub fn check(input: &PageInput) -> Vec<Fault> {
    let mut collections = input.collections.iter().rev();
    let Some(limit) = collections.find_map(|collection| collection.max_age_days) else {
        return Vec::new();
    };
    let mut faults = Vec::new();
    let mut report_if_old = |stamp: Stamp, subject: &str, help: &str| {
        let age = input.today.duration_since(stamp.day).as_hours() / 24;
        if age > i64::from(limit) {
            let message = format!(
                "{} is {age} days old, and the limit is {limit}",
                quoted(subject)
            );
            faults.push(Fault::new(stamp.span, subject, message, help).certain_if(false));
        }
    };
    if let Some((day, span)) = updated(input) {
        report_if_old(
            Stamp { day, span },
            date_field(input.collections),
            "review the page, then set today's date",
        );
    }
    for stamp in stamps(input.page) {
        let written = &input.page.source[stamp.span.clone()];
        report_if_old(stamp, written, "verify the claim, then renew its date");
    }
    faults
}

/// Pages that the change rewrote, and whose `updated` it left.
pub fn check_change<'a>(kb: &KbInput<'a>, change: &Change<'a>) -> KbFaults<'a> {
    // Where the author lives, it may still be yesterday.
    let recent = kb.today.yesterday().unwrap_or(kb.today);
    let mut faults = Vec::new();
    for page in change.edited_pages(kb) {
        if let Some(updated) = &page.now.facts.updated
            && page.is_rewritten()
            && page.keeps_its_date()
            && updated.day < recent
        {
            let field = date_field(&kb.collections_of(page.now.path));
            let message = format!(
                "this change rewrote the page, but `{field}` is still {}",
                updated.day
            );
            let fault = Fault::new(
                updated.span.clone(),
                "rewritten",
                message,
                format!("set it to {}", kb.today),
            );
            faults.push((page.now.path, fault.certain_if(false)));
        }
    }
    faults
}

/// Each date that a cue marks as the time of a claim, with the cue in its span.
fn stamps(page: &Page) -> Vec<Stamp> {
    const LONGEST_DATE: usize = 32;
    let source = page.source;
    let mut found = Vec::new();
    for (offset, prose) in page.all_prose() {
        for (at, cue) in BEFORE_DATE.iter().flat_map(|cue| prose.match_indices(cue)) {
            let start = offset + at + cue.len();
            let after_cue = &source[start..source.floor_char_boundary(start + LONGEST_DATE)];
            if let Some(Stamp { day, span }) = leading_date(after_cue) {
                found.push(Stamp {
                    day,
                    span: offset + at..start + span.end,
                });
            }
        }
        for (at, cue) in AFTER_DATE.iter().flat_map(|cue| prose.match_indices(cue)) {
            let is_in_date = |c: char| c.is_ascii_digit() || " -/年月日".contains(c);
            let start = prose[..at].trim_end_matches(is_in_date).len();
            if let Some(Stamp { day, .. }) = leading_date(&prose[start..at]) {
                found.push(Stamp {
                    day,
                    span: offset + start..offset + at + cue.len(),
                });
            }
        }
    }
    found
}

/// The date that opens a text such as `2026-06`, `2026年6月1日` or `June 2026`.
fn leading_date(text: &str) -> Option<Stamp> {
    let start = text.trim_start_matches([' ', '*', '_']);
    if !start.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        return None;
    }
    let words: Vec<&str> = start
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(3)
        .collect();
    let end_of = |index: usize| Some(span_of(text, words.get(index)?)?.end);
    // What stands between a word and the one before it.
    let gap_before =
        |index: usize| Some(&text[end_of(index - 1)?..end_of(index)? - words[index].len()]);
    let year = words
        .iter()
        .position(|word| word.len() == 4 && word.parse::<i16>().is_ok())?;
    let month = if year > 0 {
        words[..year].iter().find_map(|word| month_named(word))?
    } else if gap_before(1).is_some_and(|gap| SEPARATORS.contains(&gap) || gap.trim() == "年") {
        words[1].parse().ok()?
    } else {
        return None;
    };
    let whole_month = Date::new(words[year].parse().ok()?, month, 1)
        .ok()?
        .last_of_month();
    if let Some(end) = end_of(2) {
        let gap = gap_before(2)?;
        let ends_with_day = SEPARATORS.contains(&gap)
            || gap.trim() == "月" && text[end..].trim_start().starts_with(['日', '號', '号']);
        if (year == 2 || year == 0 && ends_with_day)
            && let Some(day) = date::read(start)
        {
            return Some(Stamp { day, span: 0..end });
        }
    }
    Some(Stamp {
        day: whole_month,
        span: 0..end_of(year.max(1))?,
    })
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_stamp_means_the_last_day_that_it_can() {
        for text in [
            "2026-06, 10 of them",
            " 2026 年 6 月，共有 3 個",
            "June 2026.",
            "2026-06 [1]",
            "2026-06 (3 of them)",
            "2026年6月[1]",
            "**2026/6**",
        ] {
            assert_eq!(
                leading_date(text).map(|stamp| stamp.day),
                Some(date(2026, 6, 30)),
                "{text}"
            );
        }
        for text in [
            "2026-06-05 it",
            "June 5, 2026",
            "5 June 2026",
            "2026 年 6 月 5 日",
            "2026年6月5日",
        ] {
            assert_eq!(
                leading_date(text).map(|stamp| stamp.day),
                Some(date(2026, 6, 5)),
                "{text}"
            );
        }
        for text in ["version 2026.6", "now", "2026, about 5", "2026 [1]"] {
            assert!(leading_date(text).is_none(), "{text}");
        }
    }
}
