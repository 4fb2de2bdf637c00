//! After a tool call: appends it to `.claude/logs/tools.jsonl`.

mod redact;

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde_json::json;

use super::event::{SessionId, project};
use super::guard::is_env_file;
use super::session::Session;
use super::{Answer, Event};
use crate::error::{Error, Result};
use crate::report::json::escaped;
use crate::workspace;

pub const CONSEQUENCE: &str = "the tool call was not logged";

const FOLDER: &str = ".claude/logs";

pub fn run(event: &Event) -> Result<Answer> {
    let Some(call) = &event.call else {
        return Ok(Answer::silence());
    };
    let root = event.root()?;
    if Session::is_repeat(event, &root, &call.input.to_string()) {
        return Ok(Answer::silence());
    }
    let base = project().unwrap_or(root.base);
    let input = match event.paths().position(|file| is_env_file(&file)) {
        Some(position) => json!({ "file_path": call.files[position].name }),
        None => call.input.clone(),
    };
    let session = match &event.session {
        SessionId::Named(name) => Some(name),
        SessionId::Absent | SessionId::Unnamed => None,
    };
    let entry = json!({
        "ts": format!("{:.3}", jiff::Timestamp::now()),
        "session_id": session,
        "tool": call.tool,
        "input": input,
    });
    let line = escaped(redact::redacted(&entry).to_string()) + "\n";
    append(&base, &line).map_err(|error| Error::at(FOLDER, error))?;
    Ok(Answer::silence())
}

fn is_plain_file_inside(base: &Path, file: &Path) -> bool {
    workspace::absolute(file).starts_with(base)
        && !file.is_symlink()
        && (file.is_file() || !file.exists())
}

fn append(base: &Path, line: &str) -> io::Result<()> {
    let log = base.join(FOLDER).join("tools.jsonl");
    let ignore_file = base.join(FOLDER).join(".gitignore");
    if !is_plain_file_inside(base, &log) || !is_plain_file_inside(base, &ignore_file) {
        return Err(io::Error::other(
            "it is not a plain folder of files inside the project",
        ));
    }
    if !ignore_file.exists() {
        fs::create_dir_all(base.join(FOLDER))?;
        fs::write(ignore_file, "*\n")?;
    }
    let mut handle = workspace::private_options()
        .read(true)
        .append(true)
        .create(true)
        .open(log)?;
    // One appending write is whole on most file systems. The lock covers the rest.
    let _ = handle.lock();
    handle.write_all(line.as_bytes())
}
