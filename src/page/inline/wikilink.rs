//! `[[note#heading|alias]]`.

use super::Scan;
use crate::page::{Link, LinkKind};
use crate::text::span_of;

const LONGEST: usize = 1000;

impl Scan<'_, '_> {
    /// Records the wikilink at `start`, and returns where its brackets end.
    pub(super) fn wikilink(&mut self, start: usize) -> Option<usize> {
        let source = self.page.source;
        let closer = self.closer_in_block("]]", start)?;
        if closer - start >= LONGEST {
            return None;
        }
        let inside = &source[start + 2..closer];
        let before_alias = inside.split('|').next().unwrap_or(inside);
        // In a table, the bar is escaped.
        let target = before_alias.trim_end_matches('\\');
        if inside.contains('\n') || target.contains('[') {
            return None;
        }
        let end = closer + 2;
        if self.page.dialect.vault || could_name_a_note(inside, target) {
            self.page.links.push(Link {
                kind: LinkKind::Wiki,
                span: start..end,
                destination: span_of(source, target.trim()),
                target: target.trim().into(),
                doubtful: false,
            });
        }
        Some(end)
    }
}

/// Outside a vault, double brackets are also shell tests, nested lists and `[[toc]]`.
fn could_name_a_note(inside: &str, target: &str) -> bool {
    !inside.starts_with(' ')
        && !inside.contains(['"', '`'])
        && !target.trim_matches('_').eq_ignore_ascii_case("toc")
        && target.contains(char::is_alphabetic)
}
