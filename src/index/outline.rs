//! A page's headings and anchors, and which anchors belong to which heading.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::page::Page;
use crate::site::{Description, Site, skeleton};
use crate::text::strings::Strings;
use crate::text::{Span, nfc};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    sections: Box<[PackedSection]>,
    /// For each section.
    titles: Strings,
    /// Those of each section in turn, and then those of other elements.
    ids: Strings,
    /// Positions in `ids`, in the order of the ids.
    sorted: Box<[u32]>,
    /// Made when a fragment first misses: each id in the form that the site compares, with its position.
    #[serde(skip)]
    keys: OnceLock<Box<[(String, u32)]>>,
    #[serde(skip)]
    skeletons: OnceLock<Box<Strings>>,
}

/// The page size limit keeps offsets within `u32`.
#[derive(Debug, Serialize, Deserialize)]
struct PackedSection {
    level: u8,
    span: Range<u32>,
    title_span: Range<u32>,
    ids: Range<u32>,
}

/// A heading, and all up to the next of its level or above.
pub struct Section<'a> {
    pub level: u8,
    /// From the heading's text, which leaves out its `#` marks, to that of the next.
    pub span: Span,
    /// The bytes that a rewording replaces.
    pub title_span: Span,
    /// As a reader sees it.
    pub title: &'a str,
}

/// What a fragment names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    /// By the number of its section.
    Heading(usize),
    Element,
}

fn packed(span: &Span) -> Range<u32> {
    span.start as u32..span.end as u32
}

fn unpacked(span: &Range<u32>) -> Span {
    span.start as usize..span.end as usize
}

impl Outline {
    pub fn new(page: &Page, description: &Description) -> Self {
        let mut anchors: Vec<_> = description.heading_anchors.iter().collect();
        anchors.sort_by_key(|anchor| anchor.heading);
        let mut anchors = anchors.into_iter().peekable();
        // Some generators give ids to terms too.
        let mut of_others: Vec<&str> = Vec::new();
        let mut ids: Vec<&str> = Vec::with_capacity(page.headings.len());
        let mut sections: Vec<PackedSection> = Vec::with_capacity(page.headings.len());
        let mut open: Vec<usize> = Vec::new();
        let explicit: FxHashSet<&str> = description.anchors.iter().map(String::as_str).collect();
        for heading in &page.headings {
            let first = ids.len();
            ids.extend(heading.id.as_deref().filter(|id| explicit.contains(id)));
            while let Some(anchor) = anchors.next_if(|it| it.heading <= heading.span.start) {
                if anchor.heading < heading.span.start {
                    of_others.push(&anchor.id);
                } else if !ids[first..].contains(&anchor.id.as_str()) {
                    ids.push(&anchor.id);
                }
            }
            while let Some(ended) = open.pop_if(|above| sections[*above].level >= heading.level) {
                sections[ended].span.end = heading.span.start as u32;
            }
            open.push(sections.len());
            sections.push(PackedSection {
                level: heading.level,
                span: packed(&(heading.span.start..page.source.len())),
                title_span: packed(&heading.title),
                ids: packed(&(first..ids.len())),
            });
        }
        ids.append(&mut of_others);
        ids.extend(anchors.map(|anchor| anchor.id.as_str()));
        ids.extend(description.anchors.iter().map(String::as_str));
        let mut sorted: Vec<u32> = (0..ids.len() as u32).collect();
        sorted.sort_by_key(|&position| ids[position as usize]);
        let titles: Vec<String> = page.headings.iter().map(|it| it.text()).collect();
        Self {
            sections: sections.into(),
            titles: Strings::new(titles.iter().map(String::as_str)),
            ids: Strings::new(ids.iter().copied()),
            sorted: sorted.into(),
            ..Self::default()
        }
    }

    /// The outline of any version of a page.
    pub fn of(path: &str, page: &Page, site: &Site) -> Self {
        Self::new(page, &site.describe(path, page))
    }

    pub fn section(&self, number: usize) -> Section<'_> {
        let section = &self.sections[number];
        Section {
            level: section.level,
            span: unpacked(&section.span),
            title_span: unpacked(&section.title_span),
            title: self.titles.get(number),
        }
    }

    /// The section of the last heading that starts at or before an offset.
    pub fn section_at(&self, at: usize) -> Option<usize> {
        self.sections
            .partition_point(|section| section.span.start as usize <= at)
            .checked_sub(1)
    }

    pub fn sections(&self) -> impl ExactSizeIterator<Item = Section<'_>> + Clone {
        (0..self.sections.len()).map(|number| self.section(number))
    }

    /// The ids of a section's heading, the likeliest first.
    pub fn ids_of(&self, section: usize) -> impl Iterator<Item = &str> {
        unpacked(&self.sections[section].ids).map(|position| self.ids.get(position))
    }

    /// Every id once, sorted.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.ids_at(0..self.sorted.len())
    }

    /// The ids that sort within `reach` places of this text.
    pub(super) fn ids_around(&self, text: &str, reach: usize) -> impl Iterator<Item = &str> {
        let place = self.place_of(text);
        self.ids_at(place.saturating_sub(reach)..self.sorted.len().min(place + reach))
    }

    fn ids_at(&self, places: Range<usize>) -> impl Iterator<Item = &str> {
        let id = |position: &u32| self.ids.get(*position as usize);
        let runs = self.sorted[places].chunk_by(move |one, other| id(one) == id(other));
        runs.map(move |run| id(&run[0]))
    }

    fn place_of(&self, id: &str) -> usize {
        self.sorted
            .partition_point(|&position| self.ids.get(position as usize) < id)
    }

    fn owner_of(&self, position: u32) -> Anchor {
        match self
            .sections
            .partition_point(|section| section.ids.end <= position)
        {
            number if number < self.sections.len() => Anchor::Heading(number),
            _ => Anchor::Element,
        }
    }

    /// All that has exactly this id: the headings in order, and then the elements.
    pub fn owners(&self, id: &str) -> impl Iterator<Item = Anchor> {
        let from_first = self.sorted[self.place_of(id)..].iter();
        let same = from_first.take_while(move |&&position| self.ids.get(position as usize) == id);
        same.map(|&position| self.owner_of(position))
    }

    /// What a decoded fragment names, as the site compares it.
    pub fn find(&self, fragment: &str, site: &Site) -> Option<Anchor> {
        if let Some(anchor) = self.owners(fragment).next() {
            return Some(anchor);
        }
        let key_of = |id: &str| site.anchor_key(&nfc(id)).into_owned();
        let keys = self.keys.get_or_init(|| {
            let mut keys: Vec<_> = self.ids.iter().map(key_of).zip(0..).collect();
            keys.sort_unstable();
            keys.into()
        });
        let wanted = key_of(fragment);
        let (key, position) = keys.get(keys.partition_point(|(key, _)| *key < wanted))?;
        (*key == wanted).then(|| self.owner_of(*position))
    }

    /// The section whose heading a decoded fragment names.
    pub fn find_section(&self, fragment: &str, site: &Site) -> Option<usize> {
        match self.find(fragment, site)? {
            Anchor::Heading(section) => Some(section),
            Anchor::Element => None,
        }
    }

    /// The section that a user means by an anchor or else a title.
    pub fn section_named(&self, name: &str, site: &Site) -> Option<usize> {
        let has_title = |title: &str| title.to_lowercase() == name.to_lowercase();
        self.find_section(name, site)
            .or_else(|| self.titles.iter().position(has_title))
    }

    /// Whether an id has the letters and digits of this fragment.
    pub(super) fn has_id_like(&self, fragment: &str) -> bool {
        let skeletons = self
            .skeletons
            .get_or_init(|| Box::new(Strings::sorted(self.ids.iter().map(skeleton).collect())));
        skeletons.contains(&skeleton(fragment))
    }

    /// What a fragment that names the section `old` here must become to name the section `new` of a
    /// later version. `None` if no id leads to that section alone.
    pub fn follow(
        &self,
        fragment: &str,
        old: usize,
        later: &Self,
        new: usize,
        site: &Site,
    ) -> Option<String> {
        let leads_there = |id: &str| later.find(id, site) == Some(Anchor::Heading(new));
        if leads_there(fragment) {
            return Some(fragment.to_owned());
        }
        // Where releases of a generator differ, the link shows which one the site uses.
        let key = |id: &str| site.anchor_key(&nfc(id)).into_owned();
        let reading = self.ids_of(old).position(|id| key(id) == key(fragment));
        let same_reading = reading.and_then(|reading| later.ids_of(new).nth(reading));
        let id = same_reading.or(later.ids_of(new).next())?;
        leads_there(id).then(|| id.to_owned())
    }
}
