//! What a hook says, and how it fails open.

use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};

use super::kbs::Where;
use super::payload::Payload;
use crate::error::{Error, Result, isolated};
use crate::text::shorten;

/// `None` is silence.
pub type Answer = Option<Value>;

/// Runs a hook on the payload from stdin. `consequence` tells the user what a failure means.
pub fn answer(consequence: &str, hook: impl FnOnce(&Payload) -> Result<Answer>) -> Answer {
    isolated("the hook", || hook(&Payload::from_stdin()?))
        .unwrap_or_else(|error| failure(consequence, &error))
}

/// `hook`, where `place` lets it act.
pub fn only(
    place: Where,
    hook: impl FnOnce(&Payload) -> Result<Answer>,
) -> impl FnOnce(&Payload) -> Result<Answer> {
    move |payload| {
        if place == Where::IfConfigured && place.roots(payload)?.is_empty() {
            return Ok(None);
        }
        hook(payload)
    }
}

/// `None` after `deadline`. The work is left behind, to end with the process.
pub fn answer_within(
    deadline: Duration,
    work: impl FnOnce() -> Answer + Send + 'static,
) -> Option<Answer> {
    const STACK_BYTES: usize = 8 << 20;
    let (sender, receiver) = mpsc::channel();
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    // Without the thread there is no sender either, so the wait ends at once.
    let _ = thread.spawn(move || sender.send(work()));
    receiver.recv_timeout(deadline).ok()
}

pub fn missed_deadline(consequence: &str, deadline: Duration) -> Answer {
    failure(
        consequence,
        &Error::new(format!("no result after {} seconds", deadline.as_secs())),
    )
}

fn failure(consequence: &str, error: &Error) -> Answer {
    notice(&format!("{consequence}: {error}"))
}

/// Shown to the user, and not to the model.
pub fn notice(text: &str) -> Answer {
    Some(json!({ "systemMessage": format!("kbcheck: {}", shorten(text, 1000)) }))
}

pub fn added_context(event: &str, text: &str) -> Value {
    json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": text } })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_after_the_deadline_is_dropped() {
        let (_keep_waiting, never) = mpsc::channel::<()>();
        let answer = answer_within(Duration::ZERO, move || {
            never.recv().ok().map(|()| json!({ "decision": "block" }))
        });
        assert_eq!(answer, None);
    }
}
