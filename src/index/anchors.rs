//! Whether a page, with all that it includes, has an anchor.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Index, Verdict};
use crate::page::LinkKind;
use crate::site::decoded;

/// Past this many pages, an include graph is not followed further.
const MOST_RELATIVES: usize = 200;

/// The pages reached from `start`, itself first, and whether that is all of them.
pub(super) fn reach<T: Copy + Into<Option<usize>>>(
    edges: &FxHashMap<usize, Vec<T>>,
    start: usize,
) -> (Vec<usize>, bool) {
    let (mut pages, mut seen) = (vec![start], FxHashSet::default());
    let (mut next, mut is_complete) = (0, true);
    while let Some(&page) = pages.get(next) {
        for &edge in edges.get(&page).into_iter().flatten() {
            match edge.into() {
                _ if pages.len() > MOST_RELATIVES => return (pages, false),
                Some(other) if other != start && seen.insert(other) => pages.push(other),
                Some(_) => {}
                None => is_complete = false,
            }
        }
        next += 1;
    }
    (pages, is_complete)
}

/// `L10`, `L2-L4` or `L2C1-L3C5`.
fn is_line_range(fragment: &str) -> bool {
    fragment.starts_with('L')
        && fragment.ends_with(|c: char| c.is_ascii_digit())
        && fragment
            .chars()
            .all(|c| c.is_ascii_digit() || "LC-".contains(c))
}

impl Index<'_> {
    pub(super) fn find_anchor(&self, page: usize, written: &str, kind: LinkKind) -> Verdict {
        let written = written
            .split_once(":~:")
            .map_or(written, |(anchor, _)| anchor);
        if written.is_empty()
            || self.pages[page].anchors.contains(written)
            || written.eq_ignore_ascii_case("top")
        {
            return Verdict::Found;
        }
        let fragment = if kind == LinkKind::Wiki {
            written.into()
        } else {
            decoded(written)
        };
        let (parts, is_complete) = reach(&self.includes, page);
        let parts = || parts.iter().map(|&part| &self.pages[part]);
        let site = self.site_of(&self.pages[page]);
        let has = |anchor: &str| parts().any(|part| part.has_anchor(anchor, site));
        let is_note = kind == LinkKind::Wiki || site.dialect(&self.pages[page].path).vault;
        // A link to a note may name a heading by the headings above it.
        if has(&fragment) || is_note && fragment.split('#').filter(|step| !step.is_empty()).all(has)
        {
            return Verdict::Found;
        }
        if kind == LinkKind::Wiki && site.ids_of_title(&fragment).iter().any(|id| has(id)) {
            return Verdict::Found;
        }
        let unsuffixed = fragment
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .strip_suffix(['-', '_']);
        let reason = if let Some(doubt) = parts()
            .flat_map(|part| &part.doubts)
            .find(|doubt| doubt.covers(&fragment))
        {
            &doubt.reason
        } else if !is_complete {
            "that page includes a file that could not be read"
        } else if parts().len() > 1 && unsuffixed.is_some_and(has) {
            "repeated headings are numbered across included files"
        } else if fragment.starts_with(['!', '/']) {
            "a script reads that fragment"
        } else if is_line_range(&fragment) {
            "it names lines, which only a source view shows"
        } else if let Some((anchor, _)) = fragment
            .split_once(['?', '&'])
            .filter(|(anchor, _)| has(anchor) && fragment.contains('='))
        {
            return Verdict::Unknown(format!(
                "only a script would find `#{anchor}` before those parameters"
            ));
        } else {
            return Verdict::NoAnchor {
                page,
                fragment: fragment.into_owned(),
            };
        };
        Verdict::Unknown(reason.to_owned())
    }
}
