//! After a tool call: tells the agent, once, what its last call broke. It never blocks.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::answer::{Answer, Message};
use super::check::{Check, Outcome};
use super::event::Event;
use super::kbs::{self, Judged, Where};
use super::session::{Checkout, SLOW_CHECK, Session, Turn};
use super::wording::Listing;
use crate::analysis::Analysis;
use crate::error::Result;
use crate::finding::{Finding, Tally};
use crate::rules::page_skipped;
use crate::text::path;

pub const CONSEQUENCE: &str = "the last call was not reviewed";

/// When it gives up in silence, for Stop to do the work.
pub const DEADLINE: Duration = Duration::from_secs(5);

/// The hashed keys of those findings.
#[derive(Serialize, Deserialize)]
struct WorthTelling(Tally);

impl Outcome for WorthTelling {
    const NAME: &str = "review";

    fn judge(analysis: Analysis, session: Option<&Session>) -> Result<Option<Judged>> {
        let before = session.and_then(|session| kbs::before(session, analysis.root()));
        before
            .map(|before| Judged::of(analysis, Some(before)))
            .transpose()
    }

    fn of(all: &[Judged]) -> Self {
        let keys = all
            .iter()
            .flat_map(|judged| worth_telling(judged).map(|finding| judged.key(finding)));
        Self(Tally::from_iter(keys))
    }
}

pub fn run(event: &Event, place: Where) -> Result<Answer> {
    let roots = place.roots(event)?;
    let Some(session) = roots.first().and_then(|root| Session::named(event, root)) else {
        return Ok(Answer::silence());
    };
    // Without a record, nothing is known to be new.
    let goes_ahead = session
        .update(|memory| memory.recorded_at.is_some() && begin(memory.checkout(&session), event));
    if !goes_ahead.unwrap_or(false) {
        return Ok(Answer::silence());
    }

    let started = Instant::now();
    let mut check = Check::<WorthTelling>::run(&roots, Some(&session))?;
    let is_slow = started.elapsed() > SLOW_CHECK;

    // What is repaired is forgotten, so that it is told again if it comes back.
    let WorthTelling(current) = &check.outcome;
    let told = session.update_checkout(|checkout| {
        checkout.is_slow = is_slow;
        std::mem::replace(&mut checkout.told, current.clone())
    });
    let Some(mut told) = told.ok().filter(|told| !told.covers(current)) else {
        return Ok(Answer::silence());
    };

    let mut listing = Listing::new(&roots[0], event);
    for judged in check.judged()? {
        let untold = worth_telling(judged).filter(|finding| !told.take(&judged.key(finding)));
        listing.add(judged, untold.cloned().collect())?;
    }
    let news = listing.news().map(Message::News);
    Ok(news.map(Answer::from).unwrap_or_default())
}

/// Whether to review this call.
fn begin(checkout: &mut Checkout, event: &Event) -> bool {
    // A subagent may go on working after its parent's turn has ended.
    if event.agent.is_none() && !event.is_plan_mode {
        checkout.turn = Turn::Working;
    }
    !checkout.is_slow && !event.is_plan_mode
}

/// The agent should also know of settings that cannot be read, whoever broke them, since no link of
/// their site is checked.
fn worth_telling(judged: &Judged) -> impl Iterator<Item = &Finding> {
    let is_settings = |finding: &&Finding| {
        finding.rule == page_skipped::RULE.name && !path::is_page(finding.path())
    };
    judged
        .new
        .iter()
        .chain(judged.inherited.iter().filter(is_settings))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_stands_aside_after_a_slow_check() {
        let mut checkout = Checkout::default();
        assert!(begin(&mut checkout, &Event::default()));
        checkout.is_slow = true;
        assert!(!begin(&mut checkout, &Event::default()));
    }
}
