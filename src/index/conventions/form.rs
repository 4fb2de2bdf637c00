//! The form of a link: how its destination starts and ends.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::index::{PageId, Resolver, StoredLink};
use crate::page::LinkKind;
use crate::site::SiteId;
use crate::text::{path, template};

/// How a link is spelt. Links of one form are read in one way.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Form {
    pub site: SiteId,
    pub start: Start,
    pub(super) ending: Ending,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Start {
    /// A wikilink.
    Name,
    Relative,
    /// With the first step, if more follow. It may open with `@` or `~` in place of a slash.
    Rooted(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) enum Ending {
    Page,
    /// None, a slash or `.html`.
    Route,
    Image,
    Other,
}

impl Form {
    /// `None` for a link that says nothing of how others are read.
    pub fn of(resolver: &Resolver, page: PageId, link: &StoredLink) -> Option<Self> {
        let record = &resolver.index[page];
        let written = link.destination().path;
        let is_shown = matches!(
            link.kind,
            LinkKind::Markdown
                | LinkKind::Image
                | LinkKind::Href
                | LinkKind::Source
                | LinkKind::Wiki
                | LinkKind::Field
        );
        // A README at the top is read on GitHub, whatever the rest is written for.
        let is_front_door = record.site == resolver.sites.fallback()
            && !record.path.contains('/')
            && path::is_repository_page(&record.path);
        if !is_shown
            || written.is_empty()
            || is_front_door && link.kind != LinkKind::Wiki
            || template::destination_has_placeholder(link.target)
        {
            return None;
        }
        let inside = written.trim_matches('/');
        let start = if link.kind == LinkKind::Wiki {
            Start::Name
        } else if written.starts_with('/')
            || written.starts_with(['@', '~']) && written.contains('/')
        {
            Start::Rooted(
                inside
                    .split_once('/')
                    .map_or("", |(first, _)| first)
                    .to_owned(),
            )
        } else {
            Start::Relative
        };
        let ending = match path::extension(written) {
            _ if start == Start::Name => Ending::Route,
            _ if path::is_page(written) => Ending::Page,
            _ if matches!(link.kind, LinkKind::Image | LinkKind::Source) => Ending::Image,
            Some(extension)
                if extension != "html"
                    && !written.ends_with('/')
                    && extension.starts_with(char::is_alphabetic) =>
            {
                Ending::Other
            }
            _ => Ending::Route,
        };
        Some(Self {
            site: record.site,
            start,
            ending,
        })
    }

    /// All rooted links with this ending, whatever their first step.
    pub(super) fn family(&self) -> Option<Self> {
        matches!(self.start, Start::Rooted(_)).then(|| Self {
            start: Start::Rooted("*".to_owned()),
            ..self.clone()
        })
    }

    /// For a route of one step, such as `/wiki/`, the form of the routes under it.
    pub fn below(&self, written: &str) -> Option<Self> {
        let is_one_step =
            self.start == Start::Rooted(String::new()) && self.ending == Ending::Route;
        is_one_step.then(|| Self {
            start: Start::Rooted(written.trim_matches('/').to_owned()),
            ..self.clone()
        })
    }

    /// The same for equal forms in two states of a KB, whose sites may be numbered otherwise.
    pub fn fingerprint(&self, resolver: &Resolver) -> u64 {
        crate::text::fingerprint(&format!("{} {self}", resolver.sites[self.site].folder))
    }

    /// A glob for `[links] ignore` that takes in the form, if there is one.
    pub fn glob(&self) -> Option<String> {
        match &self.start {
            Start::Rooted(first) if !first.is_empty() => Some(format!("/{first}/**")),
            _ => None,
        }
    }
}

impl fmt::Display for Form {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let noun = match self.ending {
            Ending::Page => "links to Markdown files",
            Ending::Route => "routes",
            Ending::Image => "images",
            Ending::Other => "links to other files",
        };
        match &self.start {
            Start::Name => write!(out, "wikilinks"),
            Start::Relative => write!(out, "relative {noun}"),
            Start::Rooted(first) if first.is_empty() => write!(out, "{noun} at the root"),
            Start::Rooted(first) => write!(out, "{noun} under `{first}/`"),
        }
    }
}
