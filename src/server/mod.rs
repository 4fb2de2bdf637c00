//! The language server: `check`'s verdicts on unsaved text, and the repairs, for an editor.
//!
//! `session` holds the open documents and an analysis of each KB, `diagnostics` says what changed,
//! and the other files each answer some requests. Nothing here writes a file.

mod addresses;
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

use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use protocol::{notify, send};
use serde_json::{Value, json};
use session::Session;

use crate::error::{Result, isolated};
use crate::limits;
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

/// Where the editor is in the protocol's life cycle.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Uninitialized,
    Running,
    ShutDown,
}

pub fn run() -> Ending {
    let inbox = listen();
    let mut session = Session::default();
    let mut phase = Phase::Uninitialized;
    loop {
        // Keystrokes that have piled up are checked once.
        let next = inbox.try_recv().or_else(|_| {
            if phase == Phase::Running {
                session.publish();
            }
            inbox.recv_timeout(session.patience())
        });
        match next {
            Ok(Incoming::Unreadable) => lose_message(&mut session),
            Ok(Incoming::TooLarge) => {
                let most = limits::PAYLOAD_BYTES;
                protocol::show_warning(&format!(
                    "a message is larger than {most} bytes, so the server stops"
                ));
                return Ending::Abrupt;
            }
            Ok(Incoming::Message(Message::Request(request))) => {
                send(respond(&mut session, &mut phase, request))
            }
            Ok(Incoming::Message(Message::Notification(note))) if note.method == "exit" => break,
            Ok(Incoming::Message(Message::Notification(note))) if phase == Phase::Running => {
                if take_note(&mut session, note).is_err() {
                    lose_message(&mut session);
                }
            }
            Ok(Incoming::Message(_)) => {}
            Err(RecvTimeoutError::Timeout) => session.look_at_disk(),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    if phase == Phase::ShutDown {
        Ending::Orderly
    } else {
        Ending::Abrupt
    }
}

/// It may have been a change to any document.
fn lose_message(session: &mut Session) {
    session.documents.mark_all_stale();
    let message = "a message could not be read".to_owned();
    notify::<lsp::LogMessageNotification>(lsp::LogMessageParams {
        kind: lsp::MessageType::Warning,
        message,
    });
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

fn respond(session: &mut Session, phase: &mut Phase, mut request: Request) -> Response {
    if let ("initialize", Value::Object(params)) = (request.method.as_str(), &mut request.params) {
        // A client that names no capability has none.
        params.entry("capabilities").or_insert(json!({}));
    }
    let refuse = |code: ErrorCode, message: &str| {
        Response::new_err(request.id.clone(), code as i32, message.to_owned())
    };
    match (*phase, request.method.as_str()) {
        (Phase::Uninitialized, "initialize") => {
            let response = answer(session, &request, |session, params| {
                session.initialize(&params);
                Ok(capabilities())
            });
            if session.is_initialized() {
                *phase = Phase::Running;
            }
            response
        }
        (Phase::Uninitialized, _) => refuse(
            ErrorCode::ServerNotInitialized,
            "`initialize` must come first",
        ),
        (Phase::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has been shut down"),
        (_, "initialize") => refuse(
            ErrorCode::InvalidRequest,
            "the server is initialized already",
        ),
        (_, "shutdown") => {
            *phase = Phase::ShutDown;
            Response::new_ok(request.id, ())
        }
        (_, "textDocument/codeAction") => answer(session, &request, editing::quick_fixes),
        (_, "textDocument/completion") => answer(session, &request, completion::complete),
        (_, "textDocument/definition") => answer(session, &request, navigation::definition),
        (_, "textDocument/formatting") => answer(session, &request, editing::format),
        (_, "textDocument/prepareRename") => answer(session, &request, editing::prepare_rename),
        (_, "textDocument/references") => answer(session, &request, navigation::references),
        (_, "textDocument/rename") => answer(session, &request, editing::rename),
        (_, "workspace/executeCommand") => answer(session, &request, editing::move_section),
        (_, "workspace/willRenameFiles") => answer(session, &request, editing::rename_files),
        _ => refuse(ErrorCode::MethodNotFound, "kbcheck has no such method"),
    }
}

fn answer<P: serde::de::DeserializeOwned, R: serde::Serialize>(
    session: &mut Session,
    request: &Request,
    handler: fn(&mut Session, P) -> Result<R>,
) -> Response {
    let id = request.id.clone();
    let params = match serde_json::from_value(request.params.clone()) {
        Ok(params) => params,
        Err(error) => {
            return Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string());
        }
    };
    match isolated(&request.method, || handler(session, params)) {
        Ok(result) => Response::new_ok(id, result),
        Err(error) => Response::new_err(
            id,
            ErrorCode::RequestFailed as i32,
            protocol::without_links(&error.to_string()),
        ),
    }
}

fn take_note(
    session: &mut Session,
    Notification { method, mut params }: Notification,
) -> serde_json::Result<()> {
    match method.as_str() {
        "initialized" => session.ask_for_watching(),
        "textDocument/didOpen" => {
            // The file's name gives its language, so a client need not.
            if let Some(Value::Object(document)) = params.get_mut("textDocument") {
                document.entry("languageId").or_insert(json!("markdown"));
            }
            let lsp::TextDocumentItem {
                uri, version, text, ..
            } = serde_json::from_value::<lsp::DidOpenTextDocumentParams>(params)?.text_document;
            session.change(
                uri,
                version,
                vec![lsp::TextDocumentContentChangeWholeDocument { text }.into()],
            );
        }
        "textDocument/didChange" => {
            let lsp::DidChangeTextDocumentParams {
                text_document,
                content_changes,
            } = serde_json::from_value(params)?;
            session.change(
                text_document.text_document_identifier.uri,
                text_document.version,
                content_changes,
            );
        }
        "textDocument/didClose" => session.close(
            &serde_json::from_value::<lsp::DidCloseTextDocumentParams>(params)?
                .text_document
                .uri,
        ),
        "textDocument/didSave" | "workspace/didChangeWatchedFiles" => session.look_at_disk(),
        _ => {}
    }
    Ok(())
}
