//! Puts a schema validator's errors into a page's terms, each with its repair.

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;

use super::schema::Schema;
use crate::data::{Node, Value};
use crate::finding::Fault;
use crate::page::Page;
use crate::text::nearest::nearest;
use crate::text::{Span, date, quoted, secret, shorten, template};

/// The value that an error is about.
struct Field<'a> {
    node: &'a Node,
    /// Of its key. `None` for the frontmatter as a whole.
    span: Option<Span>,
    /// The keys that lead to it, joined by dots.
    name: String,
}

impl<'a> Field<'a> {
    fn at(root: &'a Node, pointer: &str) -> Self {
        let mut field = Self {
            node: root,
            span: None,
            name: String::new(),
        };
        for step in pointer.split('/').skip(1) {
            let step = step.replace("~1", "/").replace("~0", "~");
            if let Some(entry) = field.node.entry(&step) {
                field = Self {
                    node: &entry.node,
                    span: Some(entry.key_span.clone()),
                    name: field.name_of(&step),
                };
            } else if let Ok(position) = step.parse::<usize>()
                && let Some(item) = field.node.items().get(position)
            {
                field.node = item;
            }
        }
        field
    }

    fn name_of(&self, key: &str) -> String {
        if self.name.is_empty() {
            key.to_owned()
        } else {
            format!("{}.{key}", self.name)
        }
    }
}

pub fn explain(error: &ValidationError, schema: &Schema, page: &Page) -> Vec<Fault> {
    let field = Field::at(page.frontmatter.fields(), error.instance_path().as_str());
    match error.kind() {
        Kind::Required { property } => {
            let mut fault = absent_key(&field, property.as_str().unwrap_or_default(), schema, page);
            if let Some(reason) = schema.description_around(error.schema_path().as_str()) {
                fault.help += &format!("; the schema says: {}", reason.trim_end_matches('.'));
            }
            vec![fault]
        }
        Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
            unexpected
                .iter()
                .map(|key| unknown_key(&field, key, schema))
                .collect()
        }
        _ => vec![wrong_value(&field, error, schema, page)],
    }
}

pub fn missing(span: Option<Span>, field: &str, help: String) -> Fault {
    Fault::new(
        span,
        field,
        format!("the frontmatter has no {}", quoted(field)),
        help,
    )
}

fn absent_key(parent: &Field, key: &str, schema: &Schema, page: &Page) -> Fault {
    let written = parent.node.entries().iter().map(|entry| entry.key.as_str());
    let unknown = written.filter(|key| {
        schema.fields().all(|(known, _)| known != *key)
            && schema.required().all(|known| known != *key)
    });
    let line = format!(
        "{}{}{}",
        quoted(&format!("{key}:")),
        schema.aside(key),
        schema.choices(key)
    );
    let help = match nearest(key, unknown) {
        Some(misspelled) => format!("rename {} to {}", quoted(misspelled), quoted(key)),
        None if page.frontmatter.is_present() => format!("add {line}"),
        None => format!("start the page with a block between `---` lines that has {line}"),
    };
    missing(parent.span.clone(), &parent.name_of(key), help)
}

fn unknown_key(parent: &Field, key: &str, schema: &Schema) -> Fault {
    let help = match nearest(key, schema.fields().map(|(known, _)| known)) {
        Some(known) => format!("rename it to {}", quoted(known)),
        None => "remove it".to_owned(),
    };
    let own_span = parent.node.entry(key).map(|entry| entry.key_span.clone());
    let name = parent.name_of(key);
    let message = format!("the schema allows no field {}", quoted(&name));
    Fault::new(own_span.or(parent.span.clone()), name, message, help)
}

fn wrong_value(field: &Field, error: &ValidationError, schema: &Schema, page: &Page) -> Fault {
    let Field { node, span, name } = field;
    let Diagnosis { problem, repair } = diagnose(error, node);
    let subject = if name.is_empty() {
        "the frontmatter".to_owned()
    } else {
        quoted(name)
    };
    let aside = match schema.description_around(error.schema_path().as_str()) {
        Some(description) => format!(" ({})", description.trim_end_matches('.')),
        None => schema.aside(name),
    };
    let help = repair.unwrap_or_else(|| "correct it".to_owned()) + &aside;
    let parts = node.descendants().into_iter();
    let is_templated = parts
        .filter_map(|part| page.source.get(part.span.clone()))
        .any(template::has_placeholder);
    Fault::new(
        span.clone(),
        format!("{name} value"),
        format!("{subject} {problem}"),
        help,
    )
    .certain_if(!is_templated)
}

struct Diagnosis {
    /// Completes a sentence that starts with the field's name.
    problem: String,
    /// If one follows from the value itself.
    repair: Option<String>,
}

fn diagnose(error: &ValidationError, node: &Node) -> Diagnosis {
    let text = match node.text() {
        Some(text) => text.to_owned(),
        None => node.to_json().to_string(),
    };
    match error.kind() {
        _ if node.is_null() => Diagnosis {
            problem: "is empty".to_owned(),
            repair: None,
        },
        _ if wants_date(error) => {
            let by_hand = || "write a real day as `YYYY-MM-DD`: year, month, day".to_owned();
            Diagnosis {
                problem: format!("is {}, which is not an ISO date", quoted(&text)),
                repair: Some(as_iso_date(&text).unwrap_or_else(by_hand)),
            }
        }
        Kind::Enum { options } => {
            let names = options
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|option| option.as_str());
            let repair = match nearest(&text, names) {
                Some(name) => format!("write {}", quoted(name)),
                None => format!("use one of {}", shorten(&options.to_string(), 200)),
            };
            Diagnosis {
                problem: format!("is {}, which the schema does not list", quoted(&text)),
                repair: Some(repair),
            }
        }
        Kind::Type { .. } => {
            let problem = error.masked_with("").to_string().trim().to_owned();
            let is_scalar = matches!(node.value, Value::Number(_) | Value::Bool(_));
            let repair = if problem.contains("\"string\"") && is_scalar {
                Some(
                    as_iso_date(&text).unwrap_or_else(|| format!("put it in quotes: `\"{text}\"`")),
                )
            } else if problem.contains("\"array\"") && !node.is_map() {
                Some(format!("write a list: {}", quoted(&format!("[{text}]"))))
            } else {
                None
            };
            Diagnosis { problem, repair }
        }
        _ => {
            let cause = error.masked_with(quoted(&text)).to_string();
            Diagnosis {
                problem: format!("breaks its schema: {}", shorten(&secret::mask(&cause), 240)),
                repair: None,
            }
        }
    }
}

/// The repair for a day in another spelling.
fn as_iso_date(text: &str) -> Option<String> {
    let day = date::read(text)?.to_string();
    (day != text).then(|| format!("write it `{day}`"))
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
