//! A page's headings and anchors, and which anchors belong to which heading.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::page::Page;
use crate::site::{Description, Site, skeleton};
use crate::text::strings::Strings;
use crate::text::table::{Table, partition_point};
use crate::text::{Span, loose, nfc};

/// A page's sections and anchors.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    /// For each section: its level, its span, its title's span, and where its ids end in `ids`.
    sections: Table<6>,
    /// For each section.
    titles: Strings,
    /// Those of each section in turn, and then those of other elements.
    ids: Strings,
    /// Positions in `ids`, in the order of the ids.
    sorted: Table<1>,
    #[serde(skip)]
    other_spellings: OnceLock<Box<OtherSpellings>>,
}

/// Each is made when a fragment first misses.
#[derive(Debug, Default)]
struct OtherSpellings {
    /// Each id in the form that the site compares, with its position.
    keys: OnceLock<Box<[(String, usize)]>>,
    skeletons: OnceLock<Strings>,
    /// In the order of `sorted`.
    loose: OnceLock<Strings>,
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

impl Outline {
    pub fn new(page: &Page, description: &Description) -> Self {
        let mut anchors: Vec<_> = description.heading_anchors.iter().collect();
        anchors.sort_by_key(|anchor| anchor.heading);
        let mut anchors = anchors.into_iter().peekable();
        // Some generators give ids to terms too.
        let mut of_others: Vec<&str> = Vec::new();
        let mut ids: Vec<&str> = Vec::with_capacity(page.headings.len());
        let mut sections: Vec<[usize; 6]> = Vec::with_capacity(page.headings.len());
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
            while let Some(ended) = open.pop_if(|it| page.headings[*it].level >= heading.level) {
                let [_, _, end, ..] = &mut sections[ended];
                *end = heading.span.start;
            }
            open.push(sections.len());
            sections.push([
                heading.level.into(),
                heading.span.start,
                page.source.len(),
                heading.title.start,
                heading.title.end,
                ids.len(),
            ]);
        }
        ids.append(&mut of_others);
        ids.extend(anchors.map(|anchor| anchor.id.as_str()));
        ids.extend(description.anchors.iter().map(String::as_str));
        let mut sorted: Vec<[usize; 1]> = (0..ids.len()).map(|position| [position]).collect();
        sorted.sort_by_key(|&[position]| ids[position]);
        let titles: Vec<String> = page.headings.iter().map(|it| it.text()).collect();
        Self {
            sections: Table::new(&sections),
            titles: Strings::new(titles.iter().map(String::as_str)),
            ids: Strings::new(ids.iter().copied()),
            sorted: Table::new(&sorted),
            ..Self::default()
        }
    }

    /// The outline of any version of a page.
    pub fn of(path: &str, page: &Page, site: &Site) -> Self {
        Self::new(page, &site.describe(path, page))
    }

    pub fn section(&self, number: usize) -> Section<'_> {
        let [level, start, end, title_start, title_end, _] = self.sections.row(number);
        Section {
            level: level as u8,
            span: start..end,
            title_span: title_start..title_end,
            title: self.titles.get(number),
        }
    }

    /// The section of the last heading that starts at or before an offset.
    pub fn section_at(&self, at: usize) -> Option<usize> {
        partition_point(self.sections.len(), |it| self.section(it).span.start <= at).checked_sub(1)
    }

    pub fn sections(&self) -> impl ExactSizeIterator<Item = Section<'_>> + Clone {
        (0..self.sections.len()).map(|number| self.section(number))
    }

    /// The ids of a section's heading, the likeliest first.
    pub fn ids_of(&self, section: usize) -> impl Iterator<Item = &str> {
        let first = section.checked_sub(1).map_or(0, |it| self.end_of_ids(it));
        (first..self.end_of_ids(section)).map(|position| self.ids.get(position))
    }

    fn end_of_ids(&self, section: usize) -> usize {
        let [.., end] = self.sections.row(section);
        end
    }

    /// Every id once, sorted.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        let places = self.distinct(0..self.sorted.len());
        places.map(|place| self.id_at(place))
    }

    /// The ids that sort within `reach` places of this text.
    pub(super) fn ids_around(&self, text: &str, reach: usize) -> impl Iterator<Item = &str> {
        self.around(text, reach).map(|place| self.id_at(place))
    }

    /// What `text::loose` makes of each of those.
    pub(super) fn loose_ids_around(&self, text: &str, reach: usize) -> impl Iterator<Item = &str> {
        let all = self.other_spellings().loose.get_or_init(|| {
            let places = 0..self.sorted.len();
            let all: Vec<String> = places.map(|place| loose(self.id_at(place))).collect();
            Strings::new(all.iter().map(String::as_str))
        });
        self.around(text, reach).map(|place| all.get(place))
    }

    fn around(&self, text: &str, reach: usize) -> impl Iterator<Item = usize> + use<'_> {
        let place = self.place_of(text);
        self.distinct(place.saturating_sub(reach)..self.sorted.len().min(place + reach))
    }

    /// These places in `sorted`, less those that repeat an id.
    fn distinct(&self, places: Range<usize>) -> impl Iterator<Item = usize> {
        let first = places.start;
        places.filter(move |&place| place == first || self.id_at(place - 1) != self.id_at(place))
    }

    fn id_at(&self, place: usize) -> &str {
        let [position] = self.sorted.row(place);
        self.ids.get(position)
    }

    fn place_of(&self, id: &str) -> usize {
        partition_point(self.sorted.len(), |place| self.id_at(place) < id)
    }

    fn owner_of(&self, position: usize) -> Anchor {
        match partition_point(self.sections.len(), |it| self.end_of_ids(it) <= position) {
            number if number < self.sections.len() => Anchor::Heading(number),
            _ => Anchor::Element,
        }
    }

    /// All that has exactly this id: the headings in order, and then the elements.
    pub fn owners(&self, id: &str) -> impl Iterator<Item = Anchor> {
        let from_first = self.place_of(id)..self.sorted.len();
        let same = from_first.take_while(move |&place| self.id_at(place) == id);
        same.map(|place| self.owner_of(self.sorted.row(place)[0]))
    }

    /// As `owners` would say. Comparing lengths first is quicker than a search among a few ids.
    pub(super) fn has_id(&self, id: &str) -> bool {
        const FEW: usize = 32;
        if self.ids.len() <= FEW {
            return self.ids.has_unsorted(id);
        }
        self.owners(id).next().is_some()
    }

    fn other_spellings(&self) -> &OtherSpellings {
        self.other_spellings.get_or_init(Box::default)
    }

    /// What a decoded fragment names, as the site compares it.
    pub fn find(&self, fragment: &str, site: &Site) -> Option<Anchor> {
        if let Some(anchor) = self.owners(fragment).next() {
            return Some(anchor);
        }
        let key_of = |id: &str| site.anchor_key(&nfc(id)).into_owned();
        let keys = self.other_spellings().keys.get_or_init(|| {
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
            .other_spellings()
            .skeletons
            .get_or_init(|| Strings::sorted(self.ids.iter().map(skeleton).collect()));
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
