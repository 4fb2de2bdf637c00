//! A matcher is `*` or empty for everything, a list of exact names, or else a regular expression.

use super::trigger::Trigger;
use crate::audit::file::{Audit, fault};
use crate::audit::rules::HOOK_MATCHER;
use crate::clients;
use crate::clients::settings::{Engine, Matches, Names};
use crate::data::Entry;
use crate::finding::Fault;
use crate::text::{Span, quoted};

const LOOKAROUNDS: [&str; 4] = ["(?=", "(?!", "(?<=", "(?<!"];

pub fn selects_all(matcher: &str) -> bool {
    matches!(matcher, "" | "*" | ".*")
}

/// The names of a matcher that the client reads as a list.
pub fn exact_names<'a>(trigger: &Trigger<'a>) -> Option<Vec<&'a str>> {
    let syntax = &trigger.client.matchers;
    let belongs = |c: char| {
        c.is_ascii_alphanumeric()
            || c == '_'
            || syntax.separators.contains(&c)
            || syntax.also_in_lists.contains(&c)
    };
    if trigger.matcher.is_empty()
        || syntax.separators.is_empty()
        || !trigger.matcher.chars().all(belongs)
    {
        return None;
    }
    Some(
        trigger
            .matcher
            .split(syntax.separators)
            .map(str::trim)
            .collect(),
    )
}

/// The known name that differs from this unknown one only in letter case.
pub fn other_case(name: &str, known: Names) -> Option<&'static str> {
    if known.contains(name) {
        return None;
    }
    known.iter().find(|known| known.eq_ignore_ascii_case(name))
}

pub fn check(audit: &mut Audit, entry: &Entry, trigger: &Trigger) {
    let span = &entry.key_span;
    if entry.node.text().is_none() && !(entry.node.is_null() && trigger.client.matchers.allows_null)
    {
        let help = "write names as one string, such as `\"Write|Edit\"`";
        return audit.report(&HOOK_MATCHER, span, "the matcher is not a string", help);
    }
    if let Some(fault) = first_fault(span, trigger) {
        audit.add(&HOOK_MATCHER, fault);
    }
}

fn first_fault(span: &Span, trigger: &Trigger) -> Option<Fault> {
    let matcher = trigger.matcher;
    match trigger.matches {
        Some(Matches::Exactly(values))
            if !matches!(matcher, "" | "*") && !is_plain_name(matcher) =>
        {
            Some(fault(
                span,
                format!(
                    "{} compares this matcher as plain text, so it matches nothing",
                    trigger.client.name
                ),
                format!(
                    "write one entry for each of {}, or no matcher",
                    values.listed()
                ),
            ))
        }
        _ if selects_all(matcher) => None,
        Some(Matches::Nothing) => {
            let message = format!(
                "`{}` ignores matchers, so this hook runs every time",
                trigger.event
            );
            Some(fault(span, message, "remove the matcher").certain_if(false))
        }
        Some(Matches::Tools) => not_about_tools(span, trigger)
            .or_else(|| invalid_pattern(span, trigger))
            .or_else(|| wrong_tool(span, trigger)),
        Some(Matches::OneOf(values) | Matches::Exactly(values)) => {
            invalid_pattern(span, trigger).or_else(|| wrong_value(span, trigger, values))
        }
        Some(Matches::Other) | None => invalid_pattern(span, trigger),
    }
}

fn is_plain_name(text: &str) -> bool {
    text.chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}

/// The alternatives of a list, or of a pattern that is no more than one.
fn alternatives<'a>(trigger: &Trigger<'a>) -> Vec<&'a str> {
    let is_plain = trigger.matcher.split(['|', ',', ' ']).all(is_plain_name);
    match exact_names(trigger) {
        Some(names) => names,
        None if is_plain => trigger.matcher.split('|').collect(),
        None => Vec::new(),
    }
}

/// `Bash(git *)`, `git commit` or `.*\.md`, but not a pattern such as `Edit(File)?` that does match a tool.
fn not_about_tools(span: &Span, trigger: &Trigger) -> Option<Fault> {
    let matcher = trigger.matcher;
    let tools = trigger.client.tools;
    if matcher.contains(['|', ','])
        || matcher
            .split(' ')
            .all(|word| tools.contains(word) || word.is_empty())
    {
        return None;
    }
    let has_arguments = |program| {
        matcher
            .strip_prefix(program)
            .is_some_and(|rest| rest.starts_with([' ', '(']))
    };
    let names_call = tools.iter().chain(["git", "npm", "rm"]).any(has_arguments);
    let names_file = matcher.contains("\\.") && !matcher.to_lowercase().contains("mcp");
    let matches_tool = regex_lite::Regex::new(matcher)
        .is_ok_and(|pattern| tools.iter().any(|tool| pattern.is_match(tool)));
    if !names_call && !names_file || matcher.contains(['?', '.']) && matches_tool {
        return None;
    }
    Some(fault(
        span,
        format!(
            "{} is compared with tool names alone, so it does not select by arguments",
            quoted(matcher)
        ),
        "match the tool, and test its arguments in the hook, or in `if` where the client has that",
    ))
}

fn invalid_pattern(span: &Span, trigger: &Trigger) -> Option<Fault> {
    let mut pattern = trigger.matcher.to_owned();
    let message = |cause: &str| {
        format!(
            "{} is not a valid regular expression: {cause}",
            quoted(trigger.matcher)
        )
    };
    if trigger.client.matchers.engine == Engine::JavaScript {
        if pattern.contains("(?i)") {
            return Some(fault(
                span,
                message("JavaScript has no `(?i)`"),
                "write each name in its own letter case",
            ));
        }
        for opener in LOOKAROUNDS {
            pattern = pattern.replace(opener, "(?:");
        }
    }
    let error = regex_lite::Regex::new(&pattern).err()?;
    // The clients take some escapes and braces that this checker does not.
    let is_certain = !pattern.contains(['\\', '{']);
    Some(
        fault(
            span,
            message(&error.to_string()),
            "correct it; any text is `.*`, not `*`",
        )
        .certain_if(is_certain),
    )
}

fn wrong_tool(span: &Span, trigger: &Trigger) -> Option<Fault> {
    let client = trigger.client;
    let names = alternatives(trigger);
    for name in &names {
        if name.contains([' ', ',']) {
            let message = format!(
                "{} reads {} as one name, and no tool has it",
                client.name,
                quoted(name)
            );
            return Some(fault(span, message, "put `|` between names, and no spaces"));
        }
        if let Some(rest) = name.strip_prefix("mcp__")
            && !rest.trim_end_matches('_').contains("__")
            && exact_names(trigger).is_some()
        {
            let message = format!(
                "{} is matched exactly, and no tool has that name",
                quoted(name)
            );
            let help = format!(
                "write `{}__.*` for all of that server's tools",
                name.trim_end_matches('_')
            );
            return Some(fault(span, message, help));
        }
        if let Some(tool) = other_case(name, client.tools)
            && !names.contains(&tool)
        {
            let message = format!("matchers are case-sensitive, and no tool is called `{name}`");
            return Some(fault(span, message, format!("write `{tool}`")));
        }
    }
    let is_foreign = |name: &&str| {
        let is_elsewhere =
            *name == "MultiEdit" || clients::audited().any(|other| other.tools.contains(name));
        is_elsewhere && !client.tools.iter().any(|tool| tool.contains(name))
    };
    if names.is_empty() || !names.iter().all(is_foreign) {
        return None;
    }
    let message = format!(
        "{} names no tool that {} is known to have",
        quoted(trigger.matcher),
        client.name
    );
    Some(
        fault(
            span,
            message,
            format!("its tools include {}", client.tools.listed()),
        )
        .certain_if(false),
    )
}

fn wrong_value(span: &Span, trigger: &Trigger, values: Names) -> Option<Fault> {
    let names = alternatives(trigger);
    if names.is_empty() || names.iter().any(|name| values.contains(name)) {
        return None;
    }
    // Any other word may be newer than our tables.
    let is_slip =
        |name: &&str| other_case(name, values).is_some() || trigger.client.tools.contains(name);
    let message = format!(
        "{} is nothing that `{}` is known to match",
        quoted(trigger.matcher),
        trigger.event
    );
    Some(
        fault(span, message, format!("use one of {}", values.listed()))
            .certain_if(names.iter().all(is_slip)),
    )
}
