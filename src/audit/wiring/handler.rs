//! A handler's type, and what that type needs.

use super::trigger::Trigger;
use super::{command, field};
use crate::audit::file::Audit;
use crate::audit::rules::{HOOK_HANDLER, HOOK_TIMEOUT, HOOK_VARIABLE, OUTBOUND_COMMAND};
use crate::audit::trust;
use crate::clients::settings::{HandlerType, Runs};
use crate::data::Node;
use crate::shell;
use crate::text::nearest::nearest;
use crate::text::quoted;

/// A hang that the client ends within this time needs no `timeout`.
const BEARABLE_SECONDS: u32 = 60;

pub fn check(audit: &mut Audit, handler: &Node, trigger: &Trigger) {
    check_work(audit, handler, trigger);
    let Some(kind) = handler_type(audit, handler, trigger) else {
        return;
    };
    if !runs_here(kind, trigger) {
        return report_never_run(audit, handler, kind, trigger);
    }
    for choices in kind.required {
        let is_given = |name| {
            handler
                .get(name)
                .text()
                .is_some_and(|text| !text.trim().is_empty())
        };
        if !choices.iter().any(is_given) {
            let fields = choices.iter().collect::<Vec<_>>().join("` or `");
            audit.report(
                &HOOK_HANDLER,
                &handler.span,
                format!(
                    "a handler of type `{}` needs `{fields}` as a string",
                    kind.name
                ),
                format!("add `{fields}`"),
            );
        }
    }
    for entry in handler.entries() {
        field::check(audit, entry, kind, trigger);
    }
    if handler.entry("timeout").is_none()
        && trigger.client.handlers.default_timeout_seconds > BEARABLE_SECONDS
    {
        audit.report(
            &HOOK_TIMEOUT,
            &handler.span,
            "the hook has no `timeout`, so a hang can stall the session for minutes",
            "add one in seconds, such as `\"timeout\": 30`",
        );
    }
    if kind.name == "http" {
        check_headers(audit, handler);
    }
}

/// What a handler would do is read even if it is miswired, since one small repair makes it run.
pub fn check_work(audit: &mut Audit, handler: &Node, trigger: &Trigger) {
    command::check(audit, handler, trigger);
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

fn handler_type(
    audit: &mut Audit,
    handler: &Node,
    trigger: &Trigger,
) -> Option<&'static HandlerType> {
    let rules = &trigger.client.handlers;
    let written = handler.get("type");
    let Some(name) = written.text().or(rules.default_type) else {
        let message = format!("the handler has no `type`, so {}", trigger.consequence());
        audit.report(
            &HOOK_HANDLER,
            &handler.span,
            message,
            "add `\"type\": \"command\"`",
        );
        return None;
    };
    let kind = rules.types.iter().find(|kind| kind.name == name);
    if kind.is_none() {
        let usable = types_that_run(trigger);
        let help = match nearest(name, usable.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("use one of {}", usable.join(", ")),
        };
        let message = format!(
            "{} is no handler type of {}, so {}",
            quoted(name),
            trigger.client.name,
            trigger.consequence()
        );
        audit.report(&HOOK_HANDLER, &written.span, message, help);
    }
    kind
}

fn runs_here(kind: &HandlerType, trigger: &Trigger) -> bool {
    match kind.runs {
        Runs::Always => true,
        Runs::Only(events) => trigger.matches.is_none() || events.contains(trigger.event),
        Runs::Except(events) => !events.contains(trigger.event),
        Runs::Never => false,
    }
}

fn types_that_run(trigger: &Trigger) -> Vec<&'static str> {
    let types = trigger.client.handlers.types.iter();
    types
        .filter(|kind| runs_here(kind, trigger))
        .map(|kind| kind.name)
        .collect()
}

fn report_never_run(audit: &mut Audit, handler: &Node, kind: &HandlerType, trigger: &Trigger) {
    audit.report(
        &HOOK_HANDLER,
        &handler.get("type").span,
        format!(
            "{} runs no handler of type `{}` on {}",
            trigger.client.name,
            kind.name,
            quoted(trigger.event)
        ),
        format!("use one of {}", types_that_run(trigger).join(", ")),
    );
}

fn check_headers(audit: &mut Audit, handler: &Node) {
    let allowed = handler.get("allowedEnvVars");
    for header in handler.get("headers").entries() {
        for name in shell::variable_names(header.node.text().unwrap_or_default()) {
            if !allowed.texts().any(|allowed| allowed == name) {
                audit.report(
                    &HOOK_VARIABLE,
                    &header.key_span,
                    format!("`${name}` is sent empty, since `allowedEnvVars` does not list it"),
                    format!("add `\"{name}\"` to `allowedEnvVars`"),
                );
            }
        }
    }
}
