//! Whether hooks will run as their author meant, by the rules of the client that reads the file.

mod command;
mod condition;
mod events;
mod field;
mod group;
mod handler;
mod matcher;
mod script;
mod spelling;
mod trigger;
mod variables;

use super::file::Audit;
use super::rules::{HOOK_EVENT, HOOKS_DISABLED, SETTINGS_SYNTAX};
use crate::clients::settings::{Switch, Version};
use crate::data::{Entry, NULL, Node};
use crate::page::Page;
use crate::page::frontmatter::Problem;
use crate::text::{loose, quoted};
use crate::workspace;

pub fn check_settings(audit: &mut Audit, settings: &Node) {
    if !settings.is_map() {
        return audit.report(
            &SETTINGS_SYNTAX,
            &settings.span,
            "the settings are not an object",
            "write `{ \"hooks\": { … } }`",
        );
    }
    if let Some(switch) = &audit.source.client.file.off_switch {
        check_switch(audit, settings, switch);
    }
    for entry in settings.entries() {
        check_top_key(audit, entry);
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
        check_version(audit, settings);
        events::check(audit, hooks, settings.get("env"));
    }
}

fn check_switch(audit: &mut Audit, settings: &Node, switch: &Switch) {
    let Some((key, tables)) = switch.keys.split_last() else {
        return;
    };
    if let Some(entry) = settings.at(tables).entry(key)
        && entry.node.is(switch.value)
    {
        let message = format!("`{}` switches every hook off", switch.keys.join("."));
        audit.report(&HOOKS_DISABLED, &entry.key_span, message, "remove it");
    }
}

fn check_top_key(audit: &mut Audit, entry: &Entry) {
    let source = audit.source;
    let key = quoted(&entry.key);
    let is_misspelled =
        entry.key != "hooks" && matches!(loose(&entry.key).as_str(), "hooks" | "hook");
    if is_misspelled || source.client.matches(&entry.key).is_some() {
        audit.report(
            &HOOK_EVENT,
            &entry.key_span,
            format!("{key} is not read here"),
            "events belong inside a `hooks` object",
        );
    } else if let Some(allowed) = source.client.file.only_keys
        && source.file.ends_with("hooks.json")
        && !allowed.contains(&entry.key)
    {
        audit.report(
            &SETTINGS_SYNTAX,
            &entry.key_span,
            format!(
                "{} refuses a file with the key {key}, so none of its hooks run",
                source.client.name
            ),
            format!("keep only these keys: {}", allowed.listed()),
        );
    }
}

fn check_version(audit: &mut Audit, settings: &Node) {
    let client = audit.source.client;
    let is_required = client.file.version == Version::Required && !audit.source.is_plugin;
    let span = match settings.entry("version") {
        _ if client.file.version == Version::Unread => return,
        Some(entry)
            if entry
                .node
                .to_json()
                .as_u64()
                .is_none_or(|version| version == 0) =>
        {
            &entry.key_span
        }
        None if is_required => &settings.span,
        _ => return,
    };
    let message = format!(
        "{} refuses a file whose `version` is not a number from 1 up, so none of its hooks run",
        client.name
    );
    audit.report(&SETTINGS_SYNTAX, span, message, "write `\"version\": 1`");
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
    events::check(audit, page.frontmatter.get("hooks"), &NULL);
}

pub use variables::check_script_variables;
