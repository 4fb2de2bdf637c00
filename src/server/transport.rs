//! Reads the editor's messages: a `Content-Length` header, an empty line, and that many bytes of JSON.

use std::io::{BufRead, Read};

use lsp_server::Message;

use crate::limits;
use crate::text::encoding::without_lone_surrogates;

pub enum Incoming {
    Message(Message),
    /// It was passed over, and may have been a change to a document.
    Unreadable,
    /// Past the size limit. Where the next message starts is not known.
    TooLarge,
}

/// `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> Option<Incoming> {
    const LONGEST_HEADER: u64 = 4096;
    let mut length = None;
    loop {
        let mut header = Vec::new();
        if input
            .take(LONGEST_HEADER)
            .read_until(b'\n', &mut header)
            .ok()?
            == 0
        {
            return None;
        }
        let header = String::from_utf8_lossy(&header).to_ascii_lowercase();
        if header.trim().is_empty() {
            break;
        }
        // The body of a message without a length runs into the next header.
        if let Some((_, number)) = header.rsplit_once("content-length:") {
            length = number.trim().parse::<u128>().ok();
        }
    }
    let Some(length) = length else {
        return Some(Incoming::Unreadable);
    };
    if length > limits::PAYLOAD_BYTES as u128 {
        return Some(Incoming::TooLarge);
    }
    let mut body = Vec::new();
    input.take(length as u64).read_to_end(&mut body).ok()?;
    let message = serde_json::from_slice(&without_lone_surrogates(body));
    Some(message.map_or(Incoming::Unreadable, Incoming::Message))
}
