//! Resolves every link of the KB, once.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::anchors::reach;
use super::{Index, StoredLink};
use crate::config::Globs;
use crate::page::LinkKind;
use crate::site::{Destination, Missing, Navigation, Request, Target, decoded, find_note};
use crate::text::{nfc, path};

#[derive(Debug)]
pub enum Verdict {
    Found,
    Missing(Missing),
    NoAnchor {
        page: usize,
        fragment: String,
    },
    /// With the reason.
    Unknown(String),
}

/// A link that was not found.
pub struct Failure<'a> {
    pub page: usize,
    pub link: StoredLink<'a>,
    pub verdict: Verdict,
    /// False if the link may never be shown, or if the site may not read it as a link.
    pub certain: bool,
}

pub struct Resolution<'a> {
    pub failures: Vec<Failure<'a>>,
    /// For each page, whether another links to it or includes it.
    pub linked: Vec<bool>,
    /// For each site.
    pub navigations: Vec<Navigation>,
}

impl<'a> StoredLink<'a> {
    pub fn destination(&self) -> Destination<'a> {
        let (path, fragment) = self.target.split_once('#').unwrap_or((self.target, ""));
        Destination::parse(self.target)
            .filter(|_| self.kind != LinkKind::Wiki)
            .unwrap_or(Destination { path, fragment })
    }

    fn is_templated(&self) -> bool {
        ["{", "%7B", "<%", "$"]
            .iter()
            .any(|opener| self.target.contains(opener))
    }
}

struct Resolver<'i, 'a> {
    index: &'i Index<'a>,
    ignored: &'i Globs,
    linked: Vec<AtomicBool>,
}

impl<'a> Index<'a> {
    /// Links whose destination matches `ignored` count as found.
    pub fn resolve_all(&self, ignored: &Globs) -> Resolution<'a> {
        let linked = (0..self.pages.len())
            .map(|page| AtomicBool::new(self.includers.contains_key(&page)))
            .collect();
        let resolver = Resolver {
            index: self,
            ignored,
            linked,
        };
        let failures_of = |page: usize| {
            self.pages[page]
                .links()
                .filter_map(|link| resolver.failure(page, link))
                .collect::<Vec<_>>()
        };
        let failures = || {
            (0..self.pages.len())
                .into_par_iter()
                .with_max_len(32)
                .flat_map_iter(failures_of)
                .collect()
        };
        let (navigations, failures) = rayon::join(|| self.navigations(), failures);
        Resolution {
            failures,
            linked: resolver
                .linked
                .into_iter()
                .map(AtomicBool::into_inner)
                .collect(),
            navigations,
        }
    }

    /// What a decoded path leads to from a page. A page that is served at several URLs may use any of them.
    pub(super) fn target(&self, from: usize, kind: LinkKind, path: &str) -> Target {
        let page = &self.pages[from];
        let (site, lookup) = (self.site_of(page), self.lookup(page.site));
        let request = |from_url| Request {
            from: &page.path,
            from_url,
            kind,
            path,
        };
        if kind == LinkKind::Wiki && !site.dialect(&page.path).vault {
            return find_note(
                site.content_folder(&page.path).unwrap_or_default(),
                request(None),
                &lookup,
            );
        }
        let mut urls = page.urls();
        let target = site.resolve(request(urls.next()), &lookup);
        if target.is_missing()
            && path.starts_with('/')
            && !self.sites.is_claimed(&page.path)
            && !path::is_repository_page(&page.path)
        {
            // A page in a site's folder that is not built by itself is most likely shown inside one that is.
            let around = self
                .sites
                .all()
                .iter()
                .enumerate()
                .filter(|(_, site)| path::within(&site.folder, &page.path).is_some());
            return around
                .map(|(position, site)| site.resolve(request(None), &self.lookup(position)))
                .find(|other| !other.is_missing())
                .unwrap_or(target);
        }
        let elsewhere = urls.take_while(|_| target.is_missing() && !path.starts_with('/'));
        elsewhere
            .map(|url| site.resolve(request(Some(url)), &lookup))
            .find(|other| !other.is_missing())
            .unwrap_or(target)
    }
}

impl<'a> Resolver<'_, 'a> {
    fn failure(&self, from: usize, link: StoredLink<'a>) -> Option<Failure<'a>> {
        let verdict = match self.verdict(from, &link) {
            Verdict::Found => return None,
            verdict if self.is_ignored(&link, &verdict) => return None,
            _ if link.is_templated() => Verdict::Unknown("a template fills it in".to_owned()),
            verdict @ Verdict::Unknown(_) => verdict,
            verdict => self.as_included(from, &link).unwrap_or(verdict),
        };
        let page = &self.index.pages[from];
        let is_foreign =
            link.kind == LinkKind::Wiki && !self.index.site_of(page).dialect(&page.path).vault;
        (!matches!(verdict, Verdict::Found)).then_some(Failure {
            page: from,
            certain: !link.doubtful && !is_foreign,
            link,
            verdict,
        })
    }

    fn is_ignored(&self, link: &StoredLink, verdict: &Verdict) -> bool {
        let resolved = match verdict {
            Verdict::Missing(missing) => missing
                .url
                .iter()
                .chain(&missing.tried)
                .any(|place| self.ignored.matches(place)),
            _ => false,
        };
        resolved
            || [link.target, link.destination().path]
                .iter()
                .any(|written| {
                    self.ignored
                        .matches(decoded(written).trim_start_matches("./"))
                })
    }

    /// A relative link in an included page is followed from the pages that show it.
    fn as_included(&self, from: usize, link: &StoredLink) -> Option<Verdict> {
        let (index, path) = (self.index, link.destination().path);
        if path.starts_with('/') || matches!(link.kind, LinkKind::Import | LinkKind::Wiki) {
            return None;
        }
        let (hosts, is_complete) = reach(&index.includers, from);
        let mut verdicts = hosts[1..].iter().map(|&host| self.verdict(host, link));
        let is_unsure =
            !is_complete || index.pages[from].is_partial && (hosts.len() == 1 || path.is_empty());
        let unknown = || {
            is_unsure.then(|| {
                Verdict::Unknown("it depends on the page that includes this one".to_owned())
            })
        };
        verdicts
            .find(|verdict| matches!(verdict, Verdict::Found | Verdict::Unknown(_)))
            .or_else(unknown)
    }

    fn verdict(&self, from: usize, link: &StoredLink) -> Verdict {
        let (index, Destination { path, fragment }) = (self.index, link.destination());
        if path.is_empty() {
            let names_element = matches!(
                link.kind,
                LinkKind::Markdown | LinkKind::Href | LinkKind::Wiki
            );
            return if names_element {
                index.find_anchor(from, fragment, link.kind)
            } else {
                Verdict::Found
            };
        }
        let plain = if link.kind == LinkKind::Wiki {
            path.into()
        } else {
            decoded(path)
        };
        let mut target = index.target(from, link.kind, &nfc(&plain));
        if target.is_missing() && plain != path {
            target = Some(index.target(from, link.kind, &nfc(path)))
                .filter(|raw| !raw.is_missing())
                .unwrap_or(target);
        }
        let files = match target {
            Target::File(_) | Target::OneOf(_) => target.files(),
            Target::Exists => return Verdict::Found,
            Target::Missing(missing) => return Verdict::Missing(missing),
            Target::Unknown(reason) => return Verdict::Unknown(reason),
        };
        let shows_source = link.target.contains("plain=1");
        let mut best = None;
        for file in files {
            let page = path::is_page(file).then(|| index.position(file)).flatten();
            if let Some(page) = page.filter(|page| *page != from) {
                self.linked[page].store(true, Relaxed);
            }
            let verdict = page
                .filter(|_| !shows_source)
                .map_or(Verdict::Found, |page| {
                    index.find_anchor(page, fragment, link.kind)
                });
            best = best
                .into_iter()
                .chain([verdict])
                .min_by_key(|verdict| match verdict {
                    Verdict::Found => 0,
                    Verdict::Unknown(_) => 1,
                    _ => 2,
                });
        }
        best.unwrap_or(Verdict::Found)
    }
}
