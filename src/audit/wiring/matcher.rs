//! A matcher is `*` or empty for everything, a list of exact names, or else a regular expression.

use super::place::Place;
use crate::audit::clients::{Matches, TOOLS};
use crate::audit::file::{Audit, fault};
use crate::audit::rules::HOOK_MATCHER;
use crate::data::Entry;
use crate::text::{Span, quoted};

pub fn is_list(matcher: &str) -> bool {
    matcher
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-|, ".contains(c))
}

pub fn check(audit: &mut Audit, entry: &Entry, place: &Place) {
    let span = &entry.key_span;
    let Some(matcher) = entry.node.text() else {
        let help = "write names as one string, such as `\"Write|Edit\"`";
        let fault = fault(span, "the matcher is not a string", help);
        return audit.add(&HOOK_MATCHER, fault.certain_if(!entry.node.is_null()));
    };
    if matches!(matcher, "" | "*" | ".*") {
        return;
    }
    match place.matches {
        Some(Matches::Nothing) => audit.warn(
            &HOOK_MATCHER,
            span,
            format!(
                "`{}` ignores matchers, so this hook runs every time",
                place.event
            ),
            "remove the matcher",
        ),
        Some(Matches::Tools) if names_arguments(matcher) => audit.report(
            &HOOK_MATCHER,
            span,
            format!(
                "{} is compared with tool names alone, so it does not select by arguments",
                quoted(matcher)
            ),
            "match the tool, and put the pattern in the handler's `if`, as in `Bash(git commit *)`",
        ),
        _ if !is_list(matcher) => check_pattern(audit, matcher, span),
        Some(Matches::Tools) => {
            for name in matcher.split(['|', ',', ' ']) {
                check_tool_name(audit, name, span);
            }
        }
        _ => {}
    }
}

fn check_tool_name(audit: &mut Audit, name: &str, span: &Span) {
    if let Some(rest) = name.strip_prefix("mcp__")
        && !rest.trim_end_matches('_').contains("__")
    {
        audit.report(
            &HOOK_MATCHER,
            span,
            format!(
                "{} is matched exactly, and no tool has that name",
                quoted(name)
            ),
            format!(
                "write `{}__.*` for all of that server's tools",
                name.trim_end_matches('_')
            ),
        );
    } else if let Some(tool) = TOOLS.iter().find(|tool| tool.eq_ignore_ascii_case(name))
        && *tool != name
    {
        audit.report(
            &HOOK_MATCHER,
            span,
            format!("matchers are case-sensitive, and no tool is called `{name}`"),
            format!("write `{tool}`"),
        );
    }
}

fn check_pattern(audit: &mut Audit, pattern: &str, span: &Span) {
    let Err(error) = regex_lite::Regex::new(&without_lookaround(pattern)) else {
        return;
    };
    let message = format!(
        "{} is not a valid regular expression: {error}",
        quoted(pattern)
    );
    let fault = fault(span, message, "correct it; any text is `.*`, not `*`");
    // JavaScript takes some escapes and braces that this checker does not.
    audit.add(
        &HOOK_MATCHER,
        fault.certain_if(!pattern.contains(['\\', '{'])),
    );
}

/// `Bash(git *)` or `git commit`, but not a pattern such as `Edit(File)?` that does match a tool.
fn names_arguments(matcher: &str) -> bool {
    let follows = |tool: &&str| {
        let has_arguments = |rest: &str| rest.starts_with([' ', '(']) && !rest.contains('|');
        matcher.strip_prefix(tool).is_some_and(has_arguments)
            && (!is_list(matcher) || !TOOLS.contains(tool))
    };
    let matches_tool = || {
        regex_lite::Regex::new(matcher)
            .is_ok_and(|pattern| TOOLS.iter().any(|tool| pattern.is_match(tool)))
    };
    TOOLS.iter().chain(&["git", "npm", "rm"]).any(follows)
        && !(matcher.contains(['?', '.']) && matches_tool())
}

fn without_lookaround(pattern: &str) -> String {
    ["(?=", "(?!", "(?<=", "(?<!"]
        .iter()
        .fold(pattern.to_owned(), |pattern, opener| {
            pattern.replace(opener, "(?:")
        })
}
