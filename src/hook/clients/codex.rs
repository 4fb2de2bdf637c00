//! Codex, which speaks as Claude Code does, within narrower limits.

use serde_json::Value;

use super::claude::Claude;
use super::{Client, fields};
use crate::hook::answer::{Answer, Budget};
use crate::hook::event::Event;

pub struct Codex;

impl Client for Codex {
    /// Its SessionStart has no turn, so only the name of the transcript tells.
    fn is_sender_of(&self, payload: &Value) -> bool {
        let transcript = payload["transcript_path"].as_str().unwrap_or_default();
        let name = transcript.rsplit(['/', '\\']).next().unwrap_or_default();
        payload.get("turn_id").is_some() || name.starts_with("rollout-")
    }

    fn event(&self, payload: &Value) -> Event {
        Event {
            turn: fields::text(payload, &["turn_id"]),
            // Of more than 10,000, it keeps the head and the tail.
            budget: Budget::Bytes(9_800),
            ..Claude.event(payload)
        }
    }

    fn lines(&self, mut answer: Answer) -> Vec<Value> {
        answer.to_agent = answer.to_agent.map(fields::without_asking);
        Claude.lines(answer)
    }
}
