//! What a hook says, and how it fails open.

use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};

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

/// The same, given up after `deadline`. The work is left behind, to end with the process.
pub fn answer_within(
    deadline: Duration,
    consequence: &'static str,
    work: impl FnOnce() -> Answer + Send + 'static,
) -> Answer {
    const STACK_BYTES: usize = 8 << 20;
    let (sender, receiver) = mpsc::channel();
    if let Err(error) = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || sender.send(work()))
    {
        return failure(consequence, &Error::at("starting a thread", error));
    }
    receiver.recv_timeout(deadline).unwrap_or_else(|_| {
        failure(
            consequence,
            &Error::new(format!("no result after {} seconds", deadline.as_secs())),
        )
    })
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
    fn a_missed_deadline_is_a_notice_and_no_block() {
        let (_keep_waiting, never) = mpsc::channel::<()>();
        let answer = answer_within(Duration::ZERO, "not checked", move || {
            never.recv().ok().map(|()| json!({ "decision": "block" }))
        });
        assert_eq!(
            answer,
            Some(json!({ "systemMessage": "kbcheck: not checked: no result after 0 seconds" }))
        );
    }
}
