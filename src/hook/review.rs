//! After a tool call: tells the agent, once, what its last call broke. It never blocks.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::answer::Answer;
use super::check::{Check, Outcome};
use super::event::Event;
use super::kbs::{self, Judged, Where};
use super::session::{Memory, SLOW_CHECK, Session, TurnState};
use super::wording::Listing;
use crate::analysis::Judgement;
use crate::clients;
use crate::clients::answers::Message;
use crate::error::Result;
use crate::finding::{Finding, FindingKey, Tally};
use crate::rules::page_skipped;
use crate::text::path;
use crate::workspace::{self, Root};

pub const CONSEQUENCE: &str = "the last call was not reviewed";

/// When it gives up in silence, for Stop to do the work.
pub const DEADLINE: Duration = Duration::from_secs(5);

/// The hashed keys of those findings.
#[derive(Serialize, Deserialize)]
struct WorthTelling(Tally);

impl Outcome for WorthTelling {
    const NAME: &str = "review";

    fn compares(_: &Root) -> bool {
        true
    }

    fn of(all: &[Judged]) -> Self {
        let keys = all
            .iter()
            .flat_map(|judged| worth_telling(judged).map(|finding| judged.key(finding)));
        Self(Tally::from_iter(keys))
    }
}

pub fn run(event: &Event, place: Where) -> Result<Answer> {
    let roots = place.roots_of_turn(event)?;
    let Some(session) = Session::named(event, &event.root()?).filter(|_| !roots.is_empty()) else {
        return Ok(Answer::silence());
    };
    // Without a record, nothing is known to be new.
    let Ok(Some(since)) = session.update(|memory| begin(memory, &session, event)) else {
        return Ok(Answer::silence());
    };
    let started = Instant::now();
    let mut check = Check::<WorthTelling>::run(&roots, Some(&session), event)?;
    let is_slow = started.elapsed() > SLOW_CHECK;

    // What is repaired is forgotten, so that it is told again if it comes back.
    let WorthTelling(all) = &check.outcome;
    let Ok(mut told) = session.update(|memory| {
        memory.checkout(&session).is_slow = is_slow;
        memory.is_reviewed = !is_slow;
        std::mem::replace(&mut memory.told, all.clone())
    }) else {
        return Ok(Answer::silence());
    };
    if told != *all {
        let written: Vec<String> = event
            .paths()
            .map(|file| kbs::key_in(&workspace::absolute(&file), FindingKey::new("", "", "")).page)
            .collect();
        let _ = session.update_claims(|claims| {
            claims.release(session.id, all);
            claims.claim(session.id, since, &all.without(&told), |key| {
                written.contains(&key.page)
            });
        });
    }
    told.absorb(&session.not_its_own(all));
    if told.covers(all) {
        return Ok(Answer::silence());
    }
    let mut listing = Listing::new(&roots[0], event);
    for judged in check.judged()? {
        let untold = worth_telling(judged).filter(|finding| !told.take(&judged.key(finding)));
        listing.add(judged, untold.cloned().collect())?;
    }
    let news = listing.news().map(Message::News);
    Ok(news.map(Answer::from).unwrap_or_default())
}

/// When the turn's record was made, if this call is to be reviewed. Without one, nothing is known to be new.
fn begin(memory: &mut Memory, session: &Session, event: &Event) -> Option<i64> {
    let since = memory.recorded_at.filter(|_| !event.is_plan_mode)?;
    memory.callers.insert(event.agent_key());
    let checkout = memory.checkout(session);
    // Also for a subagent that works on after its parent has stopped: its faults stay the agent's.
    checkout.turn = TurnState::Working;
    (!checkout.is_slow).then_some(since)
}

/// For a turn that goes on without a fresh record, as after an interrupt. What is new, and was not
/// there after the agent's last call, is a person's work.
pub(super) fn inherit_unseen(session: &Session, roots: &[Root], is_resumed: bool) -> Result<()> {
    // Without the review, the agent's calls are unknown, and so all of it may be the agent's. Across a
    // restart of the client, it is more likely a person's.
    let is_wired = roots
        .iter()
        .any(|root| clients::wires("kbcheck hook review", |file| root.read(file).ok().flatten()));
    let is_known = |memory: &mut Memory| {
        (memory.is_reviewed || is_wired || is_resumed) && !memory.checkout(session).is_slow
    };
    if session.update(is_known).unwrap_or(false) {
        let check = Check::<WorthTelling>::run(roots, Some(session), &Event::default())?;
        let _ = session.update(|memory| {
            let unseen = check.outcome.0.without(&memory.told);
            memory.inherited.absorb(&unseen);
        });
    }
    Ok(())
}

/// The agent should also know of settings that cannot be read, whoever broke them, since no link of
/// their site is checked.
fn worth_telling(judged: &Judged) -> impl Iterator<Item = &Finding> {
    let is_settings = |finding: &&Finding| {
        finding.rule == page_skipped::RULE.name && !path::is_page(&finding.file)
    };
    let Judgement {
        open, inherited, ..
    } = &judged.judgement;
    open.iter()
        .chain(inherited.iter().filter(is_settings))
        .filter(|_| judged.is_compared)
}
