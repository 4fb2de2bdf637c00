//! A matcher with its list of handlers.

use super::place::Place;
use super::{command, handler, matcher};
use crate::audit::clients::Matches;
use crate::audit::file::Audit;
use crate::audit::rules::{HOOK_DUPLICATE, HOOK_HANDLER};
use crate::data::{Node, Value};
use crate::text::quoted;

/// The fields that say what a handler does.
const WORK_FIELDS: [&str; 8] = [
    "command", "args", "url", "server", "tool", "input", "prompt", "if",
];

pub fn check(audit: &mut Audit, group: &Node, place: &Place) {
    let Value::List(handlers) = &group.get("hooks").value else {
        command::check(audit, group, place);
        return audit.report(
            &HOOK_HANDLER,
            &group.span,
            "this entry has no `hooks` list, so it is dropped",
            "wrap the handler: `{ \"hooks\": [ { \"type\": … } ] }`",
        );
    };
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
    if let Some(entry) = group.entry("matcher") {
        matcher::check(audit, entry, place);
    }
    for handler in handlers {
        handler::check(audit, handler, place);
        check_repeat(audit, group, handler, place);
    }
}

fn check_repeat(audit: &mut Audit, group: &Node, handler: &Node, place: &Place) {
    let source = audit.source;
    let work = WORK_FIELDS
        .map(|field| handler.get(field).to_json().to_string())
        .concat();
    // A skill's hooks run only while it is in use. A project and the plugin that it develops are not loaded together.
    let scope = if source.is_settings() {
        &source.owner
    } else {
        &source.file
    };
    let wiring = format!(
        "{scope:?} {} {} {}",
        source.is_plugin, place.client.name, place.event
    );
    let keys: Vec<String> = selected_names(group, place)
        .iter()
        .map(|name| format!("{wiring} {name} {work}"))
        .collect();
    if keys.iter().any(|key| audit.seen_hooks.contains(key)) {
        audit.report(
            &HOOK_DUPLICATE,
            &handler.span,
            format!("this hook is already wired to {}", quoted(place.event)),
            "remove one of the two",
        );
    }
    audit.seen_hooks.extend(keys);
}

/// The names that a matcher lists, or its one pattern. The empty name stands for everything.
fn selected_names<'a>(group: &'a Node, place: &Place) -> Vec<&'a str> {
    let matcher = group.get("matcher").text().unwrap_or_default();
    if matcher == "*" || place.matches == Some(Matches::Nothing) {
        vec![""]
    } else if matcher::is_list(matcher) {
        matcher.split(['|', ',']).map(str::trim).collect()
    } else {
        vec![matcher]
    }
}
