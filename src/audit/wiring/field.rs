//! One field of a handler: is it known, and does it hold what the client expects?

use super::condition;
use super::spelling::near_miss;
use super::trigger::Trigger;
use crate::audit::file::Audit;
use crate::audit::rules::{HOOK_CONDITION, HOOK_HANDLER, HOOK_TIMEOUT};
use crate::clients::settings::{Field, HandlerType};
use crate::data::{Entry, Node, Value};
use crate::text::quoted;

const SECONDS_IN_HOUR: f64 = 3600.0;
/// Up to here, a count of milliseconds was likely meant as seconds.
const MOST_SECONDS_MEANT: f64 = 600.0;

pub fn check(audit: &mut Audit, entry: &Entry, kind: &HandlerType, trigger: &Trigger) {
    let Entry {
        key,
        key_span,
        node,
    } = entry;
    // JSON has no comments, so people leave notes in fields that no client reads.
    if ["type", "description", "comment", "_comment"].contains(&key.as_str()) {
        return;
    }
    let client = trigger.client;
    let Some((_, field)) = client
        .handlers
        .fields_of(kind)
        .find(|(name, _)| name == key)
    else {
        return report_unknown(audit, entry, kind, trigger);
    };
    if let Some(expected) = unmet_expectation(field, node) {
        let message = format!("`{key}` is not {expected}, so {}", trigger.consequence());
        return audit.report(
            &HOOK_HANDLER,
            key_span,
            message,
            format!("make it {expected}"),
        );
    }
    let number = node.to_json().as_f64().unwrap_or_default();
    match field {
        Field::Seconds | Field::WholeSeconds if number > SECONDS_IN_HOUR => audit.report(
            &HOOK_TIMEOUT,
            key_span,
            format!("`{key}` is in seconds, and this is over an hour"),
            "divide it by 1000 if you meant milliseconds",
        ),
        Field::Milliseconds if number <= MOST_SECONDS_MEANT => audit.report(
            &HOOK_TIMEOUT,
            key_span,
            format!(
                "{} counts `{key}` in milliseconds, so the hook is ended within a second",
                client.name
            ),
            "multiply it by 1000 if you meant seconds",
        ),
        Field::DroppedArguments => audit.report(
            &HOOK_HANDLER,
            key_span,
            format!("{} drops `{key}`", client.name),
            "write the arguments in `command`",
        ),
        Field::IgnoredCondition => audit.warn(
            &HOOK_CONDITION,
            &node.span,
            format!(
                "{} ignores `{key}`, so this hook runs every time",
                client.name
            ),
            "test the condition in the command",
        ),
        Field::Condition => condition::check(audit, node, trigger),
        _ => {}
    }
}

/// What the field should hold, if it holds something else.
fn unmet_expectation(field: Field, node: &Node) -> Option<String> {
    let json = node.to_json();
    let text = node.text().unwrap_or_default();
    let is_texts =
        matches!(&node.value, Value::List(items) if items.iter().all(|item| item.text().is_some()));
    let expected = match field {
        Field::Text | Field::Condition | Field::WindowsCommand if node.text().is_none() => {
            "a string"
        }
        Field::Texts | Field::Arguments if !is_texts => "a list of strings",
        Field::Flag if !json.is_boolean() => "true or false",
        Field::Table if !node.is_map() => "an object",
        Field::Count | Field::WholeSeconds if !json.is_u64() => "a whole number",
        Field::Seconds | Field::Milliseconds
            if json.as_f64().is_none_or(|number| number <= 0.0) =>
        {
            "a positive number"
        }
        Field::Url if !text.contains("://") => {
            "an address that starts with `http://` or `https://`"
        }
        Field::OneOf(values) if !values.contains(text) => {
            return Some(format!("one of {}", values.listed()));
        }
        _ => return None,
    };
    Some(expected.to_owned())
}

fn report_unknown(audit: &mut Audit, entry: &Entry, kind: &HandlerType, trigger: &Trigger) {
    let known = trigger
        .client
        .handlers
        .fields_of(kind)
        .map(|(name, _)| name);
    let help = match near_miss(&entry.key, known) {
        Some(field) => format!("did you mean `{field}`?"),
        None => "it may be newer than this version of kbcheck".to_owned(),
    };
    let message = format!(
        "{} is no field that a `{}` handler of {} is known to have",
        quoted(&entry.key),
        kind.name,
        trigger.client.name
    );
    audit.warn(&HOOK_HANDLER, &entry.key_span, message, help);
}
