//! Merges our hooks into a client's settings, and keeps everything else as it was.

use clap::ValueEnum;
use serde_json::Value;

use super::old_scripts;
use super::request::{Agent, PlannedFile, Request};
use super::settings_file::{self, command_lines};
use super::wiring::{HOOKS, Hook, Layout, STOP, Wiring};
use crate::error::Result;
use crate::shell;
use crate::workspace::Root;

/// `None` if nothing changes.
pub fn wire(
    root: &Root,
    agent: Agent,
    request: &Request,
    notes: &mut Vec<String>,
) -> Result<Option<PlannedFile>> {
    let wiring = Wiring::of(agent);
    let file = wiring.file;
    let old = root.read(file)?;
    let old_text = old.as_deref().unwrap_or_default();
    let before =
        settings_file::parse(file, &HOOKS.each_ref().map(|it| wiring.event(it)), old_text)?;
    let personal = wiring.personal_file.map(|file| read_leniently(root, file));
    let personal = personal.unwrap_or_default();

    let mut settings = before.clone();
    notes.extend(old_scripts::replace(&mut settings, file, request));
    if wiring.layout == Layout::Handlers && settings.get("version").is_none() {
        settings["version"] = 1.into();
    }
    let is_wanted = |hook: &&Hook| hook.extra.is_none_or(|it| request.extras.contains(&it));
    let mut added = Vec::new();
    for hook in &HOOKS {
        if renew(&mut settings, wiring, hook) {
            added.push(format!("`{}`", hook.command_line()));
        }
    }
    for hook in HOOKS.iter().filter(is_wanted) {
        if !is_wired(&settings, wiring, hook) && !is_wired(&personal, wiring, hook) {
            let list = &mut settings["hooks"][wiring.event(hook)];
            let mut entries = list.as_array().cloned().unwrap_or_default();
            entries.push(wiring.entry(hook, root));
            *list = entries.into();
            added.push(format!("`{}`", hook.command_line()));
        }
    }
    added.dedup();

    if settings["disableAllHooks"] == true || personal["disableAllHooks"] == true {
        let warning = "Warning: `disableAllHooks` is on in the settings, so no hook will run.";
        notes.push(warning.to_owned());
    }
    notes.extend(wiring.note.map(str::to_owned));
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
    Agent::value_variants().iter().any(|agent| {
        let wiring = Wiring::of(*agent);
        let mut files = [wiring.file].into_iter().chain(wiring.personal_file);
        files.any(|file| is_wired(&read_leniently(root, file), wiring, &STOP))
    })
}

fn read_leniently(root: &Root, file: &str) -> Value {
    let text = root.read(file).ok().flatten().unwrap_or_default();
    settings_file::parse(file, &[], &text).unwrap_or_default()
}

/// Whether the hook is there already, by any path to its program.
fn is_wired(settings: &Value, wiring: &Wiring, hook: &Hook) -> bool {
    // A user who runs the program in a way of their own keeps that.
    let wanted: Vec<&str> = hook.command.split(' ').collect();
    let runs_it = |command: &&shell::Command| {
        let words: Vec<&str> = command.names().collect();
        words.windows(wanted.len()).any(|window| window == wanted)
    };
    let lines = command_lines(settings, wiring.event(hook));
    lines.iter().any(|line| {
        let commands = shell::parse(line).unwrap_or_default();
        shell::flattened(&commands).iter().any(runs_it)
    })
}

/// Completes the hook's own entries where they stand: a bare command gets its option, and a matcher
/// that lists some of the hook's tools gets the rest. Whether anything changed.
fn renew(settings: &mut Value, wiring: &Wiring, hook: &Hook) -> bool {
    let command = hook.command_line();
    let groups = settings.pointer_mut(&format!("/hooks/{}", wiring.event(hook)));
    let mut is_renewed = false;
    for group in groups.and_then(Value::as_array_mut).into_iter().flatten() {
        let before = group.clone();
        let Some(handlers) = group.get_mut("hooks").and_then(Value::as_array_mut) else {
            continue;
        };
        let mut is_only_ours = !handlers.is_empty();
        for handler in handlers {
            if handler["command"] == hook.command && handler.get("args").is_none() {
                handler["command"] = command.as_str().into();
            }
            is_only_ours &= handler["command"] == command;
        }
        if is_only_ours
            && let (Some(own), Some(all)) = (group["matcher"].as_str(), wiring.matcher(hook))
            && own
                .split('|')
                .all(|tool| all.split('|').any(|it| it == tool))
        {
            group["matcher"] = all.into();
        }
        is_renewed |= *group != before;
    }
    is_renewed
}
