//! A `hooks` table: its events, and the list under each.

use std::collections::HashSet;

use super::group;
use super::spelling::near_miss;
use super::trigger::Trigger;
use crate::audit::file::{Audit, fault};
use crate::audit::rules::{HOOK_EVENT, HOOK_HANDLER};
use crate::clients;
use crate::clients::settings::Loss;
use crate::data::{Entry, Node, Value};
use crate::text::{loose, quoted};

pub fn check(audit: &mut Audit, hooks: &Node, env: &Node) {
    let client = audit.source.client;
    if !hooks.is_map() && !hooks.is_null() {
        return audit.report(
            &HOOK_HANDLER,
            &hooks.span,
            "`hooks` is not an object of events",
            "write `\"hooks\": { \"EVENT\": [ … ] }`",
        );
    }
    let mut seen = HashSet::new();
    for entry in hooks.entries() {
        if client.file.other_keys.contains(&entry.key) {
            continue;
        }
        let trigger = Trigger {
            client,
            event: &entry.key,
            matches: client.matches(&entry.key),
            matcher: "",
            env,
        };
        if trigger.matches.is_none() {
            report_unknown(audit, entry);
        } else if !seen.insert(&entry.key) {
            audit.report(
                &HOOK_HANDLER,
                &entry.key_span,
                format!(
                    "`{}` is here twice, and only the last one counts",
                    entry.key
                ),
                "merge the two lists",
            );
        }
        check_list(audit, entry, &trigger);
    }
}

fn check_list(audit: &mut Audit, event: &Entry, trigger: &Trigger) {
    let Value::List(items) = &event.node.value else {
        let message = format!("{} is not a list", quoted(&event.key));
        let fault = fault(&event.key_span, message, "put its entries in `[ … ]`");
        return audit.add(&HOOK_HANDLER, fault.certain_if(trigger.matches.is_some()));
    };
    for item in items {
        group::check(audit, item, trigger);
    }
}

fn report_unknown(audit: &mut Audit, entry: &Entry) {
    let client = audit.source.client;
    let name = &entry.key;
    let consequence = match client.file.on_unknown_event {
        Loss::Entry => "unknown events never fire",
        Loss::WholeFile => "one unknown event voids the file",
    };
    let message = format!(
        "{} is no event that {} is known to have, and {consequence}",
        quoted(name),
        client.name
    );
    // Another client's event is no typing error, and clients tend to adopt each other's.
    let owner = clients::audited().find(|other| other.matches(name).is_some());
    match (near_miss(name, client.events()), owner) {
        (Some(event), owner) if owner.is_none() || loose(event) == loose(name) => {
            audit.report(
                &HOOK_EVENT,
                &entry.key_span,
                message,
                format!("did you mean `{event}`?"),
            );
        }
        (_, Some(owner)) => audit.warn(
            &HOOK_EVENT,
            &entry.key_span,
            message,
            format!(
                "it is an event of {}; check what this client calls it",
                owner.name
            ),
        ),
        _ => audit.warn(
            &HOOK_EVENT,
            &entry.key_span,
            message,
            "check that your version of the client has it",
        ),
    }
}
