//! JSON Schemas for frontmatter, compiled once for a run.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jsonschema::{Retrieve, Uri, Validator};
use serde_json::Value;

use crate::data;
use crate::error::{Error, Result};
use crate::site::decoded;
use crate::text::{date, lines, path, shorten};

/// Schemas get addresses under this one, so that `$ref` can name a file beside them.
const BASE: &str = "kbcheck://schemas/root/";

/// The JSON Schemas that the config names, compiled.
#[derive(Default)]
pub struct Schemas(BTreeMap<String, Schema>);

pub struct Schema {
    pub(super) validator: Validator,
    /// The schema and those that it refers to.
    documents: BTreeMap<String, Value>,
}

struct Beside(BTreeMap<String, Value>);

impl Retrieve for Beside {
    fn retrieve(
        &self,
        uri: &Uri<String>,
    ) -> std::result::Result<Value, Box<dyn std::error::Error + Send + Sync>> {
        // A schema with an `$id` gives its neighbours addresses under that id.
        let wanted = decoded(uri.path().as_str());
        let exact = uri
            .as_str()
            .strip_prefix(BASE)
            .and_then(|file| self.0.get(decoded(file).as_ref()));
        let by_name = || {
            let shared_steps = |file: &str| {
                file.rsplit('/')
                    .zip(wanted.rsplit('/'))
                    .take_while(|(one, other)| one == other)
                    .count()
            };
            let namesakes = self.0.iter().filter(|(file, _)| shared_steps(file) > 0);
            namesakes
                .max_by_key(|(file, _)| (shared_steps(file), Reverse(file.len())))
                .map(|(_, document)| document)
        };
        Ok(exact
            .or_else(by_name)
            .ok_or("kbcheck reads only local schema files")?
            .clone())
    }
}

fn load(
    file: &str,
    read: &dyn Fn(&str) -> Result<Option<String>>,
    documents: &mut BTreeMap<String, Value>,
) -> Result<()> {
    let source = read(file)?.ok_or_else(|| Error::at(file, "no such schema file"))?;
    let located = |error: data::SyntaxError| {
        Error::at(
            format!("{file}:{}", lines::line_number(&source, error.at)),
            error.message,
        )
    };
    let root = data::parse_file(file, &source).map_err(located)?;
    documents.insert(file.to_owned(), root.to_json());
    for reference in root
        .descendants()
        .into_iter()
        .filter_map(|node| node.get("$ref").text())
    {
        let name = reference.split('#').next().unwrap_or_default();
        let names_file = path::extension(name).is_some() && !name.contains(':');
        if names_file
            && let Some(other) = path::join(path::parent(file), &decoded(name))
            && !documents.contains_key(&other)
        {
            load(&other, read, documents)?;
        }
    }
    Ok(())
}

impl Schemas {
    pub fn compile<'a>(
        files: impl Iterator<Item = &'a str>,
        read: &dyn Fn(&str) -> Result<Option<String>>,
    ) -> Result<Self> {
        let mut schemas = BTreeMap::new();
        for file in files {
            let name = path::join("", file).unwrap_or_else(|| file.to_owned());
            let mut documents = BTreeMap::new();
            load(&name, read, &mut documents)?;
            let address = percent_encoding::utf8_percent_encode(
                path::parent(&name),
                percent_encoding::NON_ALPHANUMERIC,
            )
            .to_string();
            let options = jsonschema::options()
                .should_validate_formats(true)
                // YAML and TOML timestamps need neither the `T` nor a time zone.
                .with_format("date-time", |text: &str| {
                    text.len() > 10 && date::is_iso(text)
                })
                .with_base_uri(format!(
                    "{BASE}{}",
                    path::child(&address.replace("%2F", "/"), "schema")
                ))
                .with_retriever(Beside(documents.clone()));
            let validator = options
                .build(&documents[&name])
                .map_err(|error| Error::at(file, format!("not a usable JSON Schema: {error}")))?;
            schemas.insert(
                file.to_owned(),
                Schema {
                    validator,
                    documents,
                },
            );
        }
        Ok(Self(schemas))
    }

    /// Every schema that was read.
    pub fn documents(&self) -> impl Iterator<Item = &Value> {
        self.0.values().flat_map(|schema| schema.documents.values())
    }

    /// The names of those files, from the KB's folder.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.0
            .values()
            .flat_map(|schema| schema.documents.keys())
            .map(String::as_str)
    }

    pub fn get(&self, file: &str) -> Option<&Schema> {
        self.0.get(file)
    }
}

impl Schema {
    /// The schemas that apply to the frontmatter as a whole.
    fn parts(&self) -> impl Iterator<Item = &Value> {
        self.documents.values().flat_map(|document| {
            document["allOf"]
                .as_array()
                .into_iter()
                .flatten()
                .chain([document])
        })
    }

    /// The fields that the schema names, each with what it says of them.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.parts()
            .filter_map(|part| part["properties"].as_object())
            .flatten()
            .map(|(name, schema)| (name.as_str(), schema))
    }

    pub fn accepts(&self, fields: &Value) -> bool {
        self.validator.is_valid(fields)
    }

    pub fn required(&self) -> impl Iterator<Item = &str> {
        self.parts()
            .filter_map(|part| part["required"].as_array())
            .flatten()
            .filter_map(Value::as_str)
    }

    /// A field's description in parentheses, to follow its name. Empty if it has none.
    pub fn aside(&self, field: &str) -> String {
        self.description(field)
            .map(|text| format!(" ({})", text.trim_end_matches('.')))
            .unwrap_or_default()
    }

    /// The values that a field may have, to follow its name. Empty unless the schema lists them.
    pub fn choices(&self, field: &str) -> String {
        let own = self.fields().filter(|(name, _)| *name == field);
        let listed = own
            .map(|(_, schema)| &schema["enum"])
            .find(|values| values.is_array());
        listed.map_or(String::new(), |values| {
            format!(", with one of {}", shorten(&values.to_string(), 200))
        })
    }

    /// The description of the innermost rule around a keyword, short of the whole schema's.
    pub fn description_around(&self, pointer: &str) -> Option<&str> {
        let mut outwards = pointer
            .rmatch_indices('/')
            .map(|(at, _)| &pointer[..at])
            .filter(|it| !it.is_empty());
        outwards.find_map(|rule| {
            self.documents
                .values()
                .find_map(|document| document.pointer(rule)?["description"].as_str())
        })
    }

    fn description(&self, field: &str) -> Option<&str> {
        self.fields()
            .filter(|(name, _)| *name == field)
            .find_map(|(_, schema)| schema["description"].as_str())
    }
}
