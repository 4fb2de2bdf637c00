//! The shape of a `hooks` table: events, matcher groups and lists of handlers.

use super::clients::{CLAUDE, Client, Matches};
use super::rules::{HOOK_DUPLICATE, HOOK_EVENT, HOOK_HANDLER, HOOKS_DISABLED, SETTINGS_SYNTAX};
use super::sources::Kind;
use super::{Audit, handler, matcher};
use crate::data::{Entry, Node, Value};
use crate::page::Page;
use crate::page::frontmatter::Problem;
use crate::text::nearest::within_distance;
use crate::text::{loose, quoted};

/// Where a handler is wired.
pub struct Place<'a> {
    pub client: &'static Client,
    pub event: &'a str,
    /// `None` for an event that we do not know.
    pub matches: Option<Matches>,
    /// The `env` table of the same file.
    pub env: &'a Node,
}

pub fn check_settings(audit: &mut Audit, settings: &Node, client: &'static Client) {
    if !settings.is_map() {
        return audit.report(
            &SETTINGS_SYNTAX,
            &settings.span,
            "the settings are not an object",
            "write `{ \"hooks\": { … } }`",
        );
    }
    if let Some(entry) = settings
        .entry("disableAllHooks")
        .filter(|entry| entry.node.is(true))
    {
        audit.report(
            &HOOKS_DISABLED,
            &entry.key_span,
            "`disableAllHooks` switches every hook off",
            "remove it",
        );
    }
    for entry in settings.entries() {
        if client.events().any(|(event, _)| event == entry.key)
            || entry.key != "hooks" && matches!(loose(&entry.key).as_str(), "hooks" | "hook")
        {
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
        hooks
            .texts()
            .for_each(|file| super::command::follow(audit, file));
    } else {
        check_events(audit, hooks, client, settings.get("env"));
    }
}

pub fn check_frontmatter(audit: &mut Audit, page: &Page) {
    let has_hooks = page.source[..page.frontmatter.end]
        .lines()
        .any(|line| line.starts_with("hooks:"));
    if let Some(Problem::Syntax {
        error,
        tolerated: false,
    }) = page.frontmatter.problem.as_ref().filter(|_| has_hooks)
    {
        let message = format!(
            "the frontmatter is invalid, so its hooks may not load: {}",
            error.message
        );
        audit.report_if_certain(
            false,
            &SETTINGS_SYNTAX,
            &(error.at..error.at),
            message,
            "correct the YAML",
        );
    }
    check_events(
        audit,
        page.frontmatter.get("hooks"),
        &CLAUDE,
        &crate::data::NULL,
    );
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
    // Codex records there which hooks the user trusts.
    for (position, entry) in hooks
        .entries()
        .iter()
        .enumerate()
        .filter(|(_, entry)| client.reads_args || entry.key != "state")
    {
        let matches = client
            .events()
            .find(|(event, _)| *event == entry.key)
            .map(|(_, matches)| matches);
        if matches.is_none() {
            report_unknown(audit, entry, client);
        } else if hooks.entries()[..position]
            .iter()
            .any(|earlier| earlier.key == entry.key)
        {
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
        let place = Place {
            client,
            event: &entry.key,
            matches,
            env,
        };
        match &entry.node.value {
            Value::List(groups) => groups
                .iter()
                .for_each(|group| check_group(audit, group, &place)),
            _ => audit.report_if_certain(
                matches.is_some(),
                &HOOK_HANDLER,
                &entry.key_span,
                format!("{} is not a list", quoted(&entry.key)),
                "write `[ { \"hooks\": [ … ] } ]`",
            ),
        }
    }
}

fn report_unknown(audit: &mut Audit, entry: &Entry, client: &Client) {
    let is_claudes = CLAUDE.events().any(|(event, _)| event == entry.key);
    let respelled = client
        .events()
        .map(|(event, _)| event)
        .find(|event| loose(event) == loose(&entry.key));
    let near = respelled
        .or_else(|| {
            within_distance(
                &entry.key,
                client.events().map(|(event, _)| event),
                (entry.key.len() / 4).clamp(1, 2),
            )
        })
        .filter(|_| !is_claudes);
    let help = near.map_or_else(
        || "check that your version of the client has it".to_owned(),
        |event| format!("did you mean `{event}`?"),
    );
    let message = format!(
        "{} is no event that {} is known to have, and unknown events never fire",
        quoted(&entry.key),
        client.name
    );
    audit.report_if_certain(near.is_some(), &HOOK_EVENT, &entry.key_span, message, help);
}

fn check_group(audit: &mut Audit, group: &Node, place: &Place) {
    let Value::List(handlers) = &group.get("hooks").value else {
        super::command::check(audit, group, place);
        return audit.report(
            &HOOK_HANDLER,
            &group.span,
            "this entry has no `hooks` list, so it is dropped",
            "wrap the handler: `{ \"hooks\": [ { \"type\": … } ] }`",
        );
    };
    for entry in group
        .entries()
        .iter()
        .filter(|entry| ["if", "timeout", "matchers", "Matcher"].contains(&entry.key.as_str()))
    {
        let help = if entry.key.len() > 6 && entry.key != "timeout" {
            "write `matcher`"
        } else {
            "move it into the handler"
        };
        audit.report_if_certain(
            false,
            &HOOK_HANDLER,
            &entry.key_span,
            format!("`{}` is ignored here", entry.key),
            help,
        );
    }
    group
        .entry("matcher")
        .inspect(|entry| matcher::check(audit, entry, place));
    for handler in handlers {
        handler::check(audit, handler, place);
        check_repeat(audit, group, handler, place);
    }
}

fn check_repeat(audit: &mut Audit, group: &Node, handler: &Node, place: &Place) {
    let work = [
        "command", "args", "url", "server", "tool", "input", "prompt", "if",
    ]
    .map(|field| handler.get(field).to_json().to_string())
    .concat();
    // A skill's hooks run only while it is in use. A project and the plugin that it develops are not loaded together.
    let scope = if matches!(audit.source.kind, Kind::Settings(_)) {
        &audit.source.owner
    } else {
        &audit.source.file
    };
    let matcher = group
        .get("matcher")
        .text()
        .filter(|matcher| *matcher != "*" && place.matches != Some(Matches::Nothing))
        .unwrap_or_default();
    let names: Vec<&str> = if matcher::is_list(matcher) {
        matcher.split(['|', ',']).map(str::trim).collect()
    } else {
        vec![matcher]
    };
    let key = |name: &str| {
        format!(
            "{scope:?} {} {} {} {name} {work}",
            audit.source.is_plugin, place.client.name, place.event
        )
    };
    let keys: Vec<String> = names.into_iter().map(key).collect();
    if keys.iter().any(|key| audit.seen.contains(key)) {
        audit.report(
            &HOOK_DUPLICATE,
            &handler.span,
            format!("this hook is already wired to {}", quoted(place.event)),
            "remove one of the two",
        );
    }
    audit.seen.extend(keys);
}
