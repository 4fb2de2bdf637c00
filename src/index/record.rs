//! What is kept of a page once it has been parsed. It borrows nothing, and can be stored.

use std::borrow::Cow;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::declared::Declared;
use super::{Outline, Reference};
use crate::compare::Sketch;
use crate::page::{Link, LinkKind, Page};
use crate::site::{Destination, Doubt, Files, Include, SiteId, Sites};
use crate::text::Span;
use crate::text::lazy::Lazy;
use crate::text::strings::Strings;
use crate::text::table::{Table, partition_point};

/// A record's position in one `Index`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PageId(u32);

impl PageId {
    pub fn at(position: usize) -> Self {
        Self(position as u32)
    }

    pub fn position(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    /// A page of the KB.
    Member,
    /// Not checked, but the site builds it, so links may lead to it.
    Target,
    /// A hidden file or another site's page, read as the site that includes it would read it.
    Included,
}

/// What is kept of a page once its source is dropped.
#[derive(Serialize, Deserialize)]
pub struct PageRecord {
    pub path: String,
    pub site: SiteId,
    pub role: Role,
    pub is_partial: bool,
    pub(super) is_for_a_site: bool,
    pub needs_no_link: bool,
    /// Set if the site does not build the page: what to do about a link to it.
    pub unpublished: Option<Cow<'static, str>>,
    /// The URLs at which the page is served, then those that redirect to it.
    pub(super) all_urls: Strings,
    served_urls: usize,
    /// What `Declared::names` gives.
    pub(super) names: Strings,
    pub includes: Box<[Include]>,
    /// Of all below the frontmatter.
    pub body: Sketch,
    pub frontmatter_hash: u64,
    /// False for a stand-in, which is made from the start of a page that could not be parsed.
    pub is_readable: bool,
    details: Lazy<Details>,
}

/// What only following links needs.
#[derive(Default, Serialize, Deserialize)]
struct Details {
    outline: Outline,
    doubts: Box<[Doubt]>,
    links: PackedLinks,
}

/// Links are most of an analysis's memory. Each field has an item for each link.
#[derive(Default, Serialize, Deserialize)]
struct PackedLinks {
    kinds: Box<[KindOfLink]>,
    /// Its span, and then its destination's, which is empty if it has none.
    spans: Table<4>,
    targets: Strings,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct RecordHashes {
    /// Its URLs, names and includes. While no page's changes, the site is laid out as it was.
    pub place: u64,
    pub anchors: u64,
    pub links: u64,
}

#[derive(Clone, Copy, Hash, Serialize, Deserialize)]
struct KindOfLink {
    kind: LinkKind,
    doubtful: bool,
}

impl PackedLinks {
    fn of(links: &[Link]) -> Self {
        let kind = |link: &Link| KindOfLink {
            kind: link.kind,
            doubtful: link.doubtful,
        };
        let spans = |link: &Link| {
            let spelled = link.destination.clone().unwrap_or_default();
            [link.span.start, link.span.end, spelled.start, spelled.end]
        };
        Self {
            kinds: links.iter().map(kind).collect(),
            spans: Table::new(&Vec::from_iter(links.iter().map(spans))),
            targets: Strings::new(links.iter().map(|link| link.target.as_ref())),
        }
    }
}

/// A link inside the site, as its page's record has it.
#[derive(Clone)]
pub struct StoredLink<'a> {
    /// What a finding points at.
    pub span: Span,
    /// The bytes that spell `target`, if they can be rewritten.
    pub destination_span: Option<Span>,
    pub kind: LinkKind,
    /// It may never be shown.
    pub doubtful: bool,
    pub target: &'a str,
}

impl<'a> StoredLink<'a> {
    pub fn destination(&self) -> Destination<'a> {
        if !matches!(self.kind, LinkKind::Wiki | LinkKind::PageField)
            && let Some(destination) = Destination::parse(self.target)
        {
            return destination;
        }
        let (path, fragment) = self.target.split_once('#').unwrap_or((self.target, ""));
        Destination { path, fragment }
    }
}

fn is_internal(link: &Link) -> bool {
    link.kind == LinkKind::Wiki
        || link.kind == LinkKind::PageField && !link.target.contains("://")
        || Destination::parse(&link.target).is_some()
}

impl PageRecord {
    pub fn new(
        path: &str,
        page: &Page,
        sites: &Sites,
        site: SiteId,
        role: Role,
        declared: Declared,
    ) -> Self {
        let description = sites[site].describe(path, page);
        let mut links = match role {
            Role::Member => sites[site].links(path, page),
            Role::Target | Role::Included => Vec::new(),
        };
        if role == Role::Member {
            declared.add_links(page, &mut links);
        }
        links.retain(is_internal);
        let outline = Outline::new(page, &description);
        let all_urls = description.urls.iter().chain(&description.other_urls);
        let (frontmatter, body) = page.source.split_at(page.frontmatter.end);
        Self {
            path: path.to_owned(),
            site,
            role,
            names: Strings::sorted(declared.names(page)),
            body: Sketch::of(body.as_bytes()),
            frontmatter_hash: Sketch::of(frontmatter.as_bytes()).hash,
            is_readable: true,
            is_partial: description.is_partial,
            is_for_a_site: description.is_for_a_site,
            needs_no_link: description.needs_no_link || description.unpublished.is_some(),
            unpublished: description.unpublished,
            all_urls: Strings::new(all_urls.map(String::as_str)),
            served_urls: description.urls.len(),
            includes: description.includes.into(),
            details: Lazy::from(Details {
                outline,
                doubts: description.doubts.into(),
                links: PackedLinks::of(&links),
            }),
        }
    }

    /// For a page that could not be read whole. `head` is as much of its start as could be, which may
    /// hold its URL.
    pub fn unread(path: &str, head: &str, sites: &Sites, site: SiteId, role: Role) -> Self {
        let page = Page::parse(head, sites[site].dialect(path)).unwrap_or_default();
        let declared = Declared {
            links: &Default::default(),
            collections: &[],
        };
        let mut record = Self::new(path, &page, sites, site, Role::Target, declared);
        record.details.doubts = Box::from([Doubt::total("that page could not be read")]);
        Self {
            role,
            is_readable: false,
            needs_no_link: true,
            ..record
        }
    }

    pub fn outline(&self) -> &Outline {
        &self.details.outline
    }

    /// Why the page may have anchors that its outline lacks.
    pub(super) fn doubts(&self) -> &[Doubt] {
        &self.details.doubts
    }

    pub fn link(&self, number: usize) -> StoredLink<'_> {
        let links = &self.details.links;
        let KindOfLink { kind, doubtful } = links.kinds[number];
        let [start, end, spelled_start, spelled_end] = links.spans.row(number);
        StoredLink {
            span: start..end,
            destination_span: Some(spelled_start..spelled_end).filter(|span| !span.is_empty()),
            kind,
            doubtful,
            target: links.targets.get(number),
        }
    }

    pub fn reference(&self, number: usize) -> Reference {
        Reference::of_link(&self.path, &self.link(number))
    }

    /// The number of the link that starts at an offset, past `skipped` others that start there.
    pub fn link_at(&self, start: usize, skipped: usize) -> Option<usize> {
        let count = self.details.links.kinds.len();
        let number = partition_point(count, |it| self.link(it).span.start < start) + skipped;
        (number < count && self.link(number).span.start == start).then_some(number)
    }

    pub fn links(&self) -> impl ExactSizeIterator<Item = StoredLink<'_>> {
        (0..self.details.links.kinds.len()).map(|number| self.link(number))
    }

    /// Where the page is served, its own URL first.
    pub fn urls(&self) -> impl Iterator<Item = &str> {
        self.all_urls.iter().take(self.served_urls)
    }

    /// Each file that is spliced into the page, or `None` for one that is not there.
    pub fn included_files(&self, files: &dyn Files) -> impl Iterator<Item = Option<&str>> {
        self.includes.iter().map(|include| {
            include
                .places
                .iter()
                .map(String::as_str)
                .find(|file| files.is_file(file))
        })
    }

    /// The parts of the record that links depend on.
    pub fn hashes(&self) -> RecordHashes {
        let hash = FxBuildHasher;
        let includes: Vec<_> = self.includes.iter().map(|it| &it.places).collect();
        let kinds = &self.details.links.kinds;
        let how_read = (&self.path, self.site, self.role, self.is_partial);
        RecordHashes {
            place: hash.hash_one((
                how_read,
                &self.all_urls,
                self.served_urls,
                &self.names,
                &self.unpublished,
                includes,
            )),
            anchors: hash.hash_one((Vec::from_iter(self.outline().ids()), self.doubts())),
            links: hash.hash_one((kinds, &self.details.links.targets, self.is_for_a_site)),
        }
    }
}
