//! One adapter for each client, which turns its payload into our event, and our answer into its words.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod fields;
mod gemini;

use serde_json::Value;

use super::{Answer, Event};

pub trait Client: Sync {
    /// Whether the payload has this client's mark. The first client that finds its own is the sender.
    fn is_sender_of(&self, payload: &Value) -> bool;

    fn event(&self, payload: &Value) -> Event;

    /// What to print, one value to a line. None is silence.
    fn lines(&self, answer: Answer) -> Vec<Value>;
}

/// Clients that we do not know mostly copy this one.
pub const USUAL: &dyn Client = &claude::Claude;

/// The payload decides, and not the wiring, since Cursor and Copilot CLI also run Claude Code's hooks.
pub fn recognise(payload: &Value) -> &'static dyn Client {
    const CLIENTS: [&dyn Client; 5] = [
        &cursor::Cursor,
        &codex::Codex,
        &gemini::Gemini,
        &claude::Claude,
        &copilot::Copilot,
    ];
    let sender = CLIENTS.into_iter().find(|it| it.is_sender_of(payload));
    sender.unwrap_or(USUAL)
}
