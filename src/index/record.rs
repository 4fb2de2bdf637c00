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
    pub outline: Lazy<Outline>,
    /// What `Declared::names` gives.
    pub(super) names: Strings,
    pub(super) doubts: Lazy<Box<[Doubt]>>,
    pub includes: Box<[Include]>,
    /// Of all below the frontmatter.
    pub body: Sketch,
    pub frontmatter_hash: u64,
    /// False for a stand-in, which is made from the start of a page that could not be parsed.
    pub is_readable: bool,
    links: Lazy<PackedLinks>,
}

#[derive(Default, Serialize, Deserialize)]
struct PackedLinks {
    all: Box<[PackedLink]>,
    /// For each link.
    targets: Strings,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct RecordHashes {
    /// Its URLs, names and includes. While no page's changes, the site is laid out as it was.
    pub place: u64,
    pub anchors: u64,
    pub links: u64,
}

/// Links are most of an analysis's memory, and the page size limit keeps offsets within `u32`.
#[derive(Serialize, Deserialize)]
struct PackedLink {
    span: std::ops::Range<u32>,
    /// Empty if the link has none.
    destination_span: std::ops::Range<u32>,
    kind: LinkKind,
    doubtful: bool,
}

impl PackedLink {
    fn of(link: &Link) -> Self {
        let packed = |span: &Span| span.start as u32..span.end as u32;
        Self {
            span: packed(&link.span),
            destination_span: link.destination.as_ref().map(packed).unwrap_or_default(),
            kind: link.kind,
            doubtful: link.doubtful,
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
        let all_urls = description.urls.iter().chain(&description.other_urls);
        let (frontmatter, body) = page.source.split_at(page.frontmatter.end);
        Self {
            path: path.to_owned(),
            site,
            role,
            outline: Outline::new(page, &description).into(),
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
            doubts: description.doubts.into_boxed_slice().into(),
            includes: description.includes.into(),
            links: Lazy::from(PackedLinks {
                all: links.iter().map(PackedLink::of).collect(),
                targets: Strings::new(links.iter().map(|link| link.target.as_ref())),
            }),
        }
    }

    /// For a page that could not be read whole. `head` is as much of its start as could be, which may
    /// hold its URL.
    pub fn unread(path: &str, head: &str, sites: &Sites, site: SiteId, role: Role) -> Self {
        let page = Page::parse(head, sites[site].dialect(path)).unwrap_or_default();
        Self {
            role,
            is_readable: false,
            needs_no_link: true,
            doubts: Lazy::from(Box::from([Doubt::total("that page could not be read")])),
            ..Self::new(
                path,
                &page,
                sites,
                site,
                Role::Target,
                Declared {
                    links: &Default::default(),
                    collections: &[],
                },
            )
        }
    }

    pub fn link(&self, number: usize) -> StoredLink<'_> {
        let links = &*self.links;
        let link = &links.all[number];
        let unpacked = |span: &std::ops::Range<u32>| span.start as usize..span.end as usize;
        StoredLink {
            span: unpacked(&link.span),
            destination_span: Some(unpacked(&link.destination_span))
                .filter(|span| !span.is_empty()),
            kind: link.kind,
            doubtful: link.doubtful,
            target: links.targets.get(number),
        }
    }

    pub fn reference(&self, number: usize) -> Reference {
        Reference::of_link(&self.path, &self.link(number))
    }

    /// The number of the link that starts at an offset, past `skipped` others that start there.
    pub fn link_at(&self, start: usize, skipped: usize) -> Option<usize> {
        let links = &self.links.all;
        let number = links.partition_point(|link| (link.span.start as usize) < start) + skipped;
        (links.get(number)?.span.start as usize == start).then_some(number)
    }

    pub fn links(&self) -> impl ExactSizeIterator<Item = StoredLink<'_>> {
        (0..self.links.all.len()).map(|number| self.link(number))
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
        let kinds: Vec<_> = self
            .links()
            .map(|link| (link.kind, link.doubtful))
            .collect();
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
            anchors: hash.hash_one((Vec::from_iter(self.outline.ids()), &*self.doubts)),
            links: hash.hash_one((kinds, &self.links.targets, self.is_for_a_site)),
        }
    }
}
