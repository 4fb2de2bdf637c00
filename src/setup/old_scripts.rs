//! Wiring of the Python scripts that our hooks replace.

use serde_json::Value;

use super::request::Request;
use super::settings_file::{command_line, command_lines};
use crate::shell;
use crate::text::quoted;

const OLD_SCRIPTS: [&str; 2] = ["normalize_punctuation.py", "validate_kb.py"];

/// Takes them out if the user agrees. Gives a note on each that stays.
pub fn replace(settings: &mut Value, file: &str, request: &Request) -> Vec<String> {
    let events = settings["hooks"].as_object().into_iter().flatten();
    let old_wiring = events
        .flat_map(|(event, _)| command_lines(settings, event))
        .filter(|command| is_old_script(command));
    let (scripts, compound): (Vec<String>, Vec<String>) =
        old_wiring.partition(|command| is_only_old_script(command));
    let mut notes = Vec::new();
    notes.extend(compound.iter().map(|command| {
        format!(
            "{file} still runs {}, which does more than ours. Take the old script out of it by hand.",
            quoted(command)
        )
    }));
    if !scripts.is_empty() && (request.replaces_scripts)(&scripts) {
        remove(settings);
    } else if let Some(script) = scripts.first() {
        notes.push(format!(
            "{file} still runs {}. `kbcheck init --replace-scripts` replaces such wiring with ours.",
            quoted(script)
        ));
    }
    notes
}

fn is_old_script(command: &str) -> bool {
    OLD_SCRIPTS.iter().any(|script| command.contains(script))
}

/// A hook that also runs something else is the user's to edit.
fn is_only_old_script(line: &str) -> bool {
    let is_replaced = |command: &shell::Command| {
        ["cd", "true"].contains(&command.program()) || is_old_script(&command.words.join(" "))
    };
    is_old_script(line)
        && shell::parse(line).is_some_and(|commands| commands.iter().all(is_replaced))
}

fn remove(settings: &mut Value) {
    for groups in settings["hooks"]
        .as_object_mut()
        .into_iter()
        .flatten()
        .filter_map(|(_, groups)| groups.as_array_mut())
    {
        groups.retain_mut(|group| {
            let Some(handlers) = group
                .get_mut("hooks")
                .and_then(Value::as_array_mut)
                .filter(|handlers| !handlers.is_empty())
            else {
                return true;
            };
            handlers.retain(|handler| !is_only_old_script(&command_line(handler)));
            !handlers.is_empty()
        });
    }
}
