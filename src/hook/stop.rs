//! Stop and SubagentStop: keeps the agent working while CRITICAL or HIGH findings remain.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde_json::json;

use super::state::State;
use super::{Answer, Payload, notice};
use crate::engine::{self, Options};
use crate::error::Result;
use crate::finding::Finding;
use crate::text::{counted, fingerprint, printable, shorten};
use crate::workspace;

pub const CONSEQUENCE: &str = "the knowledge base was not checked";

/// Neither client ends a loop of blocks, so we do.
const MOST_BLOCKS: u32 = 3;
const REASON_UNITS: usize = 4000;

pub fn run(payload: &Payload) -> Result<Answer> {
    let root = payload.root()?.configured(None)?;
    let cwd = workspace::absolute(payload.cwd());
    let mut report = engine::run(
        &root,
        Options {
            only_blocking: true,
            ..Options::default()
        },
    )?;
    let keys = keys(&report.findings, &root.path().to_string_lossy());
    report.rebase(&root.path(), &cwd);
    let (blocking, skipped): (Vec<_>, Vec<_>) = report
        .findings
        .iter()
        .zip(keys)
        .partition(|(finding, _)| finding.severity.blocks());
    if blocking.is_empty() {
        State::of(payload).inspect(State::forget_blocks);
        return Ok(skipped.first().and_then(|(first, _)| {
            notice(&format!(
                "{} skipped. {}: {}",
                counted(skipped.len(), "file"),
                printable(&first.path),
                printable(first.message())
            ))
        }));
    }

    let state = State::of(payload);
    let released = state.as_ref().map(State::released).unwrap_or_default();
    let new: Vec<&Finding> = blocking
        .iter()
        .filter(|(_, key)| !released.contains(key))
        .map(|(finding, _)| *finding)
        .collect();
    let is_repeat = payload.stop_hook_active == Some(true);
    let blocks = state
        .as_ref()
        .filter(|_| is_repeat)
        .map_or(0, State::blocks);
    let command = if cwd.starts_with(root.path()) {
        "kbcheck".to_owned()
    } else {
        format!(
            "kbcheck \"{}\"",
            printable(&workspace::shown(&root.path(), &cwd))
        )
    };
    let remaining = format!(
        "{} left. `{command}` lists them.",
        counted(blocking.len(), "blocking finding")
    );
    if new.is_empty() {
        return Ok(notice(&remaining));
    } else if blocks >= MOST_BLOCKS {
        state.inspect(|state| {
            state.release(
                released
                    .into_iter()
                    .chain(blocking.iter().map(|(_, key)| *key)),
            )
        });
        return Ok(notice(&format!(
            "letting the agent stop after {MOST_BLOCKS} blocks, with {remaining}"
        )));
    }
    let is_counted = state.is_some_and(|state| state.set_blocks(blocks + 1).is_ok());
    Ok(if is_counted || !is_repeat {
        Some(json!({ "decision": "block", "reason": reason(new, &command) }))
    } else {
        notice(&remaining)
    })
}

/// What identifies each finding within a session: like a baseline's key, with a number for each repeat.
fn keys(findings: &[Finding], root: &str) -> Vec<u64> {
    let mut repeats = FxHashMap::<u64, u64>::default();
    let key = |finding: &Finding| {
        let first =
            fingerprint(&[root, &finding.path, finding.rule, &finding.fault.subject].join("\0"));
        first.wrapping_add(
            *repeats
                .entry(first)
                .and_modify(|count| *count += 1)
                .or_default(),
        )
    };
    findings.iter().map(key).collect()
}

fn reason(mut findings: Vec<&Finding>, command: &str) -> String {
    const LINE_CHARACTERS: usize = 900;
    findings.sort_by_key(|finding| Reverse(finding.severity));
    let units = |text: &str| text.encode_utf16().count();
    let closing =
        |rest: usize| format!("…and {rest} more. `{command} --format concise` lists them all.");
    let mut text = format!(
        "The knowledge base has {} to repair before you stop:\n",
        counted(findings.len(), "finding")
    );
    for (shown, finding) in findings.iter().enumerate() {
        let line = format!(
            "- {}:{} {} [{}] {}. Repair: {}",
            finding.path,
            finding.line,
            finding.severity,
            finding.rule,
            finding.message(),
            finding.help()
        );
        let line = format!("{}\n", shorten(&printable(&line), LINE_CHARACTERS));
        if units(&text) + units(&line) + units(&closing(findings.len())) > REASON_UNITS {
            return text + &closing(findings.len() - shown);
        }
        text += &line;
    }
    text
}
