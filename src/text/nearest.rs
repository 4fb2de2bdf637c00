//! Suggestions for a mistyped name.

/// Longer names are not compared: the distance is quadratic, and nobody mistypes one by hand.
const LONGEST: usize = 200;

/// The candidate that `wanted` most likely misspells.
pub fn nearest<'a>(wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    within_distance(wanted, candidates, wanted.chars().count().div_ceil(3))
}

/// The closest candidate that is at most `limit` edits away, letter case aside.
pub fn within_distance<'a>(
    wanted: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    limit: usize,
) -> Option<&'a str> {
    let wanted = wanted.to_lowercase();
    let letters: Vec<char> = wanted.chars().collect();
    let length = letters.len();
    if length > LONGEST {
        return None;
    }
    let mut best = None;
    let mut limit = limit;
    for candidate in candidates {
        if candidate.chars().count().abs_diff(length) > limit {
            continue;
        }
        let lower = candidate.to_lowercase();
        // Each letter that `wanted` lacks takes an edit. That rules most names out at less cost.
        if lower.chars().filter(|c| !letters.contains(c)).count() > limit {
            continue;
        }
        let distance = strsim::osa_distance(&wanted, &lower);
        if distance <= limit && distance < length.max(1) {
            best = Some(candidate);
            let Some(closer) = distance.checked_sub(1) else {
                break;
            };
            limit = closer;
        }
    }
    best
}

/// The items of a sorted list around `position`, so that a suggestion costs the same in any KB.
pub fn neighbours<T>(sorted: &[T], position: usize) -> &[T] {
    const REACH: usize = 12;
    &sorted[position.saturating_sub(REACH)..sorted.len().min(position + REACH)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_close_name_is_suggested() {
        assert_eq!(nearest("Updated", ["title", "updated"]), Some("updated"));
        assert_eq!(nearest("exlcude", ["exclude", "site"]), Some("exclude"));
        assert_eq!(nearest("a", ["b", "rules"]), None);
    }
}
