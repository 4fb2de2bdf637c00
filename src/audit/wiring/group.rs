//! One entry of an event's list: a matcher, with its handlers.

use super::trigger::Trigger;
use super::{handler, matcher};
use crate::audit::file::Audit;
use crate::audit::rules::{HOOK_DUPLICATE, HOOK_HANDLER};
use crate::clients::settings::{Layout, Matches};
use crate::data::{Node, Value};
use crate::text::quoted;

/// The fields that say what a handler does.
const WORK_FIELDS: [&str; 12] = [
    "command",
    "bash",
    "powershell",
    "exec",
    "args",
    "cwd",
    "url",
    "server",
    "tool",
    "input",
    "prompt",
    "if",
];

pub fn check(audit: &mut Audit, entry: &Node, trigger: &Trigger) {
    let trigger = &Trigger {
        matcher: entry.get("matcher").text().unwrap_or_default(),
        ..*trigger
    };
    let handlers = match (&entry.get("hooks").value, &trigger.client.file.layout) {
        (Value::List(handlers), Layout::Groups | Layout::Either) => {
            check_stray_keys(audit, entry);
            handlers.as_slice()
        }
        (Value::List(handlers), Layout::Handlers) => {
            for handler in handlers {
                handler::check_work(audit, handler, trigger);
            }
            let message = format!(
                "{} takes no `hooks` list here, so {}",
                trigger.client.name,
                trigger.consequence()
            );
            return audit.report(
                &HOOK_HANDLER,
                &entry.span,
                message,
                "list the handlers directly under the event",
            );
        }
        (_, Layout::Groups) => {
            handler::check_work(audit, entry, trigger);
            return audit.report(
                &HOOK_HANDLER,
                &entry.span,
                "this entry has no `hooks` list, so it is dropped",
                "wrap the handler: `{ \"hooks\": [ { \"type\": … } ] }`",
            );
        }
        (_, Layout::Handlers | Layout::Either) => std::slice::from_ref(entry),
    };
    if let Some(matcher) = entry.entry("matcher") {
        matcher::check(audit, matcher, trigger);
    }
    for handler in handlers {
        handler::check(audit, handler, trigger);
        check_repeat(audit, handler, trigger);
    }
}

fn check_stray_keys(audit: &mut Audit, group: &Node) {
    for entry in group.entries() {
        let help = match entry.key.as_str() {
            "if" | "timeout" => "move it into the handler",
            "matchers" | "Matcher" => "write `matcher`",
            _ => continue,
        };
        audit.warn(
            &HOOK_HANDLER,
            &entry.key_span,
            format!("`{}` is ignored here", entry.key),
            help,
        );
    }
}

fn check_repeat(audit: &mut Audit, handler: &Node, trigger: &Trigger) {
    let source = audit.source;
    let work = WORK_FIELDS
        .map(|field| handler.get(field).to_json().to_string())
        .concat();
    // A skill's hooks load only once it is used. A project and the plugin that it develops are not loaded together.
    let scope = if source.is_settings() {
        &source.owner
    } else {
        &source.file
    };
    let wiring = format!(
        "{scope:?} {} {} {}",
        source.is_plugin, trigger.client.name, trigger.event
    );
    let keys: Vec<String> = selected_names(trigger)
        .iter()
        .map(|name| format!("{wiring} {name} {work}"))
        .collect();
    if keys.iter().any(|key| audit.seen_hooks.contains(key)) {
        audit.report(
            &HOOK_DUPLICATE,
            &handler.span,
            format!("this hook is already wired to {}", quoted(trigger.event)),
            "remove one of the two",
        );
    }
    audit.seen_hooks.extend(keys);
}

/// The names that a matcher lists, or its one pattern. The empty name stands for everything.
fn selected_names<'a>(trigger: &Trigger<'a>) -> Vec<&'a str> {
    if matcher::selects_all(trigger.matcher) || trigger.matches == Some(Matches::Nothing) {
        return vec![""];
    }
    matcher::exact_names(trigger).unwrap_or_else(|| vec![trigger.matcher])
}
