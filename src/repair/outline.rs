//! A page's headings, and which anchors belong to which.
//!
//! A site gives the ids of a list of headings, not of each, since repeats are numbered. A heading's own
//! ids are those that it adds to the ids of the headings before it.

use rustc_hash::FxHashSet;

use crate::analysis::Analysis;
use crate::error::{Error, Result};
use crate::page::Page;
use crate::page::heading::Heading;
use crate::site::{Site, decoded};
use crate::text::{Span, nfc};

pub struct Outline<'a> {
    pub site: &'a Site,
    pub headings: Vec<Heading>,
    length: usize,
}

impl<'a> Outline<'a> {
    /// `source` is any version of the page's text.
    pub fn read(analysis: &'a Analysis, file: &str, source: &str) -> Result<Self> {
        let site = analysis.workspace().sites.of(file);
        let page = Page::parse(source, site.dialect(file));
        let page = page.map_err(|cause| Error::at(analysis.root().local(file), cause))?;
        Ok(Self {
            site,
            headings: page.headings,
            length: source.len(),
        })
    }

    fn ids_of_first(&self, count: usize) -> Vec<String> {
        let headings = &self.headings[..count];
        let mut ids: Vec<String> = headings.iter().filter_map(|it| it.id.clone()).collect();
        ids.extend(self.site.heading_ids(headings));
        ids
    }

    /// The likeliest first.
    pub fn ids(&self, heading: usize) -> Vec<String> {
        let mut seen: FxHashSet<String> = self.ids_of_first(heading).into_iter().collect();
        let mut ids = self.ids_of_first(heading + 1);
        ids.retain(|id| seen.insert(id.clone()));
        ids
    }

    pub fn is_same(&self, one: &str, other: &str) -> bool {
        one == other || self.site.anchor_key(&nfc(one)) == self.site.anchor_key(&nfc(other))
    }

    /// The heading that a decoded anchor names.
    pub fn find(&self, anchor: &str) -> Option<usize> {
        let counts: Vec<usize> = (1..=self.headings.len()).collect();
        let lacks = |count: &usize| {
            !self
                .ids_of_first(*count)
                .iter()
                .any(|id| self.is_same(id, anchor))
        };
        Some(counts.partition_point(lacks)).filter(|heading| *heading < counts.len())
    }

    /// Like `find`, and failing that, the first heading with this text.
    pub fn find_by_anchor_or_title(&self, text: &str) -> Option<usize> {
        let by_title = || {
            self.headings
                .iter()
                .position(|it| it.text().to_lowercase() == text.to_lowercase())
        };
        self.find(text).or_else(by_title)
    }

    /// Tells whether a fragment, as written, leads where `anchor` does.
    pub fn matcher(&self, anchor: &str) -> impl Fn(&str) -> bool {
        let mut names = vec![anchor.to_owned()];
        if let Some(heading) = self.find_by_anchor_or_title(anchor) {
            names = self.ids(heading);
        }
        move |written| {
            let last = decoded(written.rsplit('#').next().unwrap_or_default());
            names.iter().any(|name| self.is_same(name, &last))
        }
    }

    /// From a heading to the next of its level or above.
    pub fn section(&self, anchor: &str) -> Option<Span> {
        let (first, rest) = self.headings[self.find_by_anchor_or_title(anchor)?..].split_first()?;
        let next = rest.iter().find(|heading| heading.level <= first.level);
        Some(first.span.start..next.map_or(self.length, |heading| heading.span.start))
    }

    /// What `anchor`, which names the heading `old` here, becomes for the heading `new` of a later
    /// version. `None` if that heading has no anchor.
    pub fn follow(&self, anchor: &str, old: usize, later: &Outline, new: usize) -> Option<String> {
        let ids = later.ids(new);
        if ids.iter().any(|id| later.is_same(id, anchor)) {
            return Some(anchor.to_owned());
        }
        // Where releases of a generator differ, the link shows which one the site uses.
        let reading = self.ids(old).iter().position(|id| self.is_same(id, anchor));
        reading
            .and_then(|reading| ids.get(reading))
            .or(ids.first())
            .cloned()
    }
}
