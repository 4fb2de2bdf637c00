//! Questions about links that no page holds yet.

use super::pages::Index;
use super::record::{PageId, StoredLink};
use super::resolver::{Resolver, Verdict};
use crate::page::LinkKind;

/// What a destination would come to.
pub struct Trace {
    pub verdict: Verdict,
    /// The files that its path leads to, whether or not they have its anchor.
    pub files: Vec<String>,
    /// The site's model or a settled convention leads there, and not a mere likelihood.
    pub is_exact: bool,
}

impl Resolver<'_> {
    pub fn trace(&self, from: PageId, kind: LinkKind, target: &str) -> Trace {
        let link = StoredLink {
            span: 0..0,
            destination_span: None,
            kind,
            doubtful: false,
            target,
        };
        let followed = self.follow(from, &link);
        let files = if link.destination().path.is_empty() {
            vec![self.index[from].path.clone()]
        } else {
            followed.reached.files().to_vec()
        };
        let verdict = followed.verdict;
        let is_exact = !(followed.is_miss && matches!(verdict, Verdict::Unknown(_)));
        Trace {
            verdict,
            files,
            is_exact,
        }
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
