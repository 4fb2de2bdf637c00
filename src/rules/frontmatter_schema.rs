use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;

use super::facts::{UPDATED, UpdatedField};
use super::schema::Schema;
use super::{KbFaults, KbInput, PageInput};
use crate::data::{Node, Value};
use crate::finding::{Fault, Rule, Severity};
use crate::text::nearest::nearest;
use crate::text::{Span, date, path, quoted, secret, shorten};

pub const RULE: Rule = Rule {
    name: "frontmatter-schema",
    severity: Severity::High,
    summary: "A frontmatter field is missing or has a wrong value",
    explanation: "Each page is held to the JSON Schema of its collections. With no schema configured, one field is required: \
        `updated`, of every page that has frontmatter, once at least half of those pages carry it. \
        A value that a template fills in only warns.",
    example: &[
        ("a.md", "---\ntitle: A\nupdated: 2026-03-01\n---\n"),
        ("b.md", "---\ntitle: B\n---\n"),
    ],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    let frontmatter = &input.page.frontmatter;
    let schemas = input
        .collections
        .iter()
        .filter_map(|collection| input.schemas.get(collection.schema.as_deref()?));
    let mut faults = Vec::new();
    for schema in schemas.filter(|_| frontmatter.problem.is_none()) {
        let fields = frontmatter.fields();
        let instance = if fields.is_map() {
            fields.to_json()
        } else {
            serde_json::json!({})
        };
        faults.extend(
            schema
                .validator
                .iter_errors(&instance)
                .flat_map(|error| explain(&error, schema, input)),
        );
    }
    faults.sort_by(|one, other| one.subject.cmp(&other.subject));
    faults.dedup_by(|one, other| one.subject == other.subject);
    faults
}

pub fn check_habit<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let pages = kb
        .members()
        .filter(|(_, facts)| facts.updated_field != UpdatedField::NoFrontmatter);
    let dated = pages
        .clone()
        .filter(|(_, facts)| facts.updated_field == UpdatedField::Present)
        .count();
    if kb.config.schemas().next().is_some() || dated * 2 < pages.clone().count() {
        return Vec::new();
    }
    let undated = pages.filter(|(_, facts)| facts.updated_field != UpdatedField::Present).map(|(page, facts)| {
        let help = match &facts.updated_field {
            UpdatedField::Misspelled(key) => format!("rename {} to `{UPDATED}`", quoted(key)),
            _ => format!("add `{UPDATED}: YYYY-MM-DD`, the day of the last change, as other pages here do"),
        };
        // An agent client decides which fields a skill has.
        (page.path.as_str(), missing(0..0, UPDATED, help).certain_if(path::file_name(&page.path) != "SKILL.md"))
    });
    undated.collect()
}

fn missing(span: Span, field: &str, help: String) -> Fault {
    Fault::new(
        span,
        field,
        format!("the frontmatter has no {}", quoted(field)),
        help,
    )
}

/// The value that an error is about, the place to show, and its dotted name.
fn locate<'a>(root: &'a Node, pointer: &str) -> (&'a Node, Span, String) {
    let (mut node, mut span, mut names) = (root, 0..0, Vec::new());
    for step in pointer
        .split('/')
        .skip(1)
        .map(|step| step.replace("~1", "/").replace("~0", "~"))
    {
        if let Some(entry) = node.entry(&step) {
            (node, span) = (&entry.node, entry.key_span.clone());
            names.push(step);
        } else if let Some(item) = step
            .parse()
            .ok()
            .and_then(|index: usize| node.items().get(index))
        {
            node = item;
        }
    }
    (node, span, names.join("."))
}

fn explain(error: &ValidationError, schema: &Schema, input: &PageInput) -> Vec<Fault> {
    let (node, span, name) = locate(
        input.page.frontmatter.fields(),
        error.instance_path().as_str(),
    );
    let inner = |key: &str| {
        if name.is_empty() {
            key.to_owned()
        } else {
            format!("{name}.{key}")
        }
    };
    match error.kind() {
        Kind::Required { property } => {
            let field = property.as_str().unwrap_or_default();
            let unknown = node
                .entries()
                .iter()
                .map(|entry| entry.key.as_str())
                .filter(|key| schema.fields().all(|(known, _)| known != *key));
            let help = match nearest(field, unknown) {
                Some(key) => format!("rename {} to {}", quoted(key), quoted(field)),
                None if input.page.frontmatter.is_present() => {
                    format!(
                        "add {}{}",
                        quoted(&format!("{field}:")),
                        schema.aside(field)
                    )
                }
                None => format!(
                    "start the page with a block between `---` lines that has {}{}",
                    quoted(&format!("{field}:")),
                    schema.aside(field)
                ),
            };
            vec![missing(span, &inner(field), help)]
        }
        Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
            let fault = |key: &String| {
                let known = nearest(key, schema.fields().map(|(known, _)| known));
                let help = known.map_or_else(
                    || "remove it".to_owned(),
                    |known| format!("rename it to {}", quoted(known)),
                );
                let span = node
                    .entry(key)
                    .map_or(span.clone(), |entry| entry.key_span.clone());
                Fault::new(
                    span,
                    inner(key),
                    format!("the schema allows no field {}", quoted(&inner(key))),
                    help,
                )
            };
            unexpected.iter().map(fault).collect()
        }
        _ => {
            let (problem, help) = wrong_value(error, node);
            let subject = if name.is_empty() {
                "the frontmatter".to_owned()
            } else {
                quoted(&name)
            };
            let help = help.unwrap_or_else(|| format!("correct it{}", schema.aside(&name)));
            let is_templated = node.descendants().iter().any(|part| {
                input
                    .page
                    .source
                    .get(part.span.clone())
                    .is_some_and(is_template)
            });
            vec![
                Fault::new(
                    span,
                    format!("{name} value"),
                    format!("{subject} {problem}"),
                    help,
                )
                .certain_if(!is_templated),
            ]
        }
    }
}

fn is_template(value: &str) -> bool {
    ["{{", "<%", "${"]
        .iter()
        .any(|opener| value.contains(opener))
}

fn wants_date(error: &ValidationError) -> bool {
    match error.kind() {
        Kind::Format { format } => format.starts_with("date"),
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } => {
            context.iter().flatten().any(wants_date)
        }
        _ => false,
    }
}

/// What is wrong with a value, and the repair if one follows from the value itself.
fn wrong_value(error: &ValidationError, node: &Node) -> (String, Option<String>) {
    let text = match &node.value {
        Value::Text(text) | Value::Number(text) => text.clone(),
        _ => node.to_json().to_string(),
    };
    let respelled = date::read(&text)
        .filter(|day| day.to_string() != text)
        .map(|day| format!("write it `{day}`"));
    match error.kind() {
        _ if node.is_null() => ("is empty".to_owned(), None),
        _ if wants_date(error) => {
            let help = respelled
                .unwrap_or_else(|| "write a real day as `YYYY-MM-DD`: year, month, day".to_owned());
            (
                format!("is {}, which is not an ISO date", quoted(&text)),
                Some(help),
            )
        }
        Kind::Enum { options } => {
            let names = options
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|option| option.as_str());
            let help = nearest(&text, names).map_or_else(
                || format!("use one of {}", shorten(&options.to_string(), 200)),
                |name| format!("write {}", quoted(name)),
            );
            (
                format!("is {}, which the schema does not list", quoted(&text)),
                Some(help),
            )
        }
        Kind::Type { .. } => {
            let expected = error.masked_with("").to_string();
            let is_scalar = matches!(node.value, Value::Number(_) | Value::Bool(_));
            let help = match () {
                () if expected.contains("\"string\"") && is_scalar => {
                    respelled.or_else(|| Some(format!("put it in quotes: `\"{text}\"`")))
                }
                () if expected.contains("\"array\"") && !node.is_map() => {
                    Some(format!("write a list: {}", quoted(&format!("[{text}]"))))
                }
                () => None,
            };
            (expected.trim().to_owned(), help)
        }
        _ => (
            format!(
                "breaks its schema: {}",
                shorten(
                    &secret::mask(&error.masked_with(quoted(&text)).to_string()),
                    240
                )
            ),
            None,
        ),
    }
}
