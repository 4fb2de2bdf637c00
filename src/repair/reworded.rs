//! Fixes for the links to a heading that was reworded by hand.

use std::collections::BTreeSet;

use similar::{Algorithm, DiffTag};

use super::heading::as_in_wikilink;
use super::history::History;
use super::links::source_of;
use super::outline::Outline;
use crate::analysis::Analysis;
use crate::finding::{Advice, Finding, Fix};
use crate::index::{PageId, StoredLink};
use crate::page::LinkKind;
use crate::site::decoded;
use crate::text::quoted;

/// One version of a page.
struct Version<'a> {
    source: String,
    outline: Outline<'a>,
}

impl<'a> Version<'a> {
    fn read(analysis: &'a Analysis, file: &str, source: String) -> Option<Self> {
        let outline = Outline::read(analysis, file, &source).ok()?;
        Some(Self { source, outline })
    }

    /// The lines between a heading and the next, less those that any section might have.
    fn lines_under(&self, heading: usize) -> BTreeSet<&str> {
        let headings = &self.outline.headings;
        let next = headings.get(heading + 1);
        let end = next.map_or(self.source.len(), |next| next.span.start);
        let body = self.source.get(headings[heading].span.end..end);
        let lines = body.unwrap_or_default().lines().map(str::trim);
        lines
            .filter(|line| {
                line.contains(char::is_alphabetic) && !line.starts_with(['`', '<', ':', '{'])
            })
            .collect()
    }

    /// The heading of `later` that stands in this one's place, over the same text.
    fn successor(&self, heading: usize, later: &Version) -> Option<usize> {
        let titles = |version: &Version| -> Vec<String> {
            version
                .outline
                .headings
                .iter()
                .map(|it| it.text())
                .collect()
        };
        let steps = similar::capture_diff_slices(Algorithm::Myers, &titles(self), &titles(later));
        let step = steps
            .iter()
            .find(|step| step.old_range().contains(&heading))?;
        let in_place = step.new_range().start + heading - step.old_range().start;
        if step.tag() == DiffTag::Equal {
            return Some(in_place);
        }
        let own = self.lines_under(heading);
        let keeps_text = |new: &usize| {
            let lines = later.lines_under(*new);
            if own.is_empty() {
                return lines.is_empty()
                    && *new == in_place
                    && step.new_range().len() == step.old_range().len();
            }
            own.intersection(&lines).count() * 2 >= own.len()
        };
        let mut candidates = step.new_range().filter(keeps_text);
        candidates.next().filter(|_| candidates.next().is_none())
    }
}

/// A page, and its earlier versions from the latest back.
pub struct Versions<'a> {
    now: Version<'a>,
    earlier: Vec<Version<'a>>,
}

impl<'a> Versions<'a> {
    pub fn read(analysis: &'a Analysis, history: &History, page: PageId) -> Option<Self> {
        let file = &analysis.view().index[page].path;
        let version = |source| Version::read(analysis, file, source);
        Some(Self {
            now: version(source_of(analysis, file).ok()?)?,
            earlier: history
                .texts(file)
                .into_iter()
                .filter_map(version)
                .collect(),
        })
    }

    fn anchor_now(&self, anchor: &str) -> Option<String> {
        let mut earlier = self.earlier.iter();
        let (old, heading) = earlier.find_map(|old| Some((old, old.outline.find(anchor)?)))?;
        let new = old.successor(heading, &self.now)?;
        old.outline.follow(anchor, heading, &self.now.outline, new)
    }

    pub fn add_fix(&self, finding: &mut Finding, link: &StoredLink) {
        let Some(mut anchor) = self.anchor_now(&decoded(link.destination().fragment)) else {
            return;
        };
        if link.kind == LinkKind::Wiki {
            anchor = as_in_wikilink(&anchor);
        }
        finding.take_advice(Advice {
            help: format!(
                "git shows that the heading is now {}",
                quoted(&format!("#{anchor}"))
            ),
            fix: link
                .fragment_edit(&anchor)
                .map(|edit| Fix::certain(vec![edit])),
        });
    }
}
