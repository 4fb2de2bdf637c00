//! PostToolUse: appends each tool call to `.claude/logs/tools.jsonl`.

mod redact;

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde_json::json;

use super::guard::is_env_file;
use super::payload::project;
use super::{Answer, Payload};
use crate::error::{Error, Result};
use crate::report::json::escaped;
use crate::workspace;

pub const CONSEQUENCE: &str = "the tool call was not logged";

const FOLDER: &str = ".claude/logs";

pub fn run(payload: &Payload) -> Result<Answer> {
    let Some(tool) = &payload.tool_name else {
        return Ok(None);
    };
    let base = match project() {
        Some(project) => project,
        None => payload.root()?.base,
    };
    let input = if payload.named_files().iter().any(|file| is_env_file(file)) {
        json!({ "file_path": payload.tool_input["file_path"] })
    } else {
        payload.tool_input.clone()
    };
    let entry = json!({
        "ts": format!("{:.3}", jiff::Timestamp::now()),
        "session_id": payload.session_id,
        "tool": tool,
        "input": input,
    });
    let line = escaped(redact::redacted(&entry).to_string()) + "\n";
    append(&base, &line).map_err(|error| Error::at(FOLDER, error))?;
    Ok(None)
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
