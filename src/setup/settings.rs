//! Merges our hooks into a client's settings, and keeps everything else as it was.

use serde::Serialize;
use serde_json::{Value, json};

use super::request::{Agent, Extra, PlannedFile, Request};
use crate::error::{Error, Result};
use crate::text::{BOM, quoted, without_bom};
use crate::workspace::Root;
use crate::{data, shell};

struct Hook {
    extra: Option<Extra>,
    event: &'static str,
    matcher: Option<&'static str>,
    command: &'static str,
    timeout: u32,
    /// What an earlier `init` wrote for this job.
    older_command: Option<&'static str>,
}

const STOP: Hook = Hook {
    extra: None,
    event: "Stop",
    matcher: None,
    command: "validate_kb --hook",
    timeout: 30,
    older_command: None,
};

/// Bare commands, since Codex drops `args` and `if` misses files. The Stop hook's own deadline comes before its timeout.
const HOOKS: [Hook; 8] = [
    Hook {
        extra: None,
        event: "SessionStart",
        matcher: None,
        command: "kbcheck hook start",
        timeout: 30,
        older_command: None,
    },
    Hook {
        extra: None,
        event: "UserPromptSubmit",
        matcher: None,
        command: "kbcheck hook start",
        timeout: 30,
        older_command: None,
    },
    Hook {
        extra: None,
        event: "PostToolUse",
        matcher: Some("Write|Edit"),
        command: "normalize_punctuation --edited",
        timeout: 10,
        older_command: Some("normalize_punctuation"),
    },
    Hook {
        extra: None,
        event: "PostToolUse",
        matcher: Some("Write|Edit|Bash|PowerShell"),
        command: "kbcheck hook review",
        timeout: 10,
        older_command: None,
    },
    STOP,
    Hook {
        extra: Some(Extra::Guard),
        event: "PreToolUse",
        matcher: Some("Write|Edit|NotebookEdit|Bash"),
        command: "kbcheck hook guard",
        timeout: 10,
        older_command: None,
    },
    Hook {
        extra: Some(Extra::Context),
        event: "SessionStart",
        matcher: None,
        command: "kbcheck hook context",
        timeout: 30,
        older_command: None,
    },
    Hook {
        extra: Some(Extra::Log),
        event: "PostToolUse",
        matcher: Some("*"),
        command: "kbcheck hook log",
        timeout: 10,
        older_command: None,
    },
];
const OLD_SCRIPTS: [&str; 2] = ["normalize_punctuation.py", "validate_kb.py"];
const CLAUDE_LOCAL: &str = ".claude/settings.local.json";
const CODEX_TRUST: &str = "Codex runs no hook until you trust it: open Codex here, trust the project, then approve each hook under /hooks. \
    Do so again after editing one; `codex exec` skips untrusted hooks without a word.";

impl Agent {
    fn file(self) -> &'static str {
        match self {
            Self::Claude => ".claude/settings.json",
            Self::Codex => ".codex/hooks.json",
        }
    }
}

fn parse(file: &str, text: &str) -> Result<Value> {
    if without_bom(text).trim().is_empty() {
        return Ok(json!({}));
    }
    let refusal = |at: usize, cause: &str| {
        Error::at(
            format!("{file}:{}", crate::text::lines::line_number(text, at)),
            format!("{cause}; nothing was written"),
        )
    };
    let root = data::parse_file(file, text).map_err(|error| refusal(error.at, &error.message))?;
    // Writing the file again would lose the first of two equal keys.
    for map in root.descendants() {
        let mut keys = std::collections::BTreeSet::new();
        if let Some(repeat) = map.entries().iter().find(|entry| !keys.insert(&entry.key)) {
            return Err(refusal(
                repeat.key_span.start,
                &format!("the key {} is repeated", quoted(&repeat.key)),
            ));
        }
    }
    let hooks = root.get("hooks");
    let is_list = |entry: &data::Entry| {
        matches!(entry.node.value, data::Value::List(_))
            || HOOKS.iter().all(|hook| hook.event != entry.key)
    };
    if !root.is_map()
        || !(hooks.is_map() || hooks.is_null())
        || !hooks.entries().iter().all(is_list)
    {
        return Err(refusal(
            hooks.span.start,
            "expected an object whose `hooks` maps events to lists",
        ));
    }
    serde_json::from_str(without_bom(text)).map_err(|error| Error::at(file, error))
}

fn command_line(handler: &Value) -> String {
    let arguments = handler["args"].as_array().into_iter().flatten();
    [&handler["command"]]
        .into_iter()
        .chain(arguments)
        .filter_map(Value::as_str)
        .collect::<Vec<_>>()
        .join(" ")
}

fn commands<'a>(settings: &'a Value, event: &str) -> impl Iterator<Item = String> + use<'a> {
    let groups = settings["hooks"][event].as_array().into_iter().flatten();
    groups
        .filter_map(|group| group["hooks"].as_array())
        .flatten()
        .map(command_line)
}

/// Whether the hook is there already, by any path to its program.
fn is_wired(settings: &Value, hook: &Hook) -> bool {
    // A user who runs the program in a way of their own keeps that.
    let wanted: Vec<&str> = hook
        .older_command
        .unwrap_or(hook.command)
        .split(' ')
        .collect();
    commands(settings, hook.event).any(|line| {
        shell::flattened(&shell::parse(&line).unwrap_or_default())
            .iter()
            .any(|command| {
                let words: Vec<&str> = command.names().collect();
                words.windows(wanted.len()).any(|window| window == wanted)
            })
    })
}

/// Brings a handler that an earlier `init` wrote up to date, where it stands. Whether there was one.
fn upgrade(settings: &mut Value, hook: &Hook) -> bool {
    let groups = settings
        .get_mut("hooks")
        .and_then(|hooks| hooks.get_mut(hook.event)?.as_array_mut());
    let mut is_upgraded = false;
    for group in groups.into_iter().flatten() {
        for handler in group
            .get_mut("hooks")
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
        {
            if hook
                .older_command
                .is_some_and(|older| handler["command"] == older)
                && handler.get("args").is_none()
            {
                handler["command"] = hook.command.into();
                is_upgraded = true;
            }
        }
    }
    is_upgraded
}

fn read_leniently(root: &Root, file: &str) -> Value {
    root.read(file)
        .ok()
        .flatten()
        .and_then(|text| parse(file, &text).ok())
        .unwrap_or_default()
}

pub fn has_stop_hook(root: &Root) -> bool {
    [Agent::Claude.file(), CLAUDE_LOCAL, Agent::Codex.file()]
        .iter()
        .any(|file| is_wired(&read_leniently(root, file), &STOP))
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

fn remove_old_scripts(settings: &mut Value) {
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

/// `None` if nothing changes.
pub fn wire(
    root: &Root,
    agent: Agent,
    request: &Request,
    notes: &mut Vec<String>,
) -> Result<Option<PlannedFile>> {
    let file = agent.file();
    let old = root.read(file)?;
    let before = parse(file, old.as_deref().unwrap_or_default())?;
    let personal = if agent == Agent::Claude {
        read_leniently(root, CLAUDE_LOCAL)
    } else {
        Value::Null
    };
    let mut settings = before.clone();

    let events = before["hooks"].as_object().into_iter().flatten();
    let old_wiring = events
        .flat_map(|(event, _)| commands(&before, event))
        .filter(|command| is_old_script(command));
    let (scripts, compound): (Vec<String>, Vec<String>) =
        old_wiring.partition(|command| is_only_old_script(command));
    notes.extend(compound.iter().map(|command| {
        format!(
            "{file} still runs {}, which does more than ours. Take the old script out of it by hand.",
            quoted(command)
        )
    }));
    if !scripts.is_empty() && (request.replaces_scripts)(&scripts) {
        remove_old_scripts(&mut settings);
    } else if let Some(script) = scripts.first() {
        notes.push(format!(
            "{file} still runs {}. `kbcheck init --replace-scripts` replaces such wiring with ours.",
            quoted(script)
        ));
    }
    let mut added = Vec::new();
    for hook in HOOKS.iter().filter(|hook| {
        hook.extra
            .is_none_or(|extra| request.extras.contains(&extra))
    }) {
        if upgrade(&mut settings, hook) {
            added.push(format!("`{}`", hook.command));
        }
        if is_wired(&settings, hook) || is_wired(&personal, hook) {
            continue;
        }
        let mut group = hook
            .matcher
            .map_or_else(|| json!({}), |matcher| json!({ "matcher": matcher }));
        group["hooks"] =
            json!([{ "type": "command", "command": hook.command, "timeout": hook.timeout }]);
        let groups = &mut settings["hooks"][hook.event];
        *groups = groups
            .as_array()
            .into_iter()
            .flatten()
            .cloned()
            .chain([group])
            .collect();
        added.push(format!("`{}`", hook.command));
    }
    if [&settings, &personal]
        .iter()
        .any(|settings| settings["disableAllHooks"] == true)
    {
        notes.push(
            "Warning: `disableAllHooks` is on in the settings, so no hook will run.".to_owned(),
        );
    }
    notes.extend((agent == Agent::Codex).then(|| CODEX_TRUST.to_owned()));
    added.dedup();
    let purpose = if added.is_empty() {
        "without the old scripts".to_owned()
    } else {
        format!("which now runs {}", added.join(", "))
    };
    let new = in_style_of(old.as_deref().unwrap_or_default(), &settings)
        .map_err(|error| Error::at(file, error))?;
    Ok((settings != before).then(|| PlannedFile {
        path: file.to_owned(),
        old,
        new,
        purpose,
    }))
}

/// With the old text's indentation, line endings and BOM, so that the diff shows only what was added.
fn in_style_of(old: &str, settings: &Value) -> serde_json::Result<String> {
    let indents = old
        .lines()
        .map(|line| &line[..line.len() - line.trim_start().len()]);
    let formatter = serde_json::ser::PrettyFormatter::with_indent(
        indents
            .into_iter()
            .find(|indent| !indent.is_empty())
            .unwrap_or("  ")
            .as_bytes(),
    );
    let mut bytes = if old.starts_with(BOM) {
        BOM.to_string().into_bytes()
    } else {
        Vec::new()
    };
    settings.serialize(&mut serde_json::Serializer::with_formatter(
        &mut bytes, formatter,
    ))?;
    Ok(format!("{}\n", String::from_utf8_lossy(&bytes))
        .replace('\n', if old.contains("\r\n") { "\r\n" } else { "\n" }))
}
