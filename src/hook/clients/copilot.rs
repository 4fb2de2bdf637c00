//! GitHub Copilot CLI. Hooks that are wired for Claude Code get Claude's names for the payload's
//! fields and for the tools, but not for the tools' arguments.

use serde_json::{Value, json};

use super::{Client, fields};
use crate::hook::answer::{Answer, Budget, Message};
use crate::hook::event::{Call, Event, Moment};
use crate::hook::patch;
use crate::hook::written::Written;
use crate::shell::Dialect;

pub struct Copilot;

impl Client for Copilot {
    fn is_sender_of(&self, payload: &Value) -> bool {
        payload.get("sessionId").is_some() || payload.get("timestamp").is_some()
    }

    /// Its own payloads name no event.
    fn event(&self, payload: &Value) -> Event {
        let moment = match payload.get("prompt") {
            Some(_) => Moment::Prompt,
            None => Moment::Other,
        };
        Event {
            agent: fields::text(payload, &["agentId", "agent_id", "agentName", "agent_name"]),
            moment,
            is_first_stop: payload["stop_hook_active"] == false,
            call: call(payload),
            // It keeps 10 kB of all that the hooks of one call say, and we have two.
            budget: Budget::Bytes(4_800),
            ..fields::common(payload)
        }
    }

    fn lines(&self, answer: Answer) -> Vec<Value> {
        let notice = answer
            .notice
            .map(|text| json!({ "type": "progress", "message": text }));
        let line = answer.to_agent.map(|message| match message {
            Message::Briefing(text) | Message::News(text) => json!({ "additionalContext": text }),
            Message::Block(reason) => json!({ "decision": "block", "reason": reason }),
            Message::Ask(reason) => permission("ask", &reason),
            Message::Deny(reason) => permission("deny", &reason),
        });
        notice.into_iter().chain(line).collect()
    }
}

/// In the shapes of both wirings.
fn permission(decision: &str, reason: &str) -> Value {
    let mut line = fields::permission(decision, reason);
    line["permissionDecision"] = decision.into();
    line["permissionDecisionReason"] = reason.into();
    line
}

fn call(payload: &Value) -> Option<Call> {
    let tool = fields::text(payload, &["toolName", "tool_name"])?;
    let sent = payload.get("toolArgs").unwrap_or(&payload["tool_input"]);
    // Text is an object in JSON, or else a patch.
    let decoded = sent.as_str().and_then(|text| text.parse().ok());
    let input: Value = decoded.unwrap_or_else(|| sent.clone());

    let mut call = Call::default();
    match tool.as_str() {
        "bash" => call.script = fields::script(Dialect::Posix, &input, &[]),
        "powershell" | "PowerShell" => {
            call.script = fields::script(Dialect::PowerShell, &input, &[]);
        }
        "Bash" => call.script = fields::script(fields::SYSTEM_SHELL, &input, &[]),
        "create" | "edit" | "str_replace_editor" | "apply_patch" | "Write" | "Edit"
            if input["command"] != "view" =>
        {
            let stated_patch = fields::text(&input, &["input", "patch"]);
            call.files = match input.as_str().or(stated_patch.as_deref()) {
                Some(text) => patch::edits(text),
                None => fields::file(&input, &["path", "file_path"], written(&input)),
            };
        }
        _ => {}
    }
    Some(Call {
        tool,
        input,
        ..call
    })
}

/// `create` refuses a file that exists.
fn written(input: &Value) -> Written {
    if input["file_text"].is_string() {
        return Written::WholePage;
    }
    Written::replacing(&input["old_str"], &input["new_str"]).unwrap_or(Written::Unstated)
}
