//! Which pages a page took text from in a change, by the lines that left one and came into the other.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::index::{Index, PageId};
use crate::rules::Change;

/// For each page that gained moved lines, the earlier names of the pages that lost them.
pub(super) fn sources<'a>(
    change: &Change<'a>,
    index: &Index,
) -> FxHashMap<PageId, BTreeSet<&'a str>> {
    let successor_of = |(page, _)| Some((change.earlier(page)?.file, page));
    let successors: FxHashMap<usize, PageId> = index.members().filter_map(successor_of).collect();
    // `None` for a line that several pages lost, which shows nothing.
    let mut lost: FxHashMap<u32, Option<&str>> = FxHashMap::default();
    for old in &change.before.pages {
        let now = successors.get(&old.file).map(|page| &index[*page].body);
        if now.is_some_and(|now| now.hash == old.body.hash) {
            continue;
        }
        let mut lines: FxHashSet<u32> = old.body.lines.iter().copied().collect();
        for kept in now.iter().flat_map(|now| now.lines.iter()) {
            lines.remove(kept);
        }
        for line in lines {
            let name = change.before.name_of(old);
            lost.entry(line)
                .and_modify(|only| *only = None)
                .or_insert(Some(name));
        }
    }

    let mut sources = FxHashMap::default();
    for (page, now) in index.members() {
        let old = change.earlier(page).map(|old| &old.body);
        if old.is_none_or(|old| old.hash != now.body.hash) {
            let had: FxHashSet<&u32> = old.iter().flat_map(|old| old.lines.iter()).collect();
            let gained = now.body.lines.iter().filter(|line| !had.contains(line));
            sources.insert(page, gained.filter_map(|line| *lost.get(line)?).collect());
        }
    }
    sources
}
