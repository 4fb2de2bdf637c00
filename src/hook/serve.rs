//! Takes a hook from its client's payload to its client's words, and fails open.

use std::env;
use std::io::{IsTerminal, Read};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;

use serde_json::Value;

use super::event::SessionId;
use super::{Answer, Event, Where, payload};
use crate::clients::{self, Client};
use crate::error::{Error, Result, isolated};
use crate::limits;
use crate::text::{encoding, fingerprint};

/// When a hook gives up. Its work is left behind, to end with the process.
#[derive(Clone, Copy)]
pub enum Deadline {
    Never,
    WithNotice(Duration),
    InSilence(Duration),
}

/// Runs a hook on the payload from stdin, and gives the lines to print. `consequence` tells the user
/// what a failure means.
pub fn serve(
    consequence: &str,
    deadline: Deadline,
    hook: impl FnOnce(&Event) -> Result<Answer> + Send + 'static,
) -> Vec<Value> {
    let recognised: Arc<OnceLock<&Client>> = Arc::default();
    let shared = Arc::clone(&recognised);
    let work = move || {
        isolated("the hook", || {
            let Some(payload) = read_payload()? else {
                return hook(&by_hand());
            };
            let client = shared.get_or_init(|| clients::sender_of(&payload));
            ::log::debug!("the payload is from {}", client.id);
            hook(&Event {
                wiring: wiring_of(&payload),
                ..payload::event(&payload, client)
            })
        })
    };
    let outcome = match deadline {
        Deadline::Never => work(),
        Deadline::InSilence(limit) => within(limit, work).unwrap_or(Ok(Answer::silence())),
        Deadline::WithNotice(limit) => within(limit, work).unwrap_or_else(|| {
            let seconds = limit.as_secs();
            Err(Error::new(format!("no result after {seconds} seconds")))
        }),
    };
    let answer = outcome.unwrap_or_else(|error| Answer::notice(&format!("{consequence}: {error}")));
    let client = recognised
        .get()
        .copied()
        .unwrap_or(&clients::claude::CLAUDE);
    client.answers.lines(answer.to_agent, answer.notice)
}

/// `hook`, where `place` lets it act.
pub fn only(
    place: Where,
    hook: impl FnOnce(&Event) -> Result<Answer>,
) -> impl FnOnce(&Event) -> Result<Answer> {
    move |event| {
        if place == Where::IfConfigured && place.roots(event)?.is_empty() {
            return Ok(Answer::silence());
        }
        hook(event)
    }
}

/// `None` for empty input, or a terminal.
fn read_payload() -> Result<Option<Value>> {
    let error = |cause: &dyn std::fmt::Display| Error::at("the hook's input", cause);
    let mut bytes = Vec::new();
    if !std::io::stdin().is_terminal() {
        std::io::stdin()
            .take(limits::PAYLOAD_BYTES as u64 + 1)
            .read_to_end(&mut bytes)
            .map_err(|cause| error(&cause))?;
    }
    if bytes.len() > limits::PAYLOAD_BYTES {
        let most = limits::PAYLOAD_BYTES;
        return Err(error(&format!("it is larger than {most} bytes")));
    }
    let bytes = encoding::without_lone_surrogates(bytes);
    // PowerShell adds a BOM to one that the client has already sent.
    let mut json = bytes.as_slice();
    while let Some(rest) = json.strip_prefix("\u{feff}".as_bytes()) {
        json = rest;
    }
    if json.trim_ascii().is_empty() {
        return Ok(None);
    }
    let fields = serde_json::from_slice(json).map_err(|cause| error(&cause))?;
    Ok(Some(Value::Object(fields)))
}

fn by_hand() -> Event {
    Event {
        session: SessionId::Absent,
        is_first_stop: true,
        ..Event::default()
    }
}

/// Two wirings differ in their flags, in the plugin that runs them, or in the event's name.
fn wiring_of(payload: &Value) -> u64 {
    let flags: Vec<_> = env::args_os().skip(1).collect();
    let plugin = env::var_os("CLAUDE_PLUGIN_ROOT");
    let name = &payload["hook_event_name"];
    fingerprint(&format!("{flags:?} {plugin:?} {name}"))
}

fn within<T: Send + 'static>(
    limit: Duration,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    const STACK_BYTES: usize = 8 << 20;
    let (sender, receiver) = mpsc::channel();
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    // Without the thread there is no sender either, so the wait ends at once.
    let _ = thread.spawn(move || sender.send(work()).is_ok());
    receiver.recv_timeout(limit).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_after_the_deadline_is_dropped() {
        let (_keep_waiting, never) = mpsc::channel::<()>();
        assert_eq!(within(Duration::ZERO, move || never.recv()), None);
    }
}
