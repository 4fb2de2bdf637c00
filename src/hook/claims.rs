//! Whose finding it is, when several agents work in one checkout.
//!
//! Each session's review claims the findings that appear after its own calls. A Stop then passes over
//! those that another session has claimed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::finding::{FindingKey, Tally};

/// The session that made each finding, by its hashed key.
#[derive(Default, Serialize, Deserialize)]
pub struct Claims(BTreeMap<FindingKey, Claim>);

#[derive(Serialize, Deserialize)]
struct Claim {
    session: u64,
    /// In seconds.
    at: i64,
}

impl Claims {
    /// The first to see a finding made it, unless a later session `wrote` its very file just now.
    /// A claim from before `since` is on an earlier fault of the same kind.
    pub fn claim(
        &mut self,
        session: u64,
        since: i64,
        fresh: &Tally,
        wrote: impl Fn(&FindingKey) -> bool,
    ) {
        const DAY: i64 = 24 * 60 * 60;
        const JUST_NOW: i64 = 2;
        let now = jiff::Timestamp::now().as_second();
        self.0.retain(|_, claim| now - claim.at < DAY);
        for (key, _) in fresh.iter() {
            let is_taken = self.0.get(key).is_some_and(|claim| {
                claim.at >= since && !(wrote(key) && now - claim.at <= JUST_NOW)
            });
            if !is_taken {
                self.0.insert(key.clone(), Claim { session, at: now });
            }
        }
    }

    /// Drops a session's claims on the findings that are gone.
    pub fn release(&mut self, session: u64, remaining: &Tally) {
        self.0
            .retain(|key, claim| claim.session != session || remaining.knows(key));
    }

    /// Those of the findings that other sessions have made since then.
    pub fn of_others(&self, session: u64, since: i64, findings: &Tally) -> Tally {
        findings.filtered(|key| {
            self.0
                .get(key)
                .is_some_and(|claim| claim.session != session && claim.at >= since)
        })
    }
}
