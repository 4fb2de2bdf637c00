//! Follows a link by the site's `markdownLinkResolution`.

use super::slugs::{self, Slugs};
use crate::data::Node;
use crate::page::LinkKind;
use crate::site::lookup::Lookup;
use crate::site::target::{Missing, Request, Target};
use crate::site::url;
use crate::site::wikilink::find_note;
use crate::text::path;

#[derive(Clone, Copy, PartialEq)]
pub enum Strategy {
    /// From the root, even after `./` and `../`.
    Absolute,
    /// From the page's folder, even after `/`.
    Relative,
    /// A name that only one file has, or else from the root.
    Shortest,
}

impl Strategy {
    /// `None` if the options of `CrawlLinks` do not tell.
    pub fn of(options: Option<&Node>) -> Option<Self> {
        let Some(options) = options else {
            return Some(Self::Absolute);
        };
        match options.get("markdownLinkResolution").text_or("absolute")? {
            "absolute" => Some(Self::Absolute),
            "relative" => Some(Self::Relative),
            "shortest" => Some(Self::Shortest),
            _ => None,
        }
    }

    fn advice(self) -> &'static str {
        match self {
            Self::Absolute => {
                "Quartz starts every link at the content folder, so give the whole path from there"
            }
            Self::Relative => {
                "Quartz starts every link at this page's folder, so give the path from here"
            }
            Self::Shortest => {
                "Quartz needs the exact name of just one file, or the whole path from the content folder"
            }
        }
    }
}

pub struct Links<'a> {
    pub root: &'a str,
    pub strategy: Strategy,
    pub slugs: &'a Slugs,
    pub lookup: &'a Lookup<'a>,
}

impl Links<'_> {
    pub fn resolve(&self, request: Request) -> Target {
        let slug = slugs::of(request.path.trim());
        let climbs = path::segments(&slug).filter(|it| *it == "..").count();
        let (url, leaves_site) = if self.strategy == Strategy::Relative {
            let from = request.from_url.unwrap_or_default();
            let url = url::follow(from, slug.trim_start_matches('/'));
            (url, climbs >= path::segments(from).count())
        } else {
            let names: Vec<&str> = path::segments(&slug).filter(|it| *it != "..").collect();
            (names.join("/"), climbs > 1)
        };
        let mut target = self.find(&url);
        if self.strategy == Strategy::Shortest
            && climbs == 0
            && url != "index"
            && let [only] = self.slugs.named(&url)
        {
            target = self.find(only);
        }
        if !target.is_missing() {
            return target;
        }
        if leaves_site && request.kind != LinkKind::Wiki {
            return Target::unknown(
                "it leaves the site, so it depends on what is published beside it",
            );
        }
        self.missing(request, url)
    }

    fn find(&self, slug: &str) -> Target {
        let index = path::child(slug, "index");
        if let Some(file) = self.slugs.file(slug).or_else(|| self.slugs.file(&index)) {
            return Target::File(path::child(self.root, file));
        }
        let folder = if path::file_name(slug) == "index" {
            path::parent(slug)
        } else {
            slug
        };
        if self.slugs.has_folder(folder) {
            return Target::Exists;
        }
        // An alias.
        self.lookup.route(slug)
    }

    fn missing(&self, request: Request, url: String) -> Target {
        let mut missing = match find_note(self.root, request, self.lookup) {
            Target::Missing(missing) => missing,
            _ => Missing {
                help: Some(self.strategy.advice().to_owned()),
                ..Missing::default()
            },
        };
        missing.is_note = request.kind == LinkKind::Wiki && slugs::is_note(request.path);
        missing.url = Some(url);
        Target::Missing(missing)
    }
}
