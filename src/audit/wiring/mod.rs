//! Whether hooks will run as their author meant. This file reads a `hooks` table down to its events.

mod command;
mod condition;
mod group;
mod handler;
mod matcher;
mod place;
mod script;
mod variables;

use std::collections::HashSet;

use super::clients::{CLAUDE, Client};
use super::file::{Audit, fault};
use super::rules::{HOOK_EVENT, HOOK_HANDLER, HOOKS_DISABLED, SETTINGS_SYNTAX};
use crate::data::{Entry, NULL, Node, Value};
use crate::page::Page;
use crate::page::frontmatter::Problem;
use crate::text::nearest::within_distance;
use crate::text::{loose, quoted};
use crate::workspace;
use place::Place;

pub fn check_settings(audit: &mut Audit, settings: &Node, client: &'static Client) {
    if !settings.is_map() {
        return audit.report(
            &SETTINGS_SYNTAX,
            &settings.span,
            "the settings are not an object",
            "write `{ \"hooks\": { … } }`",
        );
    }
    if let Some(entry) = settings.entry("disableAllHooks")
        && entry.node.is(true)
    {
        audit.report(
            &HOOKS_DISABLED,
            &entry.key_span,
            "`disableAllHooks` switches every hook off",
            "remove it",
        );
    }
    for entry in settings.entries() {
        let is_misspelled =
            entry.key != "hooks" && matches!(loose(&entry.key).as_str(), "hooks" | "hook");
        if is_misspelled || client.matches(&entry.key).is_some() {
            audit.report(
                &HOOK_EVENT,
                &entry.key_span,
                format!("{} is not read here", quoted(&entry.key)),
                "events belong inside a `hooks` object",
            );
        }
    }
    let hooks = settings.get("hooks");
    // A plugin's manifest may name the files that hold its hooks.
    if audit.source.is_plugin && hooks.one_or_many().iter().all(|file| file.text().is_some()) {
        for name in hooks.texts() {
            let file = workspace::absolute(&audit.source.owner.join(name));
            if file.starts_with(&audit.source.owner) && file.is_file() {
                audit.named_files.push(file);
            }
        }
    } else {
        check_events(audit, hooks, client, settings.get("env"));
    }
}

pub fn check_frontmatter(audit: &mut Audit, page: &Page) {
    let mut lines = page.source[..page.frontmatter.end].lines();
    if let Some(Problem::Syntax {
        error,
        tolerated: false,
    }) = &page.frontmatter.problem
        && lines.any(|line| line.starts_with("hooks:"))
    {
        audit.warn(
            &SETTINGS_SYNTAX,
            &(error.at..error.at),
            format!(
                "the frontmatter is invalid, so its hooks may not load: {}",
                error.message
            ),
            "correct the YAML",
        );
    }
    check_events(audit, page.frontmatter.get("hooks"), &CLAUDE, &NULL);
}

fn check_events(audit: &mut Audit, hooks: &Node, client: &'static Client, env: &Node) {
    if !hooks.is_map() && !hooks.is_null() {
        return audit.report(
            &HOOK_HANDLER,
            &hooks.span,
            "`hooks` is not an object of events",
            "write `\"hooks\": { \"Stop\": [ … ] }`",
        );
    }
    let mut seen = HashSet::new();
    for entry in hooks.entries() {
        // Codex records there which hooks the user trusts.
        if !client.reads_args && entry.key == "state" {
            continue;
        }
        let place = Place {
            client,
            event: &entry.key,
            matches: client.matches(&entry.key),
            env,
        };
        if place.matches.is_none() {
            report_unknown(audit, entry, client);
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
        check_groups(audit, entry, &place);
    }
}

fn check_groups(audit: &mut Audit, event: &Entry, place: &Place) {
    let Value::List(groups) = &event.node.value else {
        let message = format!("{} is not a list", quoted(&event.key));
        let fault = fault(&event.key_span, message, "write `[ { \"hooks\": [ … ] } ]`");
        return audit.add(&HOOK_HANDLER, fault.certain_if(place.matches.is_some()));
    };
    for group in groups {
        group::check(audit, group, place);
    }
}

fn report_unknown(audit: &mut Audit, entry: &Entry, client: &Client) {
    let message = format!(
        "{} is no event that {} is known to have, and unknown events never fire",
        quoted(&entry.key),
        client.name
    );
    match intended_event(&entry.key, client) {
        Some(event) => audit.report(
            &HOOK_EVENT,
            &entry.key_span,
            message,
            format!("did you mean `{event}`?"),
        ),
        None => audit.warn(
            &HOOK_EVENT,
            &entry.key_span,
            message,
            "check that your version of the client has it",
        ),
    }
}

fn intended_event(name: &str, client: &Client) -> Option<&'static str> {
    // One of Claude Code's events is no typing error, and other clients tend to adopt them.
    if CLAUDE.matches(name).is_some() {
        return None;
    }
    let events = || client.events().map(|(event, _)| event);
    events()
        .find(|event| loose(event) == loose(name))
        .or_else(|| within_distance(name, events(), (name.len() / 4).clamp(1, 2)))
}
