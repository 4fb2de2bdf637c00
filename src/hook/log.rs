//! PostToolUse: appends each tool call to `.claude/logs/tools.jsonl`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};

use super::payload::project;
use super::{Answer, Payload};
use crate::error::{Error, Result};
use crate::report::json::escaped;
use crate::text::{secret, shorten};
use crate::{shell, workspace};

pub const CONSEQUENCE: &str = "the tool call was not logged";

const FOLDER: &str = ".claude/logs";
const MOST_CHARACTERS: usize = 500;
const MOST_ITEMS: usize = 30;
const SECRET_NAMES: [&str; 7] = [
    "password",
    "passwd",
    "secret",
    "token",
    "apikey",
    "authorization",
    "privatekey",
];
const MASK: &str = "********";

pub fn run(payload: &Payload) -> Result<Answer> {
    let Some(tool) = &payload.tool_name else {
        return Ok(None);
    };
    let base = project().map_or_else(|| payload.root().map(|root| root.base), Ok)?;
    let input = if payload
        .named_files()
        .iter()
        .any(|file| super::guard::is_env_file(file))
    {
        json!({ "file_path": payload.tool_input["file_path"] })
    } else {
        payload.tool_input.clone()
    };
    let entry = json!({ "ts": format!("{:.3}", jiff::Timestamp::now()), "session_id": payload.session_id, "tool": tool, "input": input });
    append(&base, &(escaped(reduced(&entry).to_string()) + "\n"))
        .map_err(|error| Error::at(FOLDER, error))?;
    Ok(None)
}

fn append(base: &Path, line: &str) -> io::Result<()> {
    let (log, ignore_file) = (
        base.join(FOLDER).join("tools.jsonl"),
        base.join(FOLDER).join(".gitignore"),
    );
    if [&log, &ignore_file].iter().any(|file| {
        !workspace::absolute(file).starts_with(base)
            || file.is_symlink()
            || file.exists() && !file.is_file()
    }) {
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

fn names_secret(name: &str) -> bool {
    let name = crate::text::loose(name);
    SECRET_NAMES.iter().any(|word| name.ends_with(word)) || name.contains("secret")
}

/// Also masks what only its name marks as secret: `PASSWORD=…`, `--token …`, `Bearer …` and `user:…@host`.
fn masked(text: &str) -> String {
    let (mut follows_name, mut follows_user) = (false, false);
    let mask_word = |piece: &str| {
        let mut word = piece.trim_end().trim_end_matches([';', ')']);
        // A quote that opened before this word closes after it.
        word = word
            .strip_suffix(['"', '\''])
            .filter(|rest| !rest.contains(['"', '\'']))
            .unwrap_or(word);
        let space = &piece[word.len()..];
        let is_login = std::mem::replace(&mut follows_user, matches!(word, "-u" | "--user"))
            && word.contains(':');
        let bare = word.trim_matches(['"', '\'']);
        let hides = std::mem::replace(
            &mut follows_name,
            matches!(bare, "Bearer" | "Basic")
                || (bare.starts_with("--") || bare.ends_with(':')) && names_secret(bare),
        );
        let password = word
            .split_once("://")
            .and_then(|(_, rest)| rest.split('/').next()?.rsplit_once('@')?.0.split_once(':'));
        match (shell::assigned_name(bare.trim_start_matches('-')), password) {
            _ if is_login => format!(
                "{}:{MASK}{space}",
                word.split(':').next().unwrap_or_default()
            ),
            _ if hides && !follows_name && !word.is_empty() => format!("{MASK}{space}"),
            (Some(name), _) if names_secret(name) => {
                format!(
                    "{}={MASK}{space}",
                    word.split('=').next().unwrap_or_default()
                )
            }
            (_, Some((_, password))) => {
                piece.replacen(&format!(":{password}@"), &format!(":{MASK}@"), 1)
            }
            _ => piece.to_owned(),
        }
    };
    shorten(&secret::mask(text), MOST_CHARACTERS)
        .split_inclusive(char::is_whitespace)
        .map(mask_word)
        .collect()
}

fn reduced(value: &Value) -> Value {
    let field = |(name, value): (&String, &Value)| {
        (
            masked(name),
            if names_secret(name) && value.is_string() {
                MASK.into()
            } else {
                reduced(value)
            },
        )
    };
    match value {
        Value::String(text) => masked(text).into(),
        Value::Array(items) => items
            .iter()
            .take(MOST_ITEMS)
            .map(reduced)
            .chain((items.len() > MOST_ITEMS).then(|| "…".into()))
            .collect(),
        Value::Object(fields) => fields.iter().take(MOST_ITEMS).map(field).collect(),
        other => other.clone(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn values_that_only_a_name_marks_as_secret_are_masked() {
        let command = "DB_PASSWORD=hunter2; run -u me:pw --token abc -H 'Authorization: Bearer xyz' postgres://me:pw@db/app --max-tokens 5";
        let expected = "DB_PASSWORD=********; run -u me:******** --token ******** -H 'Authorization: Bearer ********' postgres://me:********@db/app --max-tokens 5";
        assert_eq!(super::masked(command), expected);
    }
}
