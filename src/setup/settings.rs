//! Merges our hooks into a client's settings, and keeps everything else as it was.

use serde_json::Value;

use super::request::{PlannedFile, Request};
use super::settings_file::{self, command_lines};
use super::wiring::Speller;
use super::{old_scripts, plugin};
use crate::clients::wiring::{Commands, HOOKS, Hook, Moment, Wiring};
use crate::clients::{self, Client};
use crate::error::Result;
use crate::shell;
use crate::workspace::{NODE_PROGRAMS, Root};

/// `None` if nothing changes.
pub fn wire(
    root: &Root,
    client: &Client,
    request: &Request,
    notes: &mut Vec<String>,
) -> Result<Option<PlannedFile>> {
    notes.extend(client.note.map(str::to_owned));
    match &client.wiring {
        Some(Wiring::Commands(commands)) => merge(
            &Speller {
                commands,
                tools: &client.tools,
                root,
                is_on_windows: cfg!(windows),
            },
            request,
            notes,
        ),
        Some(Wiring::Plugin { file, source }) => plugin::wire(root, file, source, request),
        None => Ok(None),
    }
}

fn merge(
    speller: &Speller,
    request: &Request,
    notes: &mut Vec<String>,
) -> Result<Option<PlannedFile>> {
    let (root, commands) = (speller.root, speller.commands);
    let file = commands.file;
    let old = root.read(file)?;
    let old_text = old.as_deref().unwrap_or_default();
    let before = settings_file::parse(
        file,
        &HOOKS.each_ref().map(|it| commands.event(it)),
        old_text,
    )?;
    let personal = commands
        .personal_file
        .map(|file| read_leniently(root, file))
        .unwrap_or_default();

    let mut settings = before.clone();
    notes.extend(old_scripts::replace(&mut settings, file, request));
    if !commands.has_groups && settings.get("version").is_none() {
        settings["version"] = 1.into();
    }
    let mut added = Vec::new();
    for hook in HOOKS
        .iter()
        .filter(|hook| hook.moment != Moment::BeforeFinish || speller.tools.finisher.is_some())
    {
        let is_lacking = request.wants(hook)
            && !is_wired(&settings, commands, hook)
            && !is_wired(&personal, commands, hook);
        if is_lacking {
            let list = &mut settings["hooks"][commands.event(hook)];
            let mut entries = list.as_array().cloned().unwrap_or_default();
            entries.push(speller.entry(hook));
            *list = entries.into();
        }
        if is_lacking || renew(&mut settings, speller, hook) {
            added.push(format!("`{}`", hook.command_line()));
        }
    }
    added.dedup();
    if settings["disableAllHooks"] == true || personal["disableAllHooks"] == true {
        let warning = "Warning: `disableAllHooks` is on in the settings, so no hook will run.";
        notes.push(warning.to_owned());
    }
    if settings == before {
        return Ok(None);
    }
    let purpose = if added.is_empty() {
        "without the old scripts".to_owned()
    } else {
        format!("which now runs {}", added.join(", "))
    };
    Ok(Some(PlannedFile {
        path: file.to_owned(),
        new: settings_file::edited(file, old_text, &settings)?,
        old,
        purpose,
    }))
}

pub fn has_stop_hook(root: &Root) -> bool {
    clients::wires(clients::wiring::STOP.command, |file| {
        root.read(file).ok().flatten()
    })
}

fn read_leniently(root: &Root, file: &str) -> Value {
    let text = root.read(file).ok().flatten().unwrap_or_default();
    settings_file::parse(file, &[], &text).unwrap_or_default()
}

/// Whether the hook is there already, by any path to its program.
fn is_wired(settings: &Value, commands: &Commands, hook: &Hook) -> bool {
    // A user who runs the program in a way of their own keeps that.
    let wanted: Vec<&str> = hook.command.split(' ').collect();
    let runs_it = |command: &&shell::Command| {
        let words: Vec<&str> = command.names().collect();
        words.windows(wanted.len()).any(|window| window == wanted)
    };
    command_lines(settings, commands.event(hook))
        .iter()
        .any(|line| {
            let commands = shell::parse(line).unwrap_or_default();
            shell::flattened(&commands).iter().any(runs_it)
        })
}

/// Whether a handler runs the hook and nothing else, bare or from the project's own copy.
fn is_plain(handler: &Value, hook: &Hook) -> bool {
    let line = handler["command"].as_str().unwrap_or_default();
    let line = match line.rsplit_once(&format!("/{NODE_PROGRAMS}/")) {
        Some((folder, rest)) if !folder.contains([';', '&', '|']) => rest,
        _ => line,
    };
    let line = line.trim_end_matches("; exit 0");
    handler.get("args").is_none() && (line == hook.command || line == hook.command_line())
}

/// Completes the hook's own entries where they stand: a plain command gets its full form, and a matcher
/// that lists some of the hook's tools gets the rest. Whether anything changed.
fn renew(settings: &mut Value, speller: &Speller, hook: &Hook) -> bool {
    let entries = settings.pointer_mut(&format!("/hooks/{}", speller.commands.event(hook)));
    let mut is_renewed = false;
    for entry in entries.and_then(Value::as_array_mut).into_iter().flatten() {
        let before = entry.clone();
        let handlers = match entry.get_mut("hooks").and_then(Value::as_array_mut) {
            Some(handlers) => handlers.as_mut_slice(),
            None => std::slice::from_mut(entry),
        };
        let is_only_ours =
            !handlers.is_empty() && handlers.iter().all(|handler| is_plain(handler, hook));
        // Whether the project has its own copy may only be unknown here, before its packages are installed.
        let keeps_its_copy = |handler: &Value| {
            speller.root.has_own_copy() || !handler["command"].to_string().contains(NODE_PROGRAMS)
        };
        for handler in handlers
            .iter_mut()
            .filter(|handler| is_plain(handler, hook) && keeps_its_copy(handler))
        {
            speller.set_command(handler, hook);
        }
        if is_only_ours
            && let (Some(own), Some(all)) = (entry["matcher"].as_str(), speller.matcher(hook))
            && own
                .split('|')
                .all(|tool| all.split('|').any(|it| it == tool))
        {
            entry["matcher"] = all.into();
        }
        is_renewed |= *entry != before;
    }
    is_renewed
}
