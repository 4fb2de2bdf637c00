//! Questions about links that no page holds yet.

use super::pages::Index;
use super::record::{PageId, StoredLink};
use super::resolver::{Finder, KnownTargets, Resolver, Verdict};
use crate::page::LinkKind;
use crate::site::{Request, decoded};
use crate::text::{NO_SPAN, path};

/// What a destination would come to.
pub struct Trace {
    pub verdict: Verdict,
    /// The files that its path leads to, whether or not they have its anchor.
    pub files: Vec<String>,
    /// The site's model or a settled convention leads there, and not a mere likelihood.
    pub is_exact: bool,
    /// Not even a lenient reading by the site's model, or a settled convention, leads there.
    pub is_guess: bool,
}

impl Resolver<'_> {
    pub fn trace(&self, from: PageId, kind: LinkKind, target: &str) -> Trace {
        let link = StoredLink {
            span: NO_SPAN,
            destination_span: None,
            kind,
            doubtful: false,
            target,
        };
        let followed = self.follow(from, &link, &mut KnownTargets::default());
        let files = if link.destination().path.is_empty() {
            vec![self.index[from].path.clone()]
        } else {
            followed.reached.files().to_vec()
        };
        let verdict = followed.verdict;
        let is_guess = followed.finder == Finder::Guess && matches!(verdict, Verdict::Unknown(_));
        let is_exact = !is_guess
            && !files
                .iter()
                .any(|file| self.is_only_tolerated(from, &link, file));
        Trace {
            verdict,
            files,
            is_exact,
            is_guess,
        }
    }
}

impl Resolver<'_> {
    /// Whether a check accepts this way to a file only because it may work.
    fn is_only_tolerated(&self, from: PageId, link: &StoredLink, file: &str) -> bool {
        let (page, path) = (&self.index[from], decoded(link.destination().path));
        let is_served = || {
            self.index
                .page_at(file)
                .is_some_and(|target| self.index[target].urls().next().is_some())
        };
        let request = Request {
            from: &page.path,
            from_url: page.urls().next(),
            kind: link.kind,
            path: &path,
        };
        // A page that is served as a folder has no file of its own name.
        let is_folder_as_file = || {
            let mut urls = self
                .index
                .page_at(file)
                .into_iter()
                .flat_map(|it| self.index[it].urls());
            path.ends_with(".html")
                && !path.ends_with("index.html")
                && is_served()
                && urls.all(|url| url.ends_with('/'))
        };
        if is_folder_as_file() {
            return true;
        }
        // No generator rewrites the address in an HTML attribute.
        link.kind == LinkKind::Href && path::is_page(&path) && is_served()
            || !path.is_empty()
                && self
                    .site_of(from)
                    .only_tolerates(request, file, &self.lookup(page.site))
    }
}

impl Index {
    /// A page's URLs, its own first, and any other names that its site has for it.
    pub fn names_of(&self, page: PageId) -> impl Iterator<Item = &str> {
        self[page].all_urls.iter()
    }

    /// The pages that include this one, at any depth.
    pub fn hosts_of(&self, page: PageId) -> Vec<PageId> {
        self.includes.with_hosts(page).pages.split_off(1)
    }
}
