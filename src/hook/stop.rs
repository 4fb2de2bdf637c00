//! Stop and SubagentStop: keeps the agent working while its CRITICAL or HIGH findings remain.

use std::path::Path;

use serde_json::json;

use super::answer::{Answer, notice};
use super::kbs::{self, Judged, Where};
use super::payload::Payload;
use super::session::{Memory, Session, Turn};
use super::wording::{self, Listing};
use crate::config::GateScope;
use crate::error::Result;
use crate::finding::{Finding, Tally};
use crate::rules::page_skipped;
use crate::text::{counted, fingerprint};
use crate::workspace::{self, Root};

pub const CONSEQUENCE: &str = "the knowledge base was not checked";

/// No client ends a loop of blocks, so we do.
const MOST_BLOCKS: u32 = 3;

#[derive(Debug, PartialEq)]
enum Decision {
    /// With how many inherited findings to mention.
    Pass { to_mention: usize },
    /// Findings remain, but there is no use in blocking on them.
    Remind,
    /// The agent has had its tries.
    Release,
    /// On all findings but these.
    Block { released: Tally },
}

/// The hashed keys of the findings that block.
struct Blocking {
    new: Tally,
    inherited: Tally,
}

impl Blocking {
    fn of(all: &[Judged]) -> Self {
        let tally = |part: fn(&Judged) -> &[Finding]| {
            let keys = all
                .iter()
                .flat_map(|judged| blocking(part(judged)).map(|finding| judged.key(finding)));
            Tally::from_iter(keys)
        };
        Self {
            new: tally(|judged| &judged.new),
            inherited: tally(|judged| &judged.inherited),
        }
    }
}

fn blocking(findings: &[Finding]) -> impl Iterator<Item = &Finding> {
    findings.iter().filter(|finding| finding.severity.blocks())
}

pub fn run(payload: &Payload, place: Where) -> Result<Answer> {
    let roots = place.roots(payload)?;
    let Some(root) = roots.first() else {
        return Ok(None);
    };
    let session = Session::of(payload, root);
    // Done first, since failing open lets the agent go too. A block takes it back.
    if let Some(session) = &session {
        let _ = session.update(|memory| finish_turn(memory, session, payload));
    }
    if payload.is_plan_mode() {
        return Ok(None);
    }

    let mut all = Vec::new();
    for analysis in kbs::analyse(&roots)? {
        let before = match (&session, analysis.root().config.gate_scope) {
            (Some(session), GateScope::Change) => kbs::before(session, analysis.root()),
            _ => None,
        };
        all.push(Judged::of(analysis, before)?);
    }
    let keys = Blocking::of(&all);
    let remembered = session.as_ref().and_then(|session| {
        session
            .update(|memory| decide(&keys, memory, session, payload))
            .ok()
    });
    let decision = remembered.unwrap_or_else(|| decide_without_memory(&keys, payload));

    let answer = answer(decision, &all, root, &workspace::absolute(payload.cwd()));
    all.into_iter().for_each(|judged| judged.analysis.discard());
    answer
}

/// Planning does not excuse what an interrupted turn before it broke.
fn finish_turn(memory: &mut Memory, session: &Session, payload: &Payload) {
    let is_unjudged = payload.is_plan_mode() && memory.checkout(session).turn == Turn::Working;
    if payload.agent_id.is_none() && !is_unjudged {
        memory.finish_turn();
    }
}

fn decide(keys: &Blocking, memory: &mut Memory, session: &Session, payload: &Payload) -> Decision {
    let agent = fingerprint(payload.agent_id.as_deref().unwrap_or_default());
    let counted = memory.blocks_in_a_row.remove(&agent).unwrap_or(0);
    let blocks = if payload.is_repeated_stop() {
        counted
    } else {
        0
    };
    let checkout = memory.checkout(session);

    if keys.new.is_empty() {
        // A subagent's answer may never reach the user.
        if payload.agent_id.is_some() || checkout.mentioned.covers(&keys.inherited) {
            return Decision::Pass { to_mention: 0 };
        }
        checkout.mentioned = keys.inherited.clone();
        Decision::Pass {
            to_mention: keys.inherited.total(),
        }
    } else if checkout.released.covers(&keys.new) {
        Decision::Remind
    } else if blocks >= MOST_BLOCKS {
        checkout.released.absorb(&keys.new);
        checkout.mentioned.absorb(&keys.new);
        Decision::Release
    } else {
        if payload.agent_id.is_none() {
            checkout.turn = Turn::Working;
        }
        let released = checkout.released.clone();
        memory.blocks_in_a_row.insert(agent, blocks + 1);
        Decision::Block { released }
    }
}

/// Blocks that cannot be counted could go on without end, so there is one in each turn.
fn decide_without_memory(keys: &Blocking, payload: &Payload) -> Decision {
    if keys.new.is_empty() {
        Decision::Pass { to_mention: 0 }
    } else if payload.is_repeated_stop() {
        Decision::Remind
    } else {
        Decision::Block {
            released: Tally::default(),
        }
    }
}

fn answer(decision: Decision, all: &[Judged], root: &Root, cwd: &Path) -> Result<Answer> {
    let command = wording::command(root, cwd);
    let count = all.iter().flat_map(|judged| blocking(&judged.new)).count();
    let remaining = format!(
        "{} left. `{command}` lists them.",
        counted(count, "blocking finding")
    );
    Ok(match decision {
        Decision::Pass { to_mention } => {
            let mut sentences = Vec::from_iter(skipped(all, cwd)?);
            if to_mention > 0 {
                let findings = counted(to_mention, "blocking finding");
                sentences.push(format!("The agent was not held to {findings} from before its turn. `{command}` lists them."));
            }
            if sentences.is_empty() {
                None
            } else {
                notice(&sentences.join(" "))
            }
        }
        Decision::Remind => notice(&remaining),
        Decision::Release => notice(&format!(
            "letting the agent stop after {MOST_BLOCKS} blocks, with {remaining}"
        )),
        Decision::Block { mut released } => {
            let mut listing = Listing::new(root, cwd);
            for judged in all {
                let own =
                    blocking(&judged.new).filter(|finding| !released.take(&judged.key(finding)));
                listing.add(judged, own.cloned().collect())?;
            }
            Some(json!({ "decision": "block", "reason": listing.orders(skipped(all, cwd)?) }))
        }
    })
}

/// A sentence on the files that could not be checked, which names a site's settings before any page.
fn skipped(all: &[Judged], cwd: &Path) -> Result<Option<String>> {
    let mut count = 0;
    let mut described = Vec::new();
    for judged in all {
        let findings = judged.new.iter().chain(&judged.inherited);
        let mut own: Vec<Finding> = findings
            .filter(|finding| finding.rule == page_skipped::RULE.name)
            .cloned()
            .collect();
        count += own.len();
        own.sort_by_key(|finding| crate::text::path::is_page(finding.path()));
        if !own.is_empty() {
            described.extend(judged.describe_worst(own, cwd)?);
        }
    }
    Ok(wording::skipped(count, described))
}
