//! Whether a page, with all that it includes, has an anchor.

use super::record::{PageId, PageRecord};
use super::resolver::{Resolver, Verdict};
use crate::page::LinkKind;
use crate::site::{Cause, CauseKind, Files, Site, decoded};

/// A page and what is spliced into it.
struct WholePage<'a> {
    parts: Vec<&'a PageRecord>,
    is_complete: bool,
    site: &'a Site,
    files: &'a dyn Files,
}

impl WholePage<'_> {
    fn has(&self, anchor: &str) -> bool {
        self.parts
            .iter()
            .any(|part| part.outline().find(anchor, self.site).is_some())
    }

    /// Why a fragment that names no anchor of ours may work all the same.
    fn doubt(&self, fragment: &str) -> Option<Cause> {
        let covering = self.parts.iter().find_map(|part| {
            let mut doubts = part.doubts().iter();
            doubts.find(|doubt| {
                doubt.is_about_spelling() && part.outline().has_id_like(fragment)
                    || self.site.doubts(&part.path, doubt, fragment, self.files)
            })
        });
        let unnumbered = fragment
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .strip_suffix(['-', '_']);
        let is_like_one = || {
            self.parts
                .iter()
                .any(|part| part.outline().has_id_like(fragment))
        };
        let reason: &str = if let Some(doubt) = covering {
            if self.is_complete && !is_like_one() {
                let kind = if self.site.is_own_doubt(doubt) {
                    CauseKind::Model
                } else {
                    CauseKind::Content
                };
                return Some(Cause::new(kind, doubt.reason.clone()));
            }
            &doubt.reason
        } else if !self.is_complete {
            "that page includes a file that could not be read"
        } else if self.parts.len() > 1 && unnumbered.is_some_and(|anchor| self.has(anchor)) {
            "repeated headings are numbered across included files"
        } else if fragment.starts_with(['!', '/']) || is_data(fragment) {
            "a script reads that fragment"
        } else if is_line_range(fragment) {
            "it names lines, which only a source view shows"
        } else if let Some((anchor, _)) = fragment.split_once(['?', '&'])
            && fragment.contains('=')
            && self.has(anchor)
        {
            &format!("only a script would find `#{anchor}` before those parameters")
        } else {
            return None;
        };
        Some(Cause::supplied(reason))
    }
}

/// Longer than any heading.
fn is_data(fragment: &str) -> bool {
    fragment.len() > 200 && fragment.is_ascii()
}

/// `L10`, `L2-L4` or `L2C1-L3C5`.
fn is_line_range(fragment: &str) -> bool {
    fragment.starts_with('L')
        && fragment.ends_with(|c: char| c.is_ascii_digit())
        && fragment
            .chars()
            .all(|c| c.is_ascii_digit() || "LC-".contains(c))
}

impl Resolver<'_> {
    pub fn find_anchor(&self, page: PageId, written: &str, kind: LinkKind) -> Verdict {
        // What follows `:~:` is text for the browser to search for.
        let written = written
            .split_once(":~:")
            .map_or(written, |(anchor, _)| anchor);
        let record = &self.index[page];
        if written.is_empty()
            || record.outline().has_id(written)
            || written.eq_ignore_ascii_case("top")
        {
            return Verdict::Found;
        }

        let is_wikilink = matches!(kind, LinkKind::Wiki | LinkKind::PageField);
        let fragment = if is_wikilink {
            written.into()
        } else {
            decoded(written)
        };
        let relatives = self.index.includes.with_parts(page);
        let whole = WholePage {
            parts: relatives
                .pages
                .iter()
                .map(|&part| &self.index[part])
                .collect(),
            is_complete: relatives.is_complete,
            site: self.site_of(page),
            files: self.files,
        };
        if whole.has(&fragment) {
            return Verdict::Found;
        }
        // A link to a note may name a heading by the headings above it.
        let is_note = is_wikilink || whole.site.reads_wikilinks(&record.path);
        if is_note
            && fragment
                .split('#')
                .all(|step| step.is_empty() || whole.has(step))
        {
            return Verdict::Found;
        }
        if is_wikilink
            && whole
                .site
                .ids_of_title(&fragment)
                .iter()
                .any(|id| whole.has(id))
        {
            return Verdict::Found;
        }
        match whole.doubt(&fragment) {
            Some(reason) => Verdict::Unknown(reason),
            None => Verdict::NoAnchor {
                page,
                fragment: fragment.into_owned(),
            },
        }
    }
}
