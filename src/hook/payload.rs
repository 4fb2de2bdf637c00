//! Reads any client's payload as an `Event`.
//!
//! Clients spell the same field in several ways, and no spelling means two things, so one reader
//! knows them all. What only the sender can say comes from its description in `clients`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::event::{Call, EditedFile, Event, Moment, Script, SessionId};
use super::patch;
use super::written::{Hunk, Written};
use crate::clients::{Client, ToolKind};

const PATH_KEYS: [&str; 4] = ["file_path", "filePath", "path", "notebook_path"];

/// The first of these fields that holds text.
fn text(object: &Value, keys: &[&str]) -> Option<String> {
    let mut texts = keys.iter().filter_map(|key| object[key].as_str());
    texts.find(|text| !text.is_empty()).map(str::to_owned)
}

/// The first of these fields that is there.
fn field<'a>(object: &'a Value, keys: &[&str]) -> &'a Value {
    keys.iter()
        .find_map(|key| object.get(key))
        .unwrap_or(&Value::Null)
}

pub fn event(payload: &Value, client: &Client) -> Event {
    let name = payload["hook_event_name"].as_str();
    let moment = match name {
        Some("UserPromptSubmit" | "BeforeAgent" | "beforeSubmitPrompt") => Moment::Prompt,
        // Copilot CLI's own payloads name no event.
        None if payload.get("prompt").is_some() => Moment::Prompt,
        Some("PreCompress" | "preCompact") => Moment::Compaction,
        _ if payload["source"] == "compact" => Moment::Compaction,
        Some("PreToolUse") => Moment::BeforeCall,
        _ => Moment::Other,
    };
    let session = text(payload, &["session_id", "sessionId", "conversation_id"]);
    let mode = text(payload, &["permission_mode", "composer_mode"]);
    let call = call(payload, client);
    Event {
        session: session.map_or(SessionId::Unnamed, SessionId::Named),
        agent: text(
            payload,
            &[
                "agent_id",
                "agentId",
                "subagent_id",
                "agentName",
                "agent_name",
            ],
        ),
        turn: text(payload, &["turn_id", "prompt_id"]),
        moment,
        is_plan_mode: matches!(mode.as_deref(), Some("plan" | "spec")),
        is_first_stop: client.marks_first_stop
            && (payload["stop_hook_active"] == false || payload["loop_count"] == 0),
        is_interrupted: payload["status"] == "aborted" || payload["status"] == "error",
        cwd: text(payload, &["cwd"])
            .map(PathBuf::from)
            .or_else(|| workspace(payload, call.as_ref())),
        call,
        budget: client.answers.budget,
        wiring: 0,
    }
}

/// The one of an editor's folders that holds the edited file, or else the first.
fn workspace(payload: &Value, call: Option<&Call>) -> Option<PathBuf> {
    let roots = payload["workspace_roots"].as_array()?;
    let roots: Vec<&str> = roots.iter().filter_map(Value::as_str).collect();
    let file = call.and_then(|call| call.files.first());
    let holds_file =
        |root: &&&str| file.is_some_and(|file| PathBuf::from(&file.name).starts_with(root));
    let root = roots.iter().find(holds_file).or(roots.first())?;
    Some(root.into())
}

fn call(payload: &Value, client: &Client) -> Option<Call> {
    // Cursor's older events have the tool's input among their own fields.
    let (tool, input) = match payload["hook_event_name"].as_str() {
        Some("beforeShellExecution" | "afterShellExecution") => {
            ("Shell".to_owned(), json!({ "command": payload["command"] }))
        }
        Some("afterFileEdit") => (
            "Write".to_owned(),
            json!({ "file_path": payload["file_path"], "edits": payload["edits"] }),
        ),
        _ => {
            let sent = payload.get("toolArgs").or(payload.get("tool_input"))?;
            // Text is an object in JSON, or else a patch.
            let decoded = sent.as_str().and_then(|text| text.parse().ok());
            (
                text(payload, &["tool_name", "toolName"]).unwrap_or_default(),
                decoded.unwrap_or_else(|| sent.clone()),
            )
        }
    };
    let response = &payload["tool_response"];
    let mut call = Call::default();
    match client.kind_of(&tool) {
        ToolKind::Shell(dialect) => {
            let folder = text(
                &input,
                &[
                    "cwd",
                    "working_directory",
                    "workdir",
                    "dir_path",
                    "directory",
                ],
            );
            call.script = text(&input, &["command"]).map(|text| Script {
                dialect,
                text,
                folder: folder.unwrap_or_default().into(),
            });
            call.files = changed_by_script(&response["bashEditDiff"]);
        }
        // Some clients run the hooks after a call that failed too.
        ToolKind::Writer if response["error"].is_null() && input["command"] != "view" => {
            call.files = files(&input, response, client)
        }
        ToolKind::Finisher => call.is_finishing = true,
        ToolKind::Writer | ToolKind::Other => {}
    }
    Some(Call {
        tool,
        input,
        ..call
    })
}

fn files(input: &Value, response: &Value, client: &Client) -> Vec<EditedFile> {
    let stated = text(input, &["command", "input", "patch", "patchText"]);
    if let Some(patch) = input
        .as_str()
        .or(stated.as_deref())
        .filter(|text| text.contains("*** "))
    {
        return patch::edits(patch);
    } else if let Some(name) = text(input, &PATH_KEYS) {
        let unstated = if client.states_what_it_wrote {
            Written::NOTHING
        } else {
            Written::Unstated
        };
        return vec![EditedFile {
            name,
            written: written(input, response).unwrap_or(unstated),
        }];
    }
    let parts = input["replacements"].as_array().into_iter().flatten();
    parts
        .flat_map(|part| files(part, &Value::Null, client))
        .collect()
}

fn written(input: &Value, response: &Value) -> Option<Written> {
    let shown = response["returnDisplay"].get("originalContent");
    // A large update has no original either, so without a `type` only a short answer means a new file.
    let is_created = response["type"] == "create"
        || response.get("type").is_none()
            && response.get("originalFile").is_some_and(Value::is_null)
            && input["content"].is_string()
        || shown.is_some_and(Value::is_null)
        || input["file_text"].is_string();
    if response["staged"] == true {
        Some(Written::NOTHING)
    } else if let Some(original) = shown.unwrap_or(&response["originalFile"]).as_str() {
        Some(Written::Over(original.to_owned()))
    } else if let Some(hunks) = hunks(&response["structuredPatch"]) {
        Some(Written::Hunks(hunks))
    } else if is_created {
        Some(Written::WholePage)
    } else {
        let edit = match input["edits"].as_array().map(Vec::as_slice) {
            Some([only]) => only,
            _ => input,
        };
        Written::replacing(
            field(edit, &["old_string", "old_str", "oldString", "oldText"]),
            field(edit, &["new_string", "new_str", "newString", "newText"]),
        )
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
