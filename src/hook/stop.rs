//! When an agent or subagent would stop: keeps it working while its CRITICAL or HIGH findings remain.

use std::hash::BuildHasher;
use std::path::Path;

use jiff::Timestamp;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::answer::Answer;
use super::check::{Check, Outcome};
use super::event::{Event, Moment, SessionId};
use super::kbs::{Judged, Where};
use super::session::{Blocks, Memory, Session, TurnState};
use super::wording::{self, Listing};
use crate::clients::answers::Message;
use crate::config::GateScope;
use crate::error::Result;
use crate::finding::{Finding, Tally};
use crate::rules::{check_weakened, page_skipped};
use crate::text::{counted, fingerprint};
use crate::workspace::{self, Root};

pub const CONSEQUENCE: &str = "the knowledge base was not checked";

/// Most clients never end a loop of blocks, so we do.
const MOST_BLOCKS: u32 = 3;

/// After this long, a session without a name is taken for a new one.
const UNNAMED_SESSION_SECONDS: i64 = 60 * 60;

#[derive(Debug, PartialEq)]
enum Decision {
    /// With how many inherited findings to mention.
    Pass { to_mention: usize },
    /// Findings remain, but there is no use in blocking on them.
    Remind,
    /// The hook is wired twice, and the other has answered.
    Repeat,
    /// The agent has had its tries.
    Release,
    /// On these findings.
    Block { on: Tally },
}

/// The hashed keys of the findings that block.
#[derive(Serialize, Deserialize)]
struct Blocking {
    new: Tally,
    inherited: Tally,
    /// The `check-weakened` findings that hide the turn's own faults.
    dodges: Tally,
    /// Something was skipped or loosened, which the user is to hear of.
    has_news: bool,
}

impl Outcome for Blocking {
    const NAME: &str = "stop";

    fn compares(root: &Root) -> bool {
        root.config.gate_scope == GateScope::Change
    }

    fn of(all: &[Judged]) -> Self {
        let tally = |part: fn(&Judged) -> &[Finding]| {
            let keys = all
                .iter()
                .flat_map(|judged| blocking(part(judged)).map(|finding| judged.key(finding)));
            Tally::from_iter(keys)
        };
        Self {
            new: tally(|judged| &judged.judgement.open),
            inherited: tally(|judged| &judged.judgement.inherited),
            dodges: all
                .iter()
                .flat_map(|it| it.judgement.dodges.iter().map(|finding| it.key(finding)))
                .collect(),
            has_news: all
                .iter()
                .any(|it| skipped_files(it).chain(loosenings(it)).next().is_some()),
        }
    }
}

fn blocking(findings: &[Finding]) -> impl Iterator<Item = &Finding> {
    findings.iter().filter(|finding| finding.severity.blocks())
}

fn skipped_files(judged: &Judged) -> impl Iterator<Item = &Finding> {
    let findings = judged
        .judgement
        .open
        .iter()
        .chain(&judged.judgement.inherited);
    findings.filter(|finding| finding.rule == page_skipped::RULE.name && !finding.severity.blocks())
}

fn loosenings(judged: &Judged) -> impl Iterator<Item = &Finding> {
    judged
        .judgement
        .open
        .iter()
        .filter(|finding| finding.rule == check_weakened::RULE.name)
}

pub fn run(event: &Event, place: Where) -> Result<Answer> {
    let is_finishing = event.call.as_ref().is_some_and(|call| call.is_finishing);
    // A client that ignores matchers runs the hook before every call.
    if event.is_interrupted || matches!(event.moment, Moment::BeforeCall) && !is_finishing {
        return Ok(Answer::silence());
    }
    let roots = place.roots_of_turn(event)?;
    let Some(root) = roots.first() else {
        return Ok(Answer::silence());
    };
    let session = Session::of(event, &event.root()?);
    // Done first, since failing open lets the agent go too. A block takes it back.
    if let Some(session) = &session {
        let _ = session.update(|memory| finish_turn(memory, session, event));
    }
    if event.is_plan_mode {
        return Ok(Answer::silence());
    }

    let mut check = Check::<Blocking>::run(&roots, session.as_ref(), event)?;
    if let Some(session) = &session {
        let others = session.not_its_own(&check.outcome.new);
        check.outcome.new = check.outcome.new.without(&others);
        check.outcome.dodges = check
            .outcome
            .dodges
            .without(&session.not_its_own(&check.outcome.dodges));
        ::log::debug!(
            "{} new blocking findings are other people's",
            others.total()
        );
    }
    let keys = &check.outcome;
    ::log::debug!(
        "Stop: {} new and {} older blocking findings, and {} ways of hiding one",
        keys.new.total(),
        keys.inherited.total(),
        keys.dodges.total()
    );
    let remembered = session.as_ref().and_then(|session| {
        session
            .update(|memory| decide(keys, memory, session, event))
            .ok()
    });
    let decision = remembered.unwrap_or_else(|| decide_without_memory(keys, event));
    let mut answer = answer(decision, &mut check, root, event)?;
    answer.to_agent = answer.to_agent.map(|message| match message {
        Message::Block(reason) if is_finishing => Message::Deny(reason),
        other => other,
    });
    Ok(answer)
}

/// Planning does not excuse what an interrupted turn before it broke.
fn finish_turn(memory: &mut Memory, session: &Session, event: &Event) {
    if event.session == SessionId::Unnamed {
        let now = Timestamp::now().as_second();
        if now - memory.stopped_at > UNNAMED_SESSION_SECONDS {
            *memory = Memory::default();
        }
        memory.stopped_at = now;
    }
    let is_unjudged = event.is_plan_mode && memory.checkout(session).turn == TurnState::Working;
    if event.agent.is_none() && !is_unjudged {
        memory.finish_turn();
    }
}

fn decide(keys: &Blocking, memory: &mut Memory, session: &Session, event: &Event) -> Decision {
    let agent = event.agent_key();
    // A subagent that made no call that writes has nothing to answer for.
    if event.agent.is_some() && memory.is_reviewed && !memory.callers.contains(&agent) {
        return Decision::Pass { to_mention: 0 };
    }
    let subject = FxBuildHasher.hash_one((agent, &keys.new, &keys.dodges));
    if memory.repeats.is_repeat(subject, event.wiring) {
        if event.agent.is_none() && memory.blocks_in_a_row.contains_key(&agent) {
            memory.checkout(session).turn = TurnState::Working;
        }
        return Decision::Repeat;
    }
    let turn = event.turn.as_deref().map(fingerprint);
    let earlier = memory.blocks_in_a_row.remove(&agent).unwrap_or_default();
    let is_new_turn = event.is_first_stop && turn != earlier.turn;
    let blocks = if is_new_turn { 0 } else { earlier.count };
    let mut dodges = keys.dodges.without(&memory.confronted);
    if blocks >= MOST_BLOCKS {
        dodges = Tally::default();
    }
    memory.confronted.absorb(&dodges);
    let checkout = memory.checkout(session);
    if keys.new.is_empty() && dodges.is_empty() {
        // A subagent's answer may never reach the user.
        if event.agent.is_some() || checkout.mentioned.covers(&keys.inherited) {
            return Decision::Pass { to_mention: 0 };
        }
        checkout.mentioned = keys.inherited.clone();
        Decision::Pass {
            to_mention: keys.inherited.total(),
        }
    } else if checkout.released.covers(&keys.new) && dodges.is_empty() {
        Decision::Remind
    } else if blocks >= MOST_BLOCKS {
        // What a subagent leaves is still its parent's to repair.
        if event.agent.is_none() {
            checkout.released.absorb(&keys.new);
            checkout.mentioned.absorb(&keys.new);
        }
        Decision::Release
    } else {
        if event.agent.is_none() {
            checkout.turn = TurnState::Working;
        }
        let mut on = keys.new.without(&checkout.released);
        on.absorb(&dodges);
        let count = blocks + 1;
        memory.blocks_in_a_row.insert(agent, Blocks { count, turn });
        Decision::Block { on }
    }
}

/// Blocks that cannot be counted could go on without end, so there is at most one in each turn.
fn decide_without_memory(keys: &Blocking, event: &Event) -> Decision {
    if keys.new.is_empty() {
        Decision::Pass { to_mention: 0 }
    } else if !event.is_first_stop {
        Decision::Remind
    } else {
        Decision::Block {
            on: keys.new.clone(),
        }
    }
}

fn answer(
    decision: Decision,
    check: &mut Check<Blocking>,
    root: &Root,
    event: &Event,
) -> Result<Answer> {
    let cwd = &workspace::absolute(event.cwd());
    let command = wording::command(root, cwd);
    let count = check.outcome.new.total();
    let remaining = format!(
        "{} left. `{command}` lists them.",
        counted(count, "blocking finding")
    );
    let mut sentences = Vec::new();
    if check.outcome.has_news && !matches!(decision, Decision::Block { .. } | Decision::Repeat) {
        let all = check.judged()?;
        sentences.extend(wording::loosened(all.iter().flat_map(loosenings)));
        sentences.extend(skipped(all, cwd)?);
    }
    let and_news = |text: String| Answer::notice(&[&[text], &sentences[..]].concat().join(" "));
    Ok(match decision {
        Decision::Pass { to_mention } => {
            if to_mention > 0 {
                let findings = counted(to_mention, "blocking finding");
                sentences.push(format!("The agent was not held to {findings} from before its turn. `{command}` lists them."));
            }
            if sentences.is_empty() {
                Answer::silence()
            } else {
                Answer::notice(&sentences.join(" "))
            }
        }
        Decision::Repeat => Answer::silence(),
        Decision::Remind => and_news(remaining),
        Decision::Release => and_news(format!(
            "letting the agent stop after {MOST_BLOCKS} blocks, with {remaining}"
        )),
        Decision::Block { mut on } => {
            let all = check.judged()?;
            let mut listing = Listing::new(root, event);
            for judged in all {
                let own = judged
                    .judgement
                    .open
                    .iter()
                    .filter(|finding| on.take(&judged.key(finding)));
                listing.add(judged, own.cloned().collect())?;
            }
            let orders = listing.orders(skipped(all, cwd)?);
            orders
                .map(Message::Block)
                .map(Answer::from)
                .unwrap_or_default()
        }
    })
}

/// A sentence on the files that could not be checked, which names a site's settings before any page.
fn skipped(all: &[Judged], cwd: &Path) -> Result<Option<String>> {
    let mut count = 0;
    let mut described = Vec::new();
    for judged in all {
        let mut own: Vec<Finding> = skipped_files(judged).cloned().collect();
        count += own.len();
        own.sort_by_key(|finding| crate::text::path::is_page(&finding.file));
        if !own.is_empty() {
            described.extend(judged.describe_worst(own, cwd)?);
        }
    }
    Ok(wording::skipped(count, described))
}
