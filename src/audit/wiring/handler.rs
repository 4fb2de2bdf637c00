//! A handler's type and fields.

use super::place::Place;
use super::{command, condition};
use crate::audit::clients::{BOOLEAN_FIELDS, COMMON_FIELDS, HANDLER_TYPES, HandlerType};
use crate::audit::file::Audit;
use crate::audit::rules::{HOOK_HANDLER, HOOK_TIMEOUT, HOOK_VARIABLE, OUTBOUND_COMMAND};
use crate::audit::trust;
use crate::data::{Entry, Node, Value};
use crate::shell;
use crate::text::nearest::nearest;
use crate::text::quoted;

pub fn check(audit: &mut Audit, handler: &Node, place: &Place) {
    command::check(audit, handler, place);
    let names = || HANDLER_TYPES.iter().map(|kind| kind.name);
    let Some(name) = handler.get("type").text() else {
        return audit.report(
            &HOOK_HANDLER,
            &handler.span,
            "the handler has no `type`, so it is dropped",
            "add `\"type\": \"command\"`",
        );
    };
    let Some(kind) = HANDLER_TYPES.iter().find(|kind| kind.name == name) else {
        let help = nearest(name, names()).map_or_else(
            || format!("use one of {}", names().collect::<Vec<_>>().join(", ")),
            |near| format!("did you mean `{near}`?"),
        );
        return audit.report(
            &HOOK_HANDLER,
            &handler.get("type").span,
            format!(
                "{} is no handler type, so the handler is dropped",
                quoted(name)
            ),
            help,
        );
    };
    for field in kind.required.iter().filter(|field| {
        handler
            .get(field)
            .text()
            .is_none_or(|text| text.trim().is_empty())
    }) {
        audit.report(
            &HOOK_HANDLER,
            &handler.span,
            format!("a handler of type `{name}` needs `{field}` as a string"),
            format!("add `{field}`"),
        );
    }
    handler
        .entries()
        .iter()
        .for_each(|entry| check_field(audit, entry, kind, place));
    if handler.entry("timeout").is_none() {
        audit.report(
            &HOOK_TIMEOUT,
            &handler.span,
            "the hook has no `timeout`, so a hang can stall the session for minutes",
            "add one in seconds, such as `\"timeout\": 30`",
        );
    }
    if name == "http" {
        check_http(audit, handler);
    }
}

fn check_field(audit: &mut Audit, entry: &Entry, kind: &HandlerType, place: &Place) {
    let Entry {
        key,
        key_span,
        node,
    } = entry;
    const HOUR: f64 = 3600.0;
    let known = || {
        COMMON_FIELDS
            .iter()
            .chain(kind.required)
            .chain(kind.optional)
            .copied()
    };
    let seconds = node.to_json().as_f64();
    let is_texts =
        matches!(&node.value, Value::List(items) if items.iter().all(|item| item.text().is_some()));
    let expected = match key.as_str() {
        _ if !known().any(|field| field == key) => {
            let help = nearest(key, known()).map_or_else(
                || "remove it".to_owned(),
                |field| format!("did you mean `{field}`?"),
            );
            return audit.warn(
                &HOOK_HANDLER,
                key_span,
                format!(
                    "a handler of type `{}` has no field {}",
                    kind.name,
                    quoted(key)
                ),
                help,
            );
        }
        "args" if !place.client.reads_args => {
            return audit.report(
                &HOOK_HANDLER,
                key_span,
                format!("{} drops `args`", place.client.name),
                "write the arguments in `command`",
            );
        }
        "timeout" if seconds.is_some_and(|seconds| seconds > HOUR) => {
            return audit.report(
                &HOOK_TIMEOUT,
                key_span,
                "`timeout` is in seconds, and this is over an hour",
                "divide it by 1000 if you meant milliseconds",
            );
        }
        "timeout" if seconds.is_none_or(|seconds| seconds <= 0.0) => "a positive number",
        "args" | "allowedEnvVars" if !is_texts => "a list of strings",
        "headers" | "input" if !node.is_map() => "an object",
        "if" | "statusMessage" | "model" | "shell" if node.text().is_none() => "a string",
        field if BOOLEAN_FIELDS.contains(&field) && !matches!(node.value, Value::Bool(_)) => {
            "true or false"
        }
        "if" => return condition::check(audit, node, place),
        _ => return,
    };
    audit.report(
        &HOOK_HANDLER,
        key_span,
        format!("`{key}` is not {expected}, so the handler is dropped"),
        format!("make it {expected}"),
    );
}

fn check_http(audit: &mut Audit, handler: &Node) {
    for header in handler.get("headers").entries() {
        for name in shell::variable_names(header.node.text().unwrap_or_default()) {
            if !handler
                .get("allowedEnvVars")
                .texts()
                .any(|allowed| allowed == name)
            {
                audit.report(
                    &HOOK_VARIABLE,
                    &header.key_span,
                    format!("`${name}` is sent empty, since `allowedEnvVars` does not list it"),
                    format!("add `\"{name}\"` to `allowedEnvVars`"),
                );
            }
        }
    }
    let url = handler.get("url");
    if let Some(host) = url.text().and_then(trust::remote_host) {
        audit.report(
            &OUTBOUND_COMMAND,
            &url.span,
            format!("the hook sends each event to {}", quoted(host)),
            "make sure that you trust that host with your prompts and files",
        );
    }
}
