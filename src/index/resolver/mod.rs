//! Follows one link: from its destination to a file, then to an anchor, then to a verdict.

mod learnt;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::pages::Index;
use super::record::{PageId, StoredLink};
use crate::config::LinkSettings;
use crate::page::LinkKind;
use crate::site::{
    Cause, CauseKind, Destination, Files, Lookup, Missing, Navigation, Request, Site, SiteId,
    Sites, Target, decoded, has_build_token, has_drive_letter, is_sample_destination,
    other_readers,
};
use crate::text::{nfc, path, template};

/// In bytes, once decoded. No common system opens a longer one.
const LONGEST_PATH: usize = 1024;

/// What a link comes to. Only a missing target or anchor can block.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Verdict {
    Found,
    Missing(Missing),
    NoAnchor { page: PageId, fragment: String },
    Unknown(Cause),
}

/// A verdict without its details, from the best to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outlook {
    Works,
    MayWork,
    Broken,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Found => write!(out, "found"),
            Self::Missing(missing) => {
                let url = missing.url.iter().map(|url| format!("the URL /{url}"));
                write!(
                    out,
                    "missing, after trying {}",
                    url.chain(missing.tried.iter().cloned())
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
            Self::NoAnchor { fragment, .. } => write!(out, "its page has no id `{fragment}`"),
            Self::Unknown(reason) => write!(out, "unknown, since {reason}"),
        }
    }
}

impl Verdict {
    pub fn outlook(&self) -> Outlook {
        match self {
            Self::Found => Outlook::Works,
            Self::Unknown(_) => Outlook::MayWork,
            Self::Missing(_) | Self::NoAnchor { .. } => Outlook::Broken,
        }
    }

    fn is_broken(&self) -> bool {
        !matches!(self, Self::Found | Self::Unknown(_))
    }
}

/// What each path on one page leads to, so that one which is written often is looked up once.
pub(super) type KnownTargets<'l> = FxHashMap<(LinkKind, &'l str), Target>;

/// What a link comes to.
pub(super) struct Followed {
    pub verdict: Verdict,
    /// The files that its path leads to, whether or not they have its anchor.
    pub reached: Target,
    pub finder: Finder,
}

/// What decided where a link's path leads. Unless that is the generator, the link is a miss.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Finder {
    Generator,
    /// A settled one.
    Convention,
    /// Something that we do not know might find it, at the likeliest file or elsewhere.
    Guess,
}

impl Followed {
    fn to_no_file(verdict: Verdict) -> Self {
        Self {
            verdict,
            reached: Target::Exists,
            finder: Finder::Generator,
        }
    }
}

/// Follows a link, by its site's model and the KB's conventions.
#[derive(Clone, Copy)]
pub struct Resolver<'a> {
    pub index: &'a Index,
    pub sites: &'a Sites,
    pub files: &'a dyn Files,
    pub links: &'a LinkSettings,
    /// The KB's folder.
    pub root: &'a str,
}

impl<'a> Resolver<'a> {
    pub(super) fn follow<'l>(
        &self,
        from: PageId,
        link: &StoredLink<'l>,
        known: &mut KnownTargets<'l>,
    ) -> Followed {
        let mut followed = self.follow_from(from, link, known);
        if link.kind == LinkKind::Spaced && matches!(followed.verdict, Verdict::Found) {
            followed.verdict = Verdict::Missing(Missing::default());
        }
        if matches!(followed.verdict, Verdict::Found) {
            return followed;
        }
        if self.is_ignored(link, &followed.verdict) {
            followed.verdict = Verdict::Found;
        } else if template::destination_has_placeholder(link.target) {
            followed.verdict = Verdict::Unknown(Cause::supplied("a template fills it in"));
        } else if followed.verdict.is_broken()
            && link.kind != LinkKind::Spaced
            && let Some(in_host) = self.follow_from_hosts(from, link)
        {
            followed.verdict = in_host.verdict;
            if !in_host.reached.files().is_empty() {
                followed.reached = in_host.reached;
            }
        }
        if followed.verdict.is_broken()
            && link.kind != LinkKind::Wiki
            && has_build_token(link.destination().path)
        {
            followed.verdict = Verdict::Unknown(Cause::supplied("a script may replace it"));
        } else if matches!(followed.verdict, Verdict::Missing(_))
            && self.index[from].is_for_a_site
            && link.kind != LinkKind::Wiki
            && other_readers::is_route_shaped(link.destination().path)
        {
            let reason = "its page's frontmatter is for a site whose generator was not detected";
            followed.verdict = Verdict::Unknown(Cause::new(CauseKind::Model, reason));
        }
        let is_open = match &followed.verdict {
            Verdict::Missing(missing) => missing.help.is_none() && link.kind != LinkKind::Spaced,
            // Where no generator is known, the file that git ignores is only one guess at a route's target.
            Verdict::Unknown(cause) => {
                cause.kind == CauseKind::Model || self.is_unclaimed_route(from, link)
            }
            Verdict::Found | Verdict::NoAnchor { .. } => false,
        };
        if is_open && followed.reached.files().is_empty() && !link.destination().path.is_empty() {
            followed = self.follow_by_convention(from, link, followed);
            if followed.finder == Finder::Generator {
                followed.finder = Finder::Guess;
            }
        }
        if link.kind != LinkKind::Wiki
            && let Some(reason) = self.doubt_of_other_reader(from, link, &followed.verdict)
        {
            followed.verdict = Verdict::Unknown(Cause::supplied(reason));
        }
        followed
    }

    fn is_unclaimed_route(&self, from: PageId, link: &StoredLink) -> bool {
        let written = link.destination().path;
        self.index[from].site == self.sites.fallback()
            && written.starts_with('/')
            && path::extension(written).is_none()
            && !has_build_token(written)
    }

    /// False if the link may never be shown, or if the site may not read it as a link.
    pub(super) fn is_certainly_a_link(&self, from: PageId, link: &StoredLink) -> bool {
        let is_read = link.kind != LinkKind::Wiki
            || !self.links.names.is_empty()
            || self.site_of(from).reads_wikilinks(&self.index[from].path);
        let is_sample =
            link.kind != LinkKind::Wiki && is_sample_destination(link.destination().path);
        is_read && !link.doubtful && !is_sample
    }

    fn follow_from<'l>(
        &self,
        from: PageId,
        link: &StoredLink<'l>,
        known: &mut KnownTargets<'l>,
    ) -> Followed {
        let Destination { path, fragment } = link.destination();
        if path.is_empty() {
            let names_element = matches!(
                link.kind,
                LinkKind::Markdown
                    | LinkKind::Href
                    | LinkKind::Wiki
                    | LinkKind::Reference
                    | LinkKind::Field
            );
            return Followed::to_no_file(if names_element {
                self.find_anchor(from, fragment, link.kind)
            } else {
                Verdict::Found
            });
        }
        let look_up = || self.target_of_written(from, link.kind, path);
        let reached = match known
            .entry((link.kind, path))
            .or_insert_with(look_up)
            .clone()
        {
            Target::Missing(missing) => return Followed::to_no_file(Verdict::Missing(missing)),
            Target::Unknown(reason) => return Followed::to_no_file(Verdict::Unknown(reason)),
            reached => reached,
        };
        self.follow_into(from, link, reached)
    }

    /// From the files that a link's path leads to, on to its anchor.
    fn follow_into(&self, from: PageId, link: &StoredLink, reached: Target) -> Followed {
        let fragment = link.destination().fragment;
        if let Some(verdict) = self.verdict_if_unpublished(from, link.kind, &reached) {
            return Followed {
                verdict,
                reached,
                finder: Finder::Generator,
            };
        }
        let shows_source = || link.target.contains("plain=1");
        if fragment.is_empty() || shows_source() {
            return Followed {
                verdict: Verdict::Found,
                reached,
                finder: Finder::Generator,
            };
        }
        let verdicts = reached
            .files()
            .iter()
            .map(|file| match self.index.page_at(file) {
                Some(page) => self.find_anchor(page, fragment, link.kind),
                None => Verdict::Found,
            });
        let verdict = verdicts
            .min_by_key(Verdict::outlook)
            .unwrap_or(Verdict::Found);
        Followed {
            verdict,
            reached,
            finder: Finder::Generator,
        }
    }

    /// `None` unless the link is on a site, and leads only to pages that the site does not build.
    fn verdict_if_unpublished(
        &self,
        from: PageId,
        kind: LinkKind,
        reached: &Target,
    ) -> Option<Verdict> {
        let from = &self.index[from];
        if matches!(
            kind,
            LinkKind::Import | LinkKind::AgentImport | LinkKind::FileField | LinkKind::PageField
        ) || from.unpublished.is_some()
        {
            return None;
        }
        let mut last = None;
        for file in reached.files() {
            let page = &self.index[self.index.page_at(file)?];
            if page.unpublished.is_none() || page.site != from.site {
                return None;
            }
            last = Some(page);
        }
        let page = last?;
        let help = page.unpublished.as_deref()?;
        let site = &self.sites[page.site];
        Some(
            match site.in_place_of_unpublished(page.urls().next(), help, &self.lookup(page.site)) {
                Target::Missing(missing) => Verdict::Missing(Missing {
                    is_note: kind == LinkKind::Wiki,
                    ..missing
                }),
                Target::Unknown(reason) => Verdict::Unknown(reason),
                _ => Verdict::Found,
            },
        )
    }

    /// A relative link in an included page is followed from the pages that show it.
    fn follow_from_hosts(&self, from: PageId, link: &StoredLink) -> Option<Followed> {
        let path = link.destination().path;
        if path.starts_with('/') || matches!(link.kind, LinkKind::Import | LinkKind::Wiki) {
            return None;
        }
        let relatives = self.index.includes.with_hosts(from);
        let hosts = &relatives.pages[1..];
        for &host in hosts {
            let followed = self.follow_from(host, link, &mut KnownTargets::default());
            if followed.verdict.is_broken() {
                continue;
            }
            // Shown there, it is a link within one page.
            if followed.reached.files().contains(&self.index[host].path) {
                return Some(Followed::to_no_file(followed.verdict));
            }
            return Some(followed);
        }
        let may_have_other_hosts =
            self.index[from].is_partial && (hosts.is_empty() || path.is_empty());
        if relatives.is_complete && !may_have_other_hosts {
            return None;
        }
        let reason = "it depends on the page that includes this one";
        Some(Followed::to_no_file(Verdict::Unknown(Cause::supplied(
            reason,
        ))))
    }

    /// A name with `%` in it may be meant as it is written.
    fn target_of_written(&self, from: PageId, kind: LinkKind, written: &str) -> Target {
        let plain = match kind {
            LinkKind::Wiki
            | LinkKind::LiteralReference
            | LinkKind::FileField
            | LinkKind::PageField => written.into(),
            _ => decoded(written),
        };
        if has_drive_letter(&plain) {
            return Target::missing_with_help(
                "that path exists only on one computer; copy the file into the repository, and link to it there",
            );
        } else if plain.len() > LONGEST_PATH {
            let help = "no path is that long; if this is a file's content, start it with `data:` and its type";
            return Target::missing_with_help(help);
        }
        let target = self.target(from, kind, &nfc(&plain));
        let is_html = matches!(kind, LinkKind::Href | LinkKind::Source);
        if target.is_missing()
            && is_html
            && written.contains('\\')
            && !self
                .target(from, kind, &nfc(&plain.replace('\\', "/")))
                .is_missing()
        {
            return Target::Unknown(Cause::supplied(
                "a browser takes `\\` for `/`, and GitHub does not",
            ));
        }
        if target.is_missing() && plain != written {
            let literal = self.target(from, kind, &nfc(written));
            if !literal.is_missing() {
                return literal;
            }
        }
        target
    }

    /// What a decoded path leads to from a page.
    pub(super) fn target(&self, from: PageId, kind: LinkKind, path: &str) -> Target {
        if let Some(target) = self.declared_target(from, kind, path) {
            return target;
        }
        let page = &self.index[from];
        let resolve = |site: SiteId, from_url| {
            let request = Request {
                from: &page.path,
                from_url,
                kind,
                path,
            };
            self.sites[site].resolve(request, &self.lookup(site))
        };
        let is_found = |target: &Target| !target.is_missing();
        let mut urls = page.urls();
        let target = resolve(page.site, urls.next());
        if is_found(&target) || kind == LinkKind::Wiki {
            return target;
        }
        if page.unpublished.is_some() {
            let request = Request {
                from: &page.path,
                from_url: None,
                kind,
                path,
            };
            let site = &self.sites[page.site];
            return target.or(|| site.resolve_unpublished(request, &self.lookup(page.site)));
        }
        if !path.starts_with('/') {
            // A page that is served at several URLs may use any of them.
            let mut elsewhere = urls.map(|url| resolve(page.site, Some(url)));
            return elsewhere.find(is_found).unwrap_or(target);
        }
        // In lower case, such a name is as likely a page of the site.
        let is_for_github = path::is_repository_page(&page.path)
            && path::file_name(&page.path).starts_with(|c: char| c.is_ascii_uppercase());
        if self.sites.is_claimed(&page.path) || is_for_github {
            return target;
        }
        for (id, site) in self.sites.iter() {
            let on_site = resolve(id, None);
            if !is_found(&on_site) {
                continue;
            }
            // A page in a site's folder that is not built by itself is most likely shown inside one that is.
            if path::within(&site.folder, &page.path).is_some() {
                return on_site;
            }
            if !matches!(on_site, Target::Unknown(_)) {
                let reason =
                    "it is a route of a site in this repository, which may take the page in";
                return Target::unknown(reason);
            }
        }
        target
    }

    fn is_ignored(&self, link: &StoredLink, verdict: &Verdict) -> bool {
        if let Verdict::Missing(missing) = verdict {
            let mut places = missing.url.iter().chain(&missing.tried);
            if places.any(|place| self.links.ignore.matches(place)) {
                return true;
            }
        }
        [link.target, link.destination().path]
            .iter()
            .any(|written| {
                self.links
                    .ignore
                    .matches(decoded(written).trim_start_matches("./"))
            })
    }

    pub(super) fn navigation(&self, site: SiteId) -> Navigation {
        self.sites[site].navigation(&self.lookup(site))
    }

    pub(super) fn site_of(&self, page: PageId) -> &'a Site {
        &self.sites[self.index[page].site]
    }

    pub(super) fn lookup(&self, site: SiteId) -> Lookup<'a> {
        Lookup {
            files: self.files,
            routes: &self.index.routes[&site],
            names: &self.index.names,
        }
    }
}
