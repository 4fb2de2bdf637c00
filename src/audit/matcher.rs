//! A matcher is `*` or empty for everything, a list of exact names, or else a regular expression.

use super::Audit;
use super::clients::{Matches, TOOLS};
use super::rules::HOOK_MATCHER;
use super::wiring::Place;
use crate::data::Entry;
use crate::text::quoted;

pub fn is_list(matcher: &str) -> bool {
    matcher
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-|, ".contains(c))
}

pub fn check(audit: &mut Audit, entry: &Entry, place: &Place) {
    let mut report = |certain, message: String, help: String| {
        audit.report_if_certain(certain, &HOOK_MATCHER, &entry.key_span, message, help)
    };
    let Some(matcher) = entry.node.text() else {
        return report(
            !entry.node.is_null(),
            "the matcher is not a string".into(),
            "write names as one string, such as `\"Write|Edit\"`".into(),
        );
    };
    let on_tools = place.matches == Some(Matches::Tools);
    if matches!(matcher, "" | "*" | ".*") {
    } else if place.matches == Some(Matches::Nothing) {
        report(
            false,
            format!(
                "`{}` ignores matchers, so this hook runs every time",
                place.event
            ),
            "remove the matcher".into(),
        );
    } else if on_tools && names_arguments(matcher) {
        report(
            true,
            format!(
                "{} is compared with tool names alone, so it does not select by arguments",
                quoted(matcher)
            ),
            "match the tool, and put the pattern in the handler's `if`, as in `Bash(git commit *)`"
                .into(),
        );
    } else if is_list(matcher) {
        for name in matcher.split(['|', ',', ' ']).filter(|_| on_tools) {
            if name
                .strip_prefix("mcp__")
                .is_some_and(|rest| !rest.trim_end_matches('_').contains("__"))
            {
                report(
                    true,
                    format!(
                        "{} is matched exactly, and no tool has that name",
                        quoted(name)
                    ),
                    format!(
                        "write `{}__.*` for all of that server's tools",
                        name.trim_end_matches('_')
                    ),
                );
            } else if let Some(tool) = TOOLS
                .iter()
                .find(|tool| tool.eq_ignore_ascii_case(name) && **tool != name)
            {
                report(
                    true,
                    format!("matchers are case-sensitive, and no tool is called `{name}`"),
                    format!("write `{tool}`"),
                );
            }
        }
    } else if let Err(error) = regex_lite::Regex::new(&without_lookaround(matcher)) {
        // JavaScript takes some escapes and braces that this checker does not.
        let is_certain = !matcher.contains(['\\', '{']);
        report(
            is_certain,
            format!(
                "{} is not a valid regular expression: {error}",
                quoted(matcher)
            ),
            "correct it; any text is `.*`, not `*`".into(),
        );
    }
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
