//! Dates as people write them.

use jiff::civil::Date;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// The number of an English month name or its abbreviation.
pub fn month_named(word: &str) -> Option<i8> {
    let word = word.to_ascii_lowercase();
    let position = MONTHS
        .iter()
        .position(|month| word.len() >= 3 && month.starts_with(&word))?;
    i8::try_from(position + 1).ok()
}

/// Reads any spelling that can mean only one day: `2026/6/1`, `2026年6月1日`, `1 June 2026`, `25/12/2026`.
/// A time after the date is ignored.
pub fn read(text: &str) -> Option<Date> {
    let mut words = text
        .split(|c: char| !c.is_ascii_alphanumeric() || c == 'T')
        .filter(|word| !word.is_empty());
    let first = words.next()?;
    if first.len() == 8 && first.bytes().all(|byte| byte.is_ascii_digit()) {
        return first.parse().ok();
    }
    let second = words.next()?;
    let third = words.next()?;
    let opens_with_year = first.len() == 4
        && first.starts_with(|c: char| c.is_ascii_digit())
        && !first.ends_with(char::is_alphabetic);
    if opens_with_year {
        let month = month_named(second).or_else(|| number(second))?;
        return date_of(first, month, number(third)?);
    }
    if let Some(month) = month_named(first) {
        return date_of(third, month, number(second)?);
    }
    if let Some(month) = month_named(second) {
        return date_of(third, month, number(first)?);
    }
    let one = number(first)?;
    let other = number(second)?;
    let either_may_be_the_month = one != other && one.max(other) <= 12;
    if either_may_be_the_month {
        return None;
    }
    date_of(third, one.min(other), one.max(other))
}

/// `21` or `21st`.
fn number(word: &str) -> Option<i8> {
    word.trim_end_matches(|c: char| c.is_ascii_lowercase())
        .parse()
        .ok()
}

fn date_of(year: &str, month: i8, day: i8) -> Option<Date> {
    if year.len() != 4 {
        return None;
    }
    Date::new(year.parse().ok()?, month, day).ok()
}

/// Whether the text is an ISO date, or such a date with a time.
pub fn is_iso(text: &str) -> bool {
    let is_date = |date: &str| date.as_bytes()[4] == b'-' && date.parse::<Date>().is_ok();
    text.get(..10).is_some_and(is_date) && jiff::fmt::temporal::Pieces::parse(text).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unambiguous_spellings_are_read() {
        for text in [
            "2026/6/21",
            "2026.06.21",
            "2026年6月21日",
            "June 21st, 2026",
            "21st Jun 2026",
            "21/6/2026",
            "20260621",
            "2026-06-21T10:00:00Z",
        ] {
            assert_eq!(read(text), Some(jiff::civil::date(2026, 6, 21)), "{text}");
        }
    }

    #[test]
    fn ambiguous_and_impossible_dates_are_not() {
        for text in ["1/6/2026", "2026-02-30", "26-06-21", "soon"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
