//! A handler's `if`.

use super::place::Place;
use crate::audit::clients::Matches;
use crate::audit::file::Audit;
use crate::audit::rules::HOOK_CONDITION;
use crate::data::Node;
use crate::text::quoted;

pub fn check(audit: &mut Audit, node: &Node, place: &Place) {
    let condition = node.text().unwrap_or_default();
    let (tool, pattern) = condition.split_once('(').unwrap_or((condition, ""));
    if !place.client.reads_args {
        audit.warn(
            &HOOK_CONDITION,
            &node.span,
            format!("{} is not known to read `if`", place.client.name),
            "test the condition in the command",
        );
    } else if place
        .matches
        .is_some_and(|matches| matches != Matches::Tools)
    {
        audit.report(
            &HOOK_CONDITION,
            &node.span,
            format!("a `{}` handler with `if` never runs", place.event),
            "remove `if`",
        );
    } else if tool.contains(['|', ' ']) || tool != "Bash" && pattern.contains('{') {
        audit.report(
            &HOOK_CONDITION,
            &node.span,
            format!(
                "{} matches nothing: `if` takes one tool and one pattern, without braces",
                quoted(condition)
            ),
            "write one handler for each, as in `Edit(*.md)`",
        );
    }
}
