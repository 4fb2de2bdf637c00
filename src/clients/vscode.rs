//! VS Code's agent, which loads Copilot CLI's files and ignores their matchers.
//!
//! See `chatHookService.ts` and `toolCallingLoop.ts` in <https://github.com/microsoft/vscode-copilot-chat>.

use serde_json::{Value, json};

use super::answers::{Answers, Message};
use super::settings::Names;
use super::{Client, SYSTEM_SHELL, Tools, claude, transcript_has};

pub static VSCODE: Client = Client {
    id: "vscode",
    // What Copilot CLI sends to Claude Code's hooks has a reason for a stop, and no id for a call.
    is_sender_of: |payload| {
        let is_stop = payload["hook_event_name"] == "Stop" && payload.get("stop_reason").is_none();
        transcript_has(payload, "copilot-chat/")
            || payload["timestamp"].is_string() && (is_stop || payload.get("tool_use_id").is_some())
    },
    tools: Tools {
        writers: Names(
            "create_file replace_string_in_file multi_replace_string_in_file insert_edit_into_file apply_patch",
        ),
        shells: &[("run_in_terminal", SYSTEM_SHELL)],
        readers: None,
        finisher: None,
    },
    states_what_it_wrote: false,
    answers: Answers {
        words,
        ..claude::ANSWERS
    },
    wiring: None,
    settings: None,
    ..claude::CLAUDE
};

/// It reads a block at a stop only in the nested form, and one at a subagent's stop only in the plain one.
fn words(message: Message) -> Value {
    let mut line = claude::words(message);
    if line["decision"] == "block" {
        line["hookSpecificOutput"] =
            json!({ "hookEventName": "Stop", "decision": "block", "reason": line["reason"] });
    }
    line
}
