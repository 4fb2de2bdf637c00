//! The language server: `check`'s verdicts on unsaved text, and the repairs, for an editor.
//!
//! `session` holds the open documents and an analysis of each KB, `diagnostics` says what changed,
//! and the other files each answer some requests. Nothing here writes a file.

mod completion;
mod diagnostics;
mod documents;
mod editing;
mod navigation;
mod protocol;
mod session;
mod transport;

use std::io::{self};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use protocol::{notify, send};
use serde_json::{Value, json};
use session::Session;

use crate::error::{Result, isolated};
use crate::server::transport::Incoming;

pub enum Ending {
    Orderly,
    /// The editor left without `shutdown`.
    Abrupt,
}

fn listen() -> Receiver<Incoming> {
    let (sender, inbox) = mpsc::channel();
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(incoming) = transport::read(&mut input) {
            let _ = sender.send(incoming);
        }
    });
    inbox
}

pub fn run() -> Ending {
    let inbox = listen();
    let mut session = Session::default();
    let mut ending = Ending::Abrupt;
    loop {
        // Keystrokes that have piled up are checked once.
        let next = inbox.try_recv().or_else(|_| {
            session.publish();
            inbox.recv_timeout(session.patience())
        });
        match next {
            Ok(Incoming::Unreadable) => {
                session.documents.mark_all_stale();
                notify(
                    "window/logMessage",
                    json!({"type": 2, "message": "a message could not be read"}),
                );
            }
            Ok(Incoming::TooLarge) => {
                let most = crate::limits::PAYLOAD_BYTES;
                protocol::show_warning(&format!(
                    "a message is larger than {most} bytes, so the server stops"
                ));
                return Ending::Abrupt;
            }
            Ok(Incoming::Message(Message::Request(request))) => {
                if request.method == "shutdown" {
                    ending = Ending::Orderly;
                }
                send(respond(&mut session, request));
            }
            Ok(Incoming::Message(Message::Notification(note))) if note.method == "exit" => {
                return ending;
            }
            Ok(Incoming::Message(Message::Notification(note))) => take_note(&mut session, &note),
            Ok(Incoming::Message(Message::Response(_))) => {}
            Err(RecvTimeoutError::Timeout) => session.look_at_disk(),
            Err(RecvTimeoutError::Disconnected) => return ending,
        }
    }
}

fn capabilities() -> Value {
    const WHOLE_TEXT: u8 = 1;
    json!({
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": {"openClose": true, "change": WHOLE_TEXT, "save": true},
            "codeActionProvider": {"codeActionKinds": ["quickfix", "refactor.extract"]},
            "executeCommandProvider": {"commands": [editing::MOVE_SECTION]},
            "completionProvider": {"triggerCharacters": ["(", "#", "/", "[", "\""]},
            "definitionProvider": true,
            "documentFormattingProvider": true,
            "referencesProvider": true,
            "renameProvider": {"prepareProvider": true},
            "workspace": {"fileOperations": {
                "willRename": {"filters": [{"scheme": "file", "pattern": {"glob": "**/*"}}]},
            }},
        },
        "serverInfo": {"name": "kbcheck", "version": env!("CARGO_PKG_VERSION")},
    })
}

fn respond(session: &mut Session, request: Request) -> Response {
    let answer: fn(&mut Session, &Value) -> Result<Value> = match request.method.as_str() {
        "initialize" => |session, params| {
            session.initialize(params);
            Ok(capabilities())
        },
        "shutdown" => |_, _| Ok(Value::Null),
        "textDocument/codeAction" => editing::quick_fixes,
        "textDocument/completion" => completion::complete,
        "textDocument/definition" => navigation::definition,
        "textDocument/formatting" => editing::format,
        "textDocument/prepareRename" => editing::prepare_rename,
        "textDocument/references" => navigation::references,
        "textDocument/rename" => editing::rename,
        "workspace/executeCommand" => editing::move_section,
        "workspace/willRenameFiles" => editing::rename_files,
        _ => {
            let message = "kbcheck has no such method".to_owned();
            return Response::new_err(request.id, ErrorCode::MethodNotFound as i32, message);
        }
    };
    match isolated(&request.method, || answer(session, &request.params)) {
        Ok(result) => Response::new_ok(request.id, result),
        Err(error) => Response::new_err(
            request.id,
            ErrorCode::RequestFailed as i32,
            protocol::without_links(&error.to_string()),
        ),
    }
}

fn take_note(session: &mut Session, Notification { method, params }: &Notification) {
    let document = &params["textDocument"];
    match method.as_str() {
        "initialized" => session.ask_for_watching(),
        "textDocument/didOpen" => session.change(document, std::slice::from_ref(document)),
        "textDocument/didChange" => match params["contentChanges"].as_array() {
            Some(changes) => session.change(document, changes),
            None => session.documents.mark_all_stale(),
        },
        "textDocument/didClose" => session.close(document),
        "textDocument/didSave" | "workspace/didChangeWatchedFiles" => session.look_at_disk(),
        _ => {}
    }
}
