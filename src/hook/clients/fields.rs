//! What the clients' payloads and answers have in common.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::hook::answer::Message;
use crate::hook::event::{EditedFile, Event, Script, SessionId};
use crate::hook::written::Written;
use crate::shell::Dialect;

/// What a tool runs that is named only as a shell.
pub const SYSTEM_SHELL: Dialect = if cfg!(windows) {
    Dialect::PowerShell
} else {
    Dialect::Posix
};

/// The first of these fields that holds text.
pub fn text(object: &Value, keys: &[&str]) -> Option<String> {
    let mut texts = keys.iter().filter_map(|key| object[key].as_str());
    texts.find(|text| !text.is_empty()).map(str::to_owned)
}

/// An event with what every client says alike.
pub fn common(payload: &Value) -> Event {
    let session = text(payload, &["session_id", "sessionId", "conversation_id"]);
    Event {
        session: session.map_or(SessionId::Unnamed, SessionId::Named),
        cwd: text(payload, &["cwd"]).map(PathBuf::from),
        is_plan_mode: payload["permission_mode"] == "plan",
        ..Event::default()
    }
}

pub fn script(dialect: Dialect, input: &Value, folder_keys: &[&str]) -> Option<Script> {
    Some(Script {
        dialect,
        text: text(input, &["command"])?,
        folder: text(input, folder_keys).unwrap_or_default().into(),
    })
}

/// The file that one of these fields names.
pub fn file(input: &Value, keys: &[&str], written: Written) -> Vec<EditedFile> {
    Vec::from_iter(text(input, keys).map(|name| EditedFile { name, written }))
}

/// For a client that lets a call through when a hook asks.
pub fn without_asking(message: Message) -> Message {
    match message {
        Message::Ask(reason) => Message::Deny(format!(
            "{reason} That needs the user's word, and this client cannot ask for it. Ask the user to do it."
        )),
        other => other,
    }
}

pub fn added_context(event: &str, text: &str) -> Value {
    json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": text } })
}

pub fn permission(decision: &str, reason: &str) -> Value {
    json!({
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": decision,
            "permissionDecisionReason": reason,
        }
    })
}

/// One line that holds both, if there is either.
pub fn with_system_message(mut line: Option<Value>, notice: Option<String>) -> Vec<Value> {
    if let Some(notice) = notice {
        line.get_or_insert_default()["systemMessage"] = notice.into();
    }
    Vec::from_iter(line)
}
