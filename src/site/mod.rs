//! What each site generator makes of a page: its dialect, anchors, URLs and navigation.
//!
//! A generator answers from source files alone. What it cannot know is `Target::Unknown`, never a guess.
//! Paths are relative to the repository, and URLs have no slash at either end unless a comment says so.

mod description;
mod detect;
mod lookup;
mod served;
mod slug;
mod url;

mod docusaurus;
mod github;
mod hugo;
mod mdbook;
mod mintlify;
mod mkdocs;
mod obsidian;
mod other;
mod starlight;
mod vitepress;

use std::borrow::Cow;
use std::sync::OnceLock;

use crate::page::heading::Heading;
use crate::page::{Dialect, LinkKind, Page};
use crate::text::{Span, path};
pub use description::{Description, Doubt};
pub use detect::{
    HIDDEN_MARKERS, Options, SiteId, Sites, generator_names, is_marker_name, marker_names,
};
pub use lookup::{Files, Lookup, Names, Routes};
pub use obsidian::find_note;
use served::Served;
pub use url::{Destination, decoded};

/// A link to resolve.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub from: &'a str,
    /// Where `from` is served. It ends in `/` if relative links start below it.
    pub from_url: Option<&'a str>,
    pub kind: LinkKind,
    /// Percent-decoded, without query or fragment, and not empty.
    pub path: &'a str,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    File(String),
    /// The source does not say which of these pages is served.
    OneOf(Vec<String>),
    /// Something with no anchors that we know: a folder, a redirect, a page made of code.
    Exists,
    Missing(Missing),
    /// With the reason.
    Unknown(String),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Missing {
    /// The URL that a browser would ask for, which a redirect or a plugin may still serve.
    pub url: Option<String>,
    /// The files that would have satisfied the link.
    pub tried: Vec<String>,
    /// The repair, where the generator knows a better one than a similar name.
    pub help: Option<String>,
    /// A placeholder for a note that is yet to be written.
    pub is_note: bool,
}

impl Target {
    fn unknown(reason: impl Into<String>) -> Self {
        Self::Unknown(reason.into())
    }

    fn missing() -> Self {
        Self::Missing(Missing::default())
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing(_))
    }

    /// The files that it may be.
    pub fn files(&self) -> &[String] {
        match self {
            Self::File(file) => std::slice::from_ref(file),
            Self::OneOf(files) => files,
            _ => &[],
        }
    }

    /// Falls back on `next`, and remembers what both have tried.
    fn or(self, next: impl FnOnce() -> Self) -> Self {
        let Self::Missing(mut first) = self else {
            return self;
        };
        match next() {
            Self::Missing(second) => {
                first.tried.extend(second.tried);
                Self::Missing(Missing {
                    url: first.url.or(second.url),
                    help: first.help.or(second.help),
                    ..first
                })
            }
            found => found,
        }
    }

    fn at_url(mut self, url: &str) -> Self {
        if let Self::Missing(missing) = &mut self {
            missing.url = Some(url.to_owned());
        }
        self
    }

    fn or_unknown(self, applies: bool, reason: &str) -> Self {
        if applies && self.is_missing() {
            Self::unknown(reason)
        } else {
            self
        }
    }
}

pub enum Navigation {
    /// The site has none, so readers find pages by links.
    Absent,
    /// Made from the folders or by code, so any page may be in it.
    Generated,
    Listed {
        entries: Vec<NavigationEntry>,
        is_complete: bool,
    },
}

pub struct NavigationEntry {
    pub file: String,
    pub span: Span,
    pub name: String,
    pub target: Target,
}

trait Generator: Send + Sync {
    /// The content folder that holds `page`, if this site builds it.
    fn claim(&self, page: &str) -> Option<&str>;

    fn dialect(&self, page: &str) -> Dialect;

    /// Every id that these headings get. Where versions of a generator differ, the ids of all of them.
    fn heading_ids(&self, headings: &[Heading]) -> Vec<String>;

    /// Whether a heading may change as long as `heading_ids` stays the same.
    fn knows_its_slugs(&self) -> bool {
        true
    }

    /// The form in which fragments and ids are compared, when they are not equal as written.
    fn anchor_key<'a>(&self, anchor: &'a str) -> Cow<'a, str> {
        anchor.into()
    }

    /// Adds what the page's headings and explicit ids do not say.
    fn describe(&self, path: &str, page: &Page, description: &mut Description);

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target;

    /// What the site serves besides its pages. Asked for once, when a link first misses.
    fn served(&self, _files: &dyn Files) -> Served {
        Served::default()
    }

    fn navigation(&self, _lookup: &Lookup) -> Navigation {
        Navigation::Generated
    }

    /// The prefix that authors put before a page's URL.
    fn base(&self) -> &str {
        ""
    }
}

pub struct Site {
    pub name: &'static str,
    pub link_style: &'static str,
    /// The folder that holds the site's configuration.
    pub folder: String,
    /// A custom render hook rewrites its links, so missing targets only warn.
    pub has_render_hook: bool,
    /// A settings file that could not be read, with the cause.
    pub unreadable: Option<(String, String)>,
    generator: Box<dyn Generator>,
    /// Why no link of this site is certainly broken.
    doubt: Option<String>,
    served: OnceLock<Served>,
}

impl Site {
    pub fn content_folder(&self, page: &str) -> Option<&str> {
        self.generator.claim(page)
    }

    pub fn dialect(&self, page: &str) -> Dialect {
        self.generator.dialect(page)
    }

    /// What must stay the same when a heading is reworded, or `None` if nothing may change.
    pub fn stable_ids(&self, heading: &Heading) -> Option<Vec<String>> {
        let is_known =
            self.doubt.is_none() && self.generator.knows_its_slugs() && !heading.is_computed;
        (is_known || heading.id.is_some())
            .then(|| self.generator.heading_ids(std::slice::from_ref(heading)))
    }

    /// The ids of a heading with this text.
    pub fn ids_of_title(&self, title: &str) -> Vec<String> {
        self.generator.heading_ids(&[Heading::plain(title)])
    }

    pub fn anchor_key<'a>(&self, anchor: &'a str) -> Cow<'a, str> {
        self.generator.anchor_key(anchor)
    }

    pub fn describe(&self, path: &str, page: &Page) -> Description {
        let mut description = Description::of(page, self.generator.heading_ids(&page.headings));
        if self.doubt.is_some() {
            description.doubt_all("the site's configuration is not fully known");
        }
        self.generator.describe(path, page, &mut description);
        description
    }

    pub fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        let target = self.settle(
            self.generator.resolve(request, lookup),
            path::is_page(request.path),
            lookup,
        );
        let leaves_site = || {
            path::join(path::parent(request.from), request.path).is_some_and(|file| {
                !lookup.files.is_folder(path::first_segment(&file))
                    && path::within(&self.folder, &file).is_none()
            })
        };
        target.or_unknown(
            request.kind == LinkKind::Import && request.path.starts_with("../") && leaves_site(),
            "it lies outside the site, in a folder that this checkout lacks",
        )
    }

    pub fn navigation(&self, lookup: &Lookup) -> Navigation {
        let mut navigation = self.generator.navigation(lookup);
        if let Navigation::Listed { entries, .. } = &mut navigation {
            for entry in entries {
                entry.target = self.settle(
                    std::mem::replace(&mut entry.target, Target::Exists),
                    true,
                    lookup,
                );
            }
        }
        navigation
    }

    /// The root-relative link to a page that is served at `url`.
    pub fn link_to(&self, url: &str) -> String {
        format!("/{}", path::child(self.generator.base(), url))
    }

    /// Leaves a target missing only if nothing else could supply it.
    fn settle(&self, target: Target, names_source: bool, lookup: &Lookup) -> Target {
        let Target::Missing(missing) = &target else {
            return target;
        };
        if let Some(url) = &missing.url {
            let served = self
                .served
                .get_or_init(|| self.generator.served(lookup.files));
            if let Some(answer) = served.answer(url, names_source, lookup.routes) {
                return answer;
            }
        }
        let excuse = || {
            missing
                .tried
                .iter()
                .find_map(|file| lookup.files.excuse(file))
        };
        self.doubt
            .clone()
            .or_else(excuse)
            .map_or(target, Target::Unknown)
    }
}
