//! Gemini CLI.

use serde_json::{Value, json};

use super::{Client, fields};
use crate::hook::answer::{Answer, Message};
use crate::hook::event::{Call, Event, Moment};
use crate::hook::written::Written;

pub struct Gemini;

impl Client for Gemini {
    fn is_sender_of(&self, payload: &Value) -> bool {
        match payload["hook_event_name"].as_str() {
            Some("BeforeAgent" | "AfterAgent" | "BeforeTool" | "AfterTool" | "PreCompress") => true,
            Some("SessionStart") => payload.get("timestamp").is_some(),
            _ => false,
        }
    }

    /// Its `stop_hook_active` is false again after each tool call, so it tells nothing.
    fn event(&self, payload: &Value) -> Event {
        let moment = match payload["hook_event_name"].as_str() {
            Some("BeforeAgent") => Moment::Prompt,
            Some("PreCompress") => Moment::Compaction,
            _ => Moment::Other,
        };
        Event {
            moment,
            call: call(payload),
            ..fields::common(payload)
        }
    }

    fn lines(&self, answer: Answer) -> Vec<Value> {
        let line = answer.to_agent.map(|message| match message {
            Message::Briefing(text) => {
                let mut line = fields::added_context("SessionStart", &text);
                // Copilot CLI sends Claude Code's hooks a SessionStart that looks the same.
                line["additionalContext"] = text.into();
                line
            }
            Message::News(text) => fields::added_context("AfterTool", &text),
            Message::Block(reason) => json!({ "decision": "block", "reason": reason }),
            Message::Ask(reason) => {
                json!({ "decision": "ask", "reason": reason, "systemMessage": reason })
            }
            Message::Deny(reason) => json!({ "decision": "deny", "reason": reason }),
        });
        fields::with_system_message(line, answer.notice)
    }
}

fn call(payload: &Value) -> Option<Call> {
    let input = &payload["tool_input"];
    let response = &payload["tool_response"];
    let mut call = Call {
        tool: fields::text(payload, &["tool_name"])?,
        input: input.clone(),
        ..Call::default()
    };
    match call.tool.as_str() {
        "run_shell_command" => {
            call.script = fields::script(fields::SYSTEM_SHELL, input, &["dir_path", "directory"]);
        }
        // The hooks run after a call that failed too.
        "write_file" | "replace" if response["error"].is_null() => {
            let written = written(input, &response["returnDisplay"]);
            call.files = fields::file(input, &["file_path"], written);
        }
        _ => {}
    }
    Some(call)
}

fn written(input: &Value, shown: &Value) -> Written {
    match shown.get("originalContent") {
        Some(Value::String(original)) => Written::Over(original.clone()),
        Some(_) => Written::WholePage,
        None => Written::replacing(&input["old_string"], &input["new_string"])
            .unwrap_or(Written::Unstated),
    }
}
