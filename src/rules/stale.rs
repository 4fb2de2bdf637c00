use jiff::civil::Date;

use super::PageInput;
use super::facts::{UPDATED, updated};
use crate::finding::{Fault, Rule, Severity};
use crate::text::date::month_named;
use crate::text::{Span, quoted};

pub const RULE: Rule = Rule {
    name: "stale",
    severity: Severity::Medium,
    summary: "A page or a dated claim is older than its collection allows",
    explanation: "Set `max-age-days` on a collection to turn it on. It reads `updated`, and stamps such as \"as of 2026-06\", \
        \"as of June 2026\", 截至 2026 年 6 月 and 2026年6月時点. A month counts from its last day. The calendar alone never blocks.",
    example: &[
        (
            "kbcheck.toml",
            "[[collection]]\npages = \"**\"\nmax-age-days = 180\n",
        ),
        ("a.md", "The limit is ten, as of 2020-06.\n"),
    ],
};

const BEFORE_DATE: [&str; 5] = ["as of ", "As of ", "AS OF ", "截至", "截止"];
const AFTER_DATE: [&str; 2] = ["時点", "現在"];

/// The last day that a text such as `2026-06`, `2026年6月1日` or `June 2026` can mean, and its length.
fn leading_date(text: &str) -> Option<(Date, usize)> {
    let start = text.trim_start_matches([' ', '*', '_']);
    let words = start
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    let words: Vec<&str> = words.take(3).collect();
    let end_of = |word: &str| word.as_ptr().addr() - text.as_ptr().addr() + word.len();
    let is_year = |word: &&str| word.len() == 4 && word.parse::<i16>().is_ok();
    let year = words
        .iter()
        .position(is_year)
        .filter(|_| start.starts_with(|c: char| c.is_ascii_alphanumeric()))?;
    let (month, last) = match year {
        0 => (
            words
                .get(1)
                .filter(|month| end_of(month) - end_of(words[0]) <= 7)?
                .parse()
                .ok()?,
            1,
        ),
        _ => (
            words[..year].iter().find_map(|word| month_named(word))?,
            year,
        ),
    };
    let whole_month = Date::new(words[year].parse().ok()?, month, 1)
        .ok()?
        .last_of_month();
    let has_day = words.len() == 3
        && (year == 2
            || year == 0
                && end_of(words[2]) - end_of(words[1]) <= 5
                && !text[..end_of(words[2])].contains(','));
    let day = crate::text::date::read(start).filter(|_| has_day);
    Some(day.map_or((whole_month, end_of(words[last])), |day| {
        (day, end_of(words[2]))
    }))
}

fn stamps(input: &PageInput) -> Vec<(Date, Span)> {
    const LONGEST_DATE: usize = 32;
    let source = input.page.source;
    let window = |start: usize| &source[start..source.floor_char_boundary(start + LONGEST_DATE)];
    let mut found = Vec::new();
    for (offset, prose) in input.page.all_prose() {
        for (at, cue) in BEFORE_DATE.iter().flat_map(|cue| prose.match_indices(cue)) {
            let start = offset + at + cue.len();
            found.extend(
                leading_date(window(start)).map(|(day, length)| (day, offset + at..start + length)),
            );
        }
        for (at, cue) in AFTER_DATE.iter().flat_map(|cue| prose.match_indices(cue)) {
            let start = prose[..at]
                .trim_end_matches(|c: char| c.is_ascii_digit() || " -/年月日".contains(c))
                .len();
            found.extend(
                leading_date(&prose[start..at])
                    .map(|(day, _)| (day, offset + start..offset + at + cue.len())),
            );
        }
    }
    found
}

pub fn check(input: &PageInput) -> Vec<Fault> {
    let Some(limit) = input
        .collections
        .iter()
        .rev()
        .find_map(|collection| collection.max_age_days)
    else {
        return Vec::new();
    };
    let fault = |day: Date, span: Span, subject: &str, help: &str| {
        let age = input.today.duration_since(day).as_hours() / 24;
        (age > i64::from(limit)).then(|| {
            Fault::new(
                span,
                subject,
                format!(
                    "{} is {age} days old, and the limit is {limit}",
                    quoted(subject)
                ),
                help,
            )
            .certain_if(false)
        })
    };
    let page = updated(input.page).and_then(|(day, span)| {
        fault(day, span, UPDATED, "review the page, then set today's date")
    });
    let claims = stamps(input).into_iter().filter_map(|(day, span)| {
        fault(
            day,
            span.clone(),
            &input.page.source[span],
            "verify the claim, then renew its date",
        )
    });
    page.into_iter().chain(claims).collect()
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
            "**2026/6**",
        ] {
            assert_eq!(
                leading_date(text).map(|(day, _)| day),
                Some(date(2026, 6, 30)),
                "{text}"
            );
        }
        for text in [
            "2026-06-05 it",
            "June 5, 2026",
            "5 June 2026",
            "2026年6月5日",
        ] {
            assert_eq!(
                leading_date(text).map(|(day, _)| day),
                Some(date(2026, 6, 5)),
                "{text}"
            );
        }
        for text in ["version 2026.6", "now", "2026, about 5"] {
            assert_eq!(leading_date(text), None, "{text}");
        }
    }
}
