//! `<!-- kbcheck-ignore RULE -->` for the next block, and `<!-- kbcheck-ignore-page RULE -->`.

use rustc_hash::FxHashMap;

use crate::finding::Finding;
use crate::page::Page;
use crate::text::Span;

pub struct Suppression {
    pub path: String,
    pub rule: String,
    pub comment: Span,
    reach: Span,
}

pub fn read(path: &str, page: &Page) -> Vec<Suppression> {
    let mut found = Vec::new();
    for (comment, text) in page
        .comments
        .iter()
        .filter(|(_, text)| text.starts_with(['k', 'K']))
    {
        let text = text.to_ascii_lowercase();
        let Some(rest) = text.strip_prefix("kbcheck-ignore") else {
            continue;
        };
        let (rest, reach) = rest.strip_prefix("-page").map_or_else(
            || (rest, page.block_after(comment)),
            |rest| (rest, 0..usize::MAX),
        );
        // What follows a colon or a dash is the author's reason.
        let names = rest
            .trim_start_matches(':')
            .split([':', '：'])
            .next()
            .unwrap_or_default()
            .split([' ', ',', '\t', '\r', '\n']);
        let mut rules: Vec<&str> = names
            .filter(|name| !name.is_empty())
            .take_while(|name| !name.starts_with(['-', '—']))
            .collect();
        rules.extend(rules.is_empty().then_some(""));
        found.extend(rules.into_iter().map(|rule| Suppression {
            path: path.to_owned(),
            rule: rule.to_owned(),
            comment: comment.clone(),
            reach: reach.clone(),
        }));
    }
    found
}

/// Removes the findings that are suppressed, and returns the suppressions that hid none.
pub fn apply<'a>(
    suppressions: &'a [Suppression],
    findings: &mut Vec<Finding>,
) -> Vec<&'a Suppression> {
    // For each page and rule: the suppressions of the whole page, then those of blocks in order. Each knows if it was used.
    let mut groups = FxHashMap::<(&str, &str), Vec<(&Suppression, bool)>>::default();
    suppressions.iter().for_each(|one| {
        groups
            .entry((&one.path, &one.rule))
            .or_default()
            .push((one, false))
    });
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_unstable_by_key(|(key, _)| *key);
    groups
        .iter_mut()
        .for_each(|(_, group)| group.sort_by_key(|(one, _)| one.reach.start));
    findings.retain(|finding| {
        let Ok(position) =
            groups.binary_search_by_key(&(finding.path.as_str(), finding.rule), |(key, _)| *key)
        else {
            return true;
        };
        let (group, at) = (&mut groups[position].1, finding.fault.span.start);
        let nearest = group
            .partition_point(|(one, _)| one.reach.start <= at)
            .saturating_sub(1);
        let hider = [nearest, 0]
            .into_iter()
            .find(|&candidate| group[candidate].0.reach.contains(&at));
        hider.inspect(|&hider| group[hider].1 = true).is_none()
    });
    groups
        .into_iter()
        .flat_map(|(_, group)| group)
        .filter(|(_, is_used)| !is_used)
        .map(|(one, _)| one)
        .collect()
}
