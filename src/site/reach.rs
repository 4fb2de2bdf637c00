//! How far a doubt reaches: which missing links something unknown could make work after all.

use super::lookup::Lookup;
use super::target::{Missing, Request};
use crate::page::LinkKind;
use crate::text::path;

/// One sort of link that an unknown setting, plugin or file may affect.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reach {
    /// Any link that is neither to a Markdown file nor to an image.
    Routes,
    /// A route that ends as some page's does: pages may be served elsewhere, but none is added.
    MovedRoutes,
    /// A route or rooted image in a folder where the site has nothing else.
    NewRoutes,
    /// Any link to a Markdown file, and any import or navigation entry.
    Sources,
    /// A Markdown file in a folder without pages.
    NewSources,
    /// A rooted image, or a route with an extension.
    StaticFiles,
    /// A route with an extension other than `.html`.
    Downloads,
    RelativeImages,
    /// Headings get ids that we cannot make, so none may be reworded either.
    HeadingIds,
    /// Any page may have further anchors.
    Anchors,
    /// A fragment with the letters and digits of one of its page's anchors.
    RespeltAnchors,
}

impl Reach {
    pub const ALL: &[Self] = &[
        Self::Routes,
        Self::Sources,
        Self::StaticFiles,
        Self::RelativeImages,
        Self::HeadingIds,
    ];

    /// For a setting that we never heard of. It may move or respell what the sources hold, or add a
    /// section of its own. It is not believed to put a page among others, or to supply an image there.
    pub const UNHEARD_OF: &[Self] = &[Self::MovedRoutes, Self::NewRoutes, Self::RespeltAnchors];

    pub fn covers(self, miss: &Miss) -> bool {
        match (self, miss.sought) {
            (Self::Routes, Sought::Route)
            | (Self::Sources, Sought::Source)
            | (Self::StaticFiles, Sought::RootedImage)
            | (Self::RelativeImages, Sought::RelativeImage) => true,
            (Self::StaticFiles, Sought::Route) => miss.url().and_then(path::extension).is_some(),
            (Self::Downloads, Sought::Route) => {
                let extension = miss.url().and_then(path::extension);
                extension.is_some_and(|extension| extension != "html")
            }
            (Self::MovedRoutes, Sought::Route) => miss.ends_like_a_page(),
            (Self::NewRoutes, Sought::Route) => miss.is_at_top() || miss.is_apart_from_pages(),
            (Self::NewRoutes, Sought::RootedImage) => {
                miss.is_at_top() || miss.is_apart_from_files()
            }
            (Self::NewSources, Sought::Source) => miss.is_apart_from_pages(),
            _ => false,
        }
    }
}

/// Something unknown about a site.
#[derive(Debug, Clone, PartialEq)]
pub struct SiteDoubt {
    pub reach: &'static [Reach],
    /// Completes "… was not found, but may work: ".
    pub reason: String,
}

impl SiteDoubt {
    pub fn new(reach: &'static [Reach], reason: impl Into<String>) -> Self {
        Self {
            reach,
            reason: reason.into(),
        }
    }

    /// Only the first reason for each reach is ever given, so the list stays short.
    pub fn add_to(self, doubts: &mut Vec<Self>) {
        if doubts.iter().all(|known| known.reach != self.reach) {
            doubts.push(self);
        }
    }

    pub fn covers(&self, miss: &Miss) -> bool {
        self.reach.iter().any(|reach| reach.covers(miss))
    }
}

/// What a link asks for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sought {
    /// A Markdown file or a module.
    Source,
    RootedImage,
    RelativeImage,
    Route,
}

impl Sought {
    pub fn by(request: Request) -> Self {
        const IMAGES: [&str; 8] = ["png", "jpg", "jpeg", "gif", "svg", "webp", "avif", "ico"];
        let names_file = matches!(
            request.kind,
            LinkKind::Import | LinkKind::Reference | LinkKind::LiteralReference
        );
        if names_file || path::is_page(request.path) {
            Self::Source
        } else if request.kind != LinkKind::Image && !path::has_extension(request.path, &IMAGES) {
            Self::Route
        } else if request.is_rooted() {
            Self::RootedImage
        } else {
            Self::RelativeImage
        }
    }
}

/// A link for which the generator found nothing.
pub struct Miss<'a> {
    pub sought: Sought,
    pub missing: &'a Missing,
    pub lookup: &'a Lookup<'a>,
}

impl Miss<'_> {
    pub fn url(&self) -> Option<&str> {
        self.missing.url.as_deref()
    }

    fn is_at_top(&self) -> bool {
        self.url().is_some_and(|url| !url.contains('/'))
    }

    fn is_apart_from_pages(&self) -> bool {
        self.url()
            .is_some_and(|url| !self.lookup.routes.has_folder(path::parent(url)))
    }

    fn is_apart_from_files(&self) -> bool {
        let tried = self.missing.tried.iter();
        !tried
            .map(|file| path::parent(file))
            .any(|folder| self.lookup.files.is_folder(folder))
    }

    fn ends_like_a_page(&self) -> bool {
        self.url()
            .is_some_and(|url| self.lookup.routes.has_one_ending_like(url))
    }
}
