//! What is kept of a page once it has been parsed.

use std::sync::OnceLock;

use crate::page::{LinkKind, Page};
use crate::site::{Destination, Doubt, Files, Site};
use crate::text::strings::Strings;
use crate::text::{Span, nfc};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// A page of the KB.
    Member,
    /// Not checked, but the site builds it, so links may lead to it.
    Target,
    /// Read as a site that includes it would read it.
    Guest,
}

pub struct Summary {
    pub path: String,
    /// A position in `Sites::all`.
    pub site: usize,
    pub role: Role,
    pub is_partial: bool,
    pub needs_no_link: bool,
    /// The URLs at which the page is served, then those that redirect to it.
    pub(super) all_urls: Strings,
    pub(super) served_urls: usize,
    pub(super) anchors: Strings,
    /// The anchors in the form that the site compares, made when a fragment first misses.
    pub(super) anchor_keys: OnceLock<Box<Strings>>,
    pub(super) doubts: Vec<Doubt>,
    includes: Vec<Vec<String>>,
    links: Box<[PackedLink]>,
    targets: Strings,
}

struct PackedLink {
    start: u32,
    end: u32,
    kind: LinkKind,
    doubtful: bool,
}

#[derive(Clone)]
pub struct StoredLink<'a> {
    pub span: Span,
    pub kind: LinkKind,
    pub doubtful: bool,
    pub target: &'a str,
}

impl Summary {
    pub fn new(path: &str, page: &Page, (position, site): (usize, &Site), role: Role) -> Self {
        let description = site.describe(path, page);
        let is_internal =
            |kind, target: &str| kind == LinkKind::Wiki || Destination::parse(target).is_some();
        let links: Vec<_> = page
            .links
            .iter()
            .filter(|link| role == Role::Member && is_internal(link.kind, &link.target))
            .collect();
        let pack = |span: &Span, kind, doubtful| PackedLink {
            start: span.start as u32,
            end: span.end as u32,
            kind,
            doubtful,
        };
        Self {
            path: path.to_owned(),
            site: position,
            role,
            is_partial: description.is_partial,
            needs_no_link: description.needs_no_link,
            all_urls: Strings::new(
                description
                    .urls
                    .iter()
                    .chain(&description.other_urls)
                    .map(String::as_str),
            ),
            served_urls: description.urls.len(),
            anchors: Strings::sorted(description.anchors),
            anchor_keys: OnceLock::new(),
            doubts: description.doubts,
            includes: description.includes,
            targets: Strings::new(links.iter().map(|link| link.target.as_ref())),
            links: links
                .iter()
                .map(|link| pack(&link.span, link.kind, link.doubtful))
                .collect(),
        }
    }

    /// For a page that could not be read whole. `head` is as much of its start as could be, for the URL's sake.
    pub fn unread(path: &str, head: &str, site: (usize, &Site), role: Role) -> Self {
        let page = Page::parse(head, site.1.dialect(path)).unwrap_or_default();
        let summary = Self::new(path, &page, site, Role::Target);
        Self {
            role,
            needs_no_link: true,
            doubts: vec![Doubt::total("that page could not be read")],
            ..summary
        }
    }

    pub fn links(&self) -> impl Iterator<Item = StoredLink<'_>> {
        self.links
            .iter()
            .zip(self.targets.iter())
            .map(|(link, target)| StoredLink {
                span: link.start as usize..link.end as usize,
                kind: link.kind,
                doubtful: link.doubtful,
                target,
            })
    }

    pub(super) fn urls(&self) -> impl Iterator<Item = &str> {
        self.all_urls.iter().take(self.served_urls)
    }

    /// Each file that is spliced into the page, or `None` for one that is not there.
    pub fn included_files(&self, files: &dyn Files) -> impl Iterator<Item = Option<&str>> {
        self.includes.iter().map(|places| {
            places
                .iter()
                .map(String::as_str)
                .find(|file| files.is_file(file))
        })
    }

    pub(super) fn has_anchor(&self, fragment: &str, site: &Site) -> bool {
        let key = |anchor: &str| site.anchor_key(&nfc(anchor)).into_owned();
        let keys = || {
            self.anchor_keys
                .get_or_init(|| Box::new(Strings::sorted(self.anchors.iter().map(key).collect())))
        };
        self.anchors.contains(fragment) || keys().contains(&key(fragment))
    }
}
