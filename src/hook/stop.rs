//! Stop and SubagentStop: keeps the agent working while CRITICAL or HIGH findings remain.

use serde_json::json;

use super::answer::{Answer, notice};
use super::payload::Payload;
use super::state::State;
use super::wording;
use crate::analysis::{Analysis, Report, Wanted};
use crate::error::Result;
use crate::finding::{Finding, Severity, Tally};
use crate::text::{counted, printable};
use crate::workspace::{self, Root};

pub const CONSEQUENCE: &str = "the knowledge base was not checked";

/// No client ends a loop of blocks, so we do.
const MOST_BLOCKS: u32 = 3;

#[derive(Debug, PartialEq)]
enum Decision {
    Pass,
    /// Findings remain, but the agent was released from all of them before.
    Remind,
    /// The agent has had its tries.
    Release,
    Block,
}

fn decide(blocking: usize, unreleased: usize, blocks_in_a_row: u32) -> Decision {
    if blocking == 0 {
        Decision::Pass
    } else if unreleased == 0 {
        Decision::Remind
    } else if blocks_in_a_row >= MOST_BLOCKS {
        Decision::Release
    } else {
        Decision::Block
    }
}

pub fn run(payload: &Payload) -> Result<Answer> {
    let root = payload.root()?.configured(None)?;
    let cwd = workspace::absolute(payload.cwd());
    let mut report = check(&root)?;
    // Keys are made first, since the agent's working directory may differ at its next stop.
    let keys: Vec<_> = report
        .findings
        .iter()
        .map(|finding| finding.key().hashed())
        .collect();
    report.rebase(&root.path(), &cwd);

    let state = State::of(payload, &root);
    let mut released = state.as_ref().map(State::released).unwrap_or_default();
    let mut blocking = Vec::new();
    let mut unreleased = Vec::new();
    for (finding, key) in report.findings.iter().zip(keys) {
        if finding.severity.blocks() {
            if !released.take(&key) {
                unreleased.push(finding);
            }
            blocking.push(key);
        }
    }
    let is_repeat = payload.stop_hook_active == Some(true);
    let blocks = match &state {
        Some(state) if is_repeat => state.blocks(),
        _ => 0,
    };

    let command = wording::command(&root, &cwd);
    let remaining = format!(
        "{} left. `{command}` lists them.",
        counted(blocking.len(), "blocking finding")
    );
    Ok(match decide(blocking.len(), unreleased.len(), blocks) {
        Decision::Pass => {
            state.inspect(State::forget_blocks);
            skipped(&report.findings)
        }
        Decision::Remind => notice(&remaining),
        Decision::Release => {
            state.inspect(|state| state.release(Tally::from_iter(blocking)));
            notice(&format!(
                "letting the agent stop after {MOST_BLOCKS} blocks, with {remaining}"
            ))
        }
        Decision::Block => {
            let is_counted = state.is_some_and(|state| state.set_blocks(blocks + 1).is_ok());
            // Blocks that cannot be counted could go on without end.
            if is_counted || !is_repeat {
                Some(
                    json!({ "decision": "block", "reason": wording::orders(unreleased, &command) }),
                )
            } else {
                notice(&remaining)
            }
        }
    })
}

fn check(root: &Root) -> Result<Report> {
    let mut report = Report::default();
    for analysis in Analysis::open_with_nested(root, Wanted::at_least(Severity::High))? {
        report.absorb(
            analysis.report_past_baseline()?,
            &analysis.root().path(),
            &root.path(),
        );
        analysis.discard();
    }
    Ok(report)
}

fn skipped(findings: &[Finding]) -> Answer {
    let first = findings.first()?;
    notice(&format!(
        "{} skipped. {}: {}",
        counted(findings.len(), "file"),
        printable(first.path()),
        printable(first.message())
    ))
}
