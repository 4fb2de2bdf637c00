//! A handler's `if`: one tool, and at most one pattern, as in `Bash(git *)`.

use super::matcher;
use super::trigger::Trigger;
use crate::audit::file::Audit;
use crate::audit::rules::HOOK_CONDITION;
use crate::clients::settings::Matches;
use crate::data::Node;
use crate::text::quoted;

pub fn check(audit: &mut Audit, node: &Node, trigger: &Trigger) {
    let condition = node.text().unwrap_or_default();
    if condition.is_empty() {
        return;
    }
    let tool = condition.split('(').next().unwrap_or_default();
    let tools = trigger.client.tools;
    let mut report =
        |message: String, help: &str| audit.report(&HOOK_CONDITION, &node.span, message, help);
    if trigger
        .matches
        .is_some_and(|matches| matches != Matches::Tools)
    {
        report(
            format!("a `{}` handler with `if` never runs", trigger.event),
            "remove `if`",
        );
    } else if !is_well_formed(tool, &condition[tool.len()..]) {
        report(
            format!(
                "{} matches nothing: `if` takes one tool and one pattern, without braces",
                quoted(condition)
            ),
            "write one handler for each, as in `Edit(*.md)`",
        );
    } else if let Some(known) = matcher::other_case(tool, tools) {
        report(
            format!("`if` is case-sensitive, and no tool is called `{tool}`"),
            &format!("write `{known}`"),
        );
    } else if let Some(names) = matcher::exact_names(trigger)
        && tools.contains(tool)
        && !names.iter().any(|name| is_same_tool(name, tool))
    {
        report(
            format!("`if` wants `{tool}`, which the matcher leaves out, so the handler never runs"),
            &format!("add `{tool}` to the matcher, or name one of its tools in `if`"),
        );
    }
}

/// `Task` is the older name of `Agent`.
fn is_same_tool(one: &str, other: &str) -> bool {
    one == other
        || [one, other]
            .iter()
            .all(|name| ["Agent", "Task"].contains(name))
}

fn is_well_formed(tool: &str, pattern: &str) -> bool {
    // An MCP server's tools may be named with a wildcard.
    let is_name_character = |c: char| {
        c.is_ascii_alphanumeric() || "_-".contains(c) || c == '*' && tool.starts_with("mcp__")
    };
    if tool.is_empty() || !tool.chars().all(is_name_character) {
        return false;
    }
    if pattern.is_empty() {
        return true;
    }
    let joins_rules = pattern
        .replace(' ', "")
        .replace("||", "|")
        .replace("&&", "|")
        .contains(")|");
    // A shell command may hold any of these.
    let is_command = ["Bash", "PowerShell"].contains(&tool);
    let repeats_tool = pattern.contains(&format!("{tool}("));
    pattern.ends_with(')')
        && if is_command {
            !(joins_rules && repeats_tool)
        } else {
            !joins_rules && !pattern.contains('{')
        }
}
