//! The variables that a hook's command expects of the client.

use std::collections::HashSet;

use super::trigger::Trigger;
use crate::audit::file::{Audit, fault};
use crate::audit::rules::HOOK_VARIABLE;
use crate::shell::{self, Command, Variable};
use crate::text::{Span, lines};

pub const PROJECT_VARIABLES: [&str; 3] = [
    "CLAUDE_PROJECT_DIR",
    "CURSOR_PROJECT_DIR",
    "GEMINI_PROJECT_DIR",
];

fn names_folder(name: &str) -> bool {
    PROJECT_VARIABLES.contains(&name) || name == "CLAUDE_PLUGIN_ROOT"
}

pub fn check(audit: &mut Audit, commands: &[&Command], span: &Span, trigger: &Trigger) {
    let words = || commands.iter().flat_map(|command| &command.written);
    // A bare name counts too, as in `read NAME`.
    let set_here: HashSet<&str> = words()
        .map(|word| shell::assigned_name(&word.written).unwrap_or(&word.written))
        .collect();
    for word in words() {
        let is_assignment = shell::assigned_name(&word.written).is_some();
        for variable in &word.variables {
            let name = variable.name.as_str();
            if is_provided(audit, name, trigger) {
                if !is_assignment && !trigger.client.quotes_variables {
                    check_quotes(audit, variable, span);
                }
            } else if !variable.has_default
                && !set_here.contains(name)
                && trigger.env.entry(name).is_none()
            {
                check_unset(audit, name, span, trigger);
            }
        }
    }
}

fn is_provided(audit: &Audit, name: &str, trigger: &Trigger) -> bool {
    let may_be_plugin = audit.source.is_plugin || !audit.source.is_settings();
    trigger.client.variables.contains(name)
        && (may_be_plugin || !name.starts_with("CLAUDE_PLUGIN_"))
}

fn check_quotes(audit: &mut Audit, variable: &Variable, span: &Span) {
    let name = variable.name.as_str();
    if names_folder(name) && !variable.is_quoted {
        audit.warn(
            &HOOK_VARIABLE,
            span,
            format!("`${name}` is not quoted, so the hook breaks in a path with a space"),
            format!("write `\"${name}\"`"),
        );
    }
}

/// Any other variable may come from the user's environment.
fn check_unset(audit: &mut Audit, name: &str, span: &Span, trigger: &Trigger) {
    let message = format!(
        "{} does not set `${name}` for this hook",
        trigger.client.name
    );
    let unprefixed = name.trim_start_matches("CLAUDE_");
    let is_prefixed = unprefixed != name;
    let starts_with_any =
        |starts: &[&str]| starts.iter().any(|start| unprefixed.starts_with(start));
    if starts_with_any(&["TOOL_", "FILE_PATH", "HOOK_EVENT"]) {
        let fault = fault(span, message, "read the JSON payload on stdin instead");
        audit.add(&HOOK_VARIABLE, fault.certain_if(is_prefixed));
    } else if names_folder(name) || is_prefixed && !starts_with_any(&["CODE_", "PLUGIN_OPTION_"]) {
        let help = "use a variable that the client sets, or a path from the working directory";
        let fault = fault(span, message, help);
        audit.add(&HOOK_VARIABLE, fault.certain_if(names_folder(name)));
    }
}

/// Finds a script, in any language, that expects a tool's input in a variable. No client sets one.
pub fn check_script_variables(audit: &mut Audit, text: &str) {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut seen = HashSet::new();
    for (at, _) in text.match_indices("CLAUDE_") {
        let name = text[at..]
            .split(|c| !is_in_name(c))
            .next()
            .unwrap_or_default();
        let is_payload = ["TOOL_", "FILE_PATH", "HOOK_EVENT"]
            .iter()
            .any(|start| name["CLAUDE_".len()..].starts_with(start));
        let before = &text[lines::line_start(text.as_bytes(), at)..at];
        let is_read = before.ends_with(['$', '{']) || before.contains("env");
        if !is_payload
            || !is_read
            || before.trim_start().starts_with(['#', '/'])
            || !seen.insert(name)
        {
            continue;
        }
        let is_set_here = text.contains(&format!("{name}="));
        if !is_set_here {
            let message = format!("no client sets `${name}`, so this script finds it empty");
            let fault = fault(
                &(at..at + name.len()),
                message,
                "read the JSON payload on stdin instead",
            );
            // A script that reads the payload too may only be keeping a fallback.
            audit.add(
                &HOOK_VARIABLE,
                fault.certain_if(!text.contains("tool_input")),
            );
        }
    }
}
