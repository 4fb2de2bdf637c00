//! Proposes edits, keeps the safe ones, and starts again on the result until nothing changes.

use std::borrow::Cow;

use super::Reach;
use super::changes::Changes;
use super::context::Context;
use super::guard::{Guard, Verdict};
use super::proposal::Proposal;
use crate::config::Punctuation;
use crate::page::{Dialect, Page};
use crate::site::Site;
use crate::text::Edit;

/// One edit can enable another, as when a folded letter makes a sentence Latin.
const MOST_ROUNDS: usize = 6;
/// How often one round may parse the page in search of its safe edits.
const MOST_ATTEMPTS: usize = 12;

/// Finds the edits that normalize one page's punctuation.
pub struct Formatter<'a> {
    pub site: &'a Site,
    pub options: &'a Punctuation,
    pub reach: Reach<'a>,
}

/// A round that changed something.
struct Round {
    accepted: Proposal,
    text: String,
    next: Proposal,
}

impl Formatter<'_> {
    /// A page that never settles gets no edits, since a second run would change it again.
    pub fn edits(&self, page: Page) -> Vec<Edit> {
        let mut proposal = self.propose(&page);
        if proposal.is_empty() {
            return Vec::new();
        }
        let (source, dialect) = (page.source, page.dialect);
        let guard = Guard::of(&page, self.site);
        // A large page's parse is the bulk of our memory, so only one lives at a time.
        drop(page);

        let mut text = Cow::Borrowed(source);
        let mut changes = Changes::of(source);
        for _ in 0..=MOST_ROUNDS {
            let Some(round) = self.round(&text, dialect, proposal, &guard) else {
                return changes.into_edits(source, &text);
            };
            changes.add(round.accepted.edits());
            text = Cow::Owned(round.text);
            proposal = round.next;
        }
        Vec::new()
    }

    fn propose(&self, page: &Page) -> Proposal {
        Proposal::of(page, &Context::of(page, self.options, self.reach))
    }

    /// `None` if no proposed edit is safe.
    fn round(
        &self,
        text: &str,
        dialect: Dialect,
        mut proposal: Proposal,
        guard: &Guard,
    ) -> Option<Round> {
        for _ in 0..MOST_ATTEMPTS {
            if proposal.is_empty() {
                return None;
            }
            let edited = proposal.apply(text);
            let page = Page::parse(&edited, dialect).ok()?;
            match guard.judge(&page, &proposal) {
                Verdict::Safe => {
                    let next = self.propose(&page);
                    drop(page);
                    return Some(Round {
                        accepted: proposal,
                        text: edited,
                        next,
                    });
                }
                Verdict::Suspects(blocks) => proposal.withdraw(&blocks),
                Verdict::Unsafe => return None,
            }
        }
        None
    }
}
