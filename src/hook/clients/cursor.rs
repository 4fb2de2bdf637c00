//! Cursor. Hooks that are wired for Claude Code get these payloads too.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Client, fields};
use crate::hook::answer::{Answer, Budget, Message};
use crate::hook::event::{Call, Event, Moment};
use crate::hook::written::Written;

pub struct Cursor;

impl Client for Cursor {
    fn is_sender_of(&self, payload: &Value) -> bool {
        payload.get("cursor_version").is_some() || payload.get("workspace_roots").is_some()
    }

    fn event(&self, payload: &Value) -> Event {
        let common = fields::common(payload);
        let moment = match payload["hook_event_name"].as_str() {
            Some("beforeSubmitPrompt") => Moment::Prompt,
            Some("preCompact") => Moment::Compaction,
            _ => Moment::Other,
        };
        let call = call(payload);
        Event {
            agent: fields::text(payload, &["subagent_id"]),
            moment,
            is_plan_mode: payload["composer_mode"] == "plan",
            is_first_stop: payload["loop_count"] == 0,
            is_interrupted: payload["status"] == "aborted" || payload["status"] == "error",
            cwd: common.cwd.or_else(|| workspace(payload, call.as_ref())),
            call,
            // It drops all that the hooks of one call say if that passes 10,000, and we have two.
            budget: Budget::Utf16Units(4_800),
            ..common
        }
    }

    /// It shows the user nothing at a stop, but its log of hooks has the notice.
    fn lines(&self, answer: Answer) -> Vec<Value> {
        let message = answer.to_agent.map(fields::without_asking);
        let line = message.map(|message| match message {
            Message::Briefing(text) | Message::News(text) => json!({ "additional_context": text }),
            Message::Block(reason) => json!({ "followup_message": reason }),
            Message::Ask(reason) | Message::Deny(reason) => {
                json!({ "permission": "deny", "user_message": reason, "agent_message": reason })
            }
        });
        fields::with_system_message(line, answer.notice)
    }
}

/// The one of the window's folders that holds the edited file, or else the first.
fn workspace(payload: &Value, call: Option<&Call>) -> Option<PathBuf> {
    let roots = payload["workspace_roots"].as_array()?;
    let roots: Vec<&str> = roots.iter().filter_map(Value::as_str).collect();
    let file = call.and_then(|call| call.files.first());
    let holds_file =
        |root: &&&str| file.is_some_and(|file| PathBuf::from(&file.name).starts_with(root));
    let root = roots.iter().find(holds_file).or(roots.first())?;
    Some(root.into())
}

fn call(payload: &Value) -> Option<Call> {
    // The older events have the tool's input among their own fields.
    let (tool, input) = match payload["hook_event_name"].as_str() {
        Some("beforeShellExecution" | "afterShellExecution") => {
            ("Shell", json!({ "command": payload["command"] }))
        }
        Some("afterFileEdit") => {
            let input = json!({ "file_path": payload["file_path"], "edits": payload["edits"] });
            ("Write", input)
        }
        _ => (
            payload["tool_name"].as_str()?,
            payload["tool_input"].clone(),
        ),
    };
    let mut call = Call {
        tool: tool.to_owned(),
        ..Call::default()
    };
    match tool {
        "Shell" => {
            let folder_keys = ["cwd", "working_directory"];
            call.script = fields::script(fields::SYSTEM_SHELL, &input, &folder_keys);
        }
        "Write" | "Delete" => call.files = fields::file(&input, &["file_path"], written(&input)),
        _ => {}
    }
    Some(Call { input, ..call })
}

/// `Write` sends the whole new text, and not the old.
fn written(input: &Value) -> Written {
    let edit = match input["edits"].as_array().map(Vec::as_slice) {
        Some([only]) => only,
        _ => input,
    };
    Written::replacing(&edit["old_string"], &edit["new_string"]).unwrap_or(Written::Unstated)
}
