//! Claude Code.

use serde_json::{Value, json};

use super::{Client, fields};
use crate::hook::answer::{Answer, Message};
use crate::hook::event::{Call, EditedFile, Event, Moment};
use crate::hook::patch;
use crate::hook::written::{Hunk, Written};
use crate::shell::Dialect;

pub struct Claude;

impl Client for Claude {
    fn is_sender_of(&self, payload: &Value) -> bool {
        payload.get("prompt_id").is_some()
    }

    fn event(&self, payload: &Value) -> Event {
        let moment = if payload["hook_event_name"] == "UserPromptSubmit" {
            Moment::Prompt
        } else if payload["source"] == "compact" {
            Moment::Compaction
        } else {
            Moment::Other
        };
        Event {
            agent: fields::text(payload, &["agent_id"]),
            turn: fields::text(payload, &["prompt_id"]),
            moment,
            is_first_stop: payload["stop_hook_active"] == false,
            call: call(payload),
            ..fields::common(payload)
        }
    }

    fn lines(&self, answer: Answer) -> Vec<Value> {
        let line = answer.to_agent.map(|message| match message {
            Message::Briefing(text) => fields::added_context("SessionStart", &text),
            Message::News(text) => fields::added_context("PostToolUse", &text),
            Message::Block(reason) => json!({ "decision": "block", "reason": reason }),
            Message::Ask(reason) => fields::permission("ask", &reason),
            Message::Deny(reason) => fields::permission("deny", &reason),
        });
        fields::with_system_message(line, answer.notice)
    }
}

fn call(payload: &Value) -> Option<Call> {
    let input = payload.get("tool_input")?;
    let response = &payload["tool_response"];
    let mut call = Call {
        tool: fields::text(payload, &["tool_name"]).unwrap_or_default(),
        input: input.clone(),
        ..Call::default()
    };
    match call.tool.as_str() {
        "Read" | "Grep" | "Glob" | "NotebookRead" => {}
        "Bash" => call.script = fields::script(Dialect::Posix, input, &[]),
        "PowerShell" => call.script = fields::script(Dialect::PowerShell, input, &[]),
        "Shell" => call.script = fields::script(fields::SYSTEM_SHELL, input, &[]),
        "apply_patch" => call.files = patch::edits(input["command"].as_str().unwrap_or_default()),
        _ => {
            let keys = ["file_path", "notebook_path"];
            call.files = fields::file(input, &keys, written(input, response));
        }
    }
    call.files
        .extend(changed_by_script(&response["bashEditDiff"]));
    Some(call)
}

fn written(input: &Value, response: &Value) -> Written {
    // A large update has no original either, so without a `type` only a short answer means a new file.
    let is_created = response["type"] == "create"
        || response.get("type").is_none()
            && response.get("originalFile").is_some_and(Value::is_null)
            && input["content"].is_string();

    if response["staged"] == true {
        Written::NOTHING
    } else if let Some(original) = response["originalFile"].as_str() {
        Written::Over(original.to_owned())
    } else if let Some(hunks) = hunks(&response["structuredPatch"]) {
        Written::Hunks(hunks)
    } else if is_created {
        Written::WholePage
    } else {
        Written::replacing(&input["old_string"], &input["new_string"]).unwrap_or(Written::NOTHING)
    }
}

/// Only the first few files come with their hunks.
fn changed_by_script(diff: &Value) -> Vec<EditedFile> {
    let described = diff["files"].as_array().map_or(&[][..], Vec::as_slice);
    let names = diff["changedFiles"].as_array().into_iter().flatten();
    let edited = |name: &str| {
        let own = described.iter().find(|file| file["filePath"] == name);
        let hunks = own.and_then(|file| hunks(&file["hunks"]));
        EditedFile {
            name: name.to_owned(),
            written: hunks.map_or(Written::Unstated, Written::Hunks),
        }
    };
    names.filter_map(Value::as_str).map(edited).collect()
}

fn hunks(patch: &Value) -> Option<Vec<Hunk>> {
    let hunk = |stated: &Value| {
        let first = stated["newStart"].as_u64().unwrap_or_default();
        let mut hunk = Hunk::starting_at(usize::try_from(first.saturating_sub(1)).ok());
        let lines = stated["lines"].as_array().into_iter().flatten();
        for line in lines.filter_map(Value::as_str) {
            hunk.push(line);
        }
        hunk
    };
    let stated = patch.as_array().filter(|hunks| !hunks.is_empty())?;
    Some(stated.iter().map(hunk).collect())
}
