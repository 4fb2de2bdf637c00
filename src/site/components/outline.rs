//! What one file's code can make by itself, and the components that it leaves the rest to.

use rustc_hash::FxHashSet;

use super::Component;
use super::ids::{self, Id};
use super::imports::{self, Import};
use crate::text::path;

pub struct Outline {
    pub ids: Vec<Id>,
    pub components: Vec<Component>,
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}

fn name_at_start(text: &str) -> &str {
    text.split(|c| !is_in_name(c)).next().unwrap_or_default()
}

/// Vue reads `<my-card>` as `<MyCard>`.
fn capitalized(tag: &str) -> String {
    let mut name = String::with_capacity(tag.len());
    for word in name_at_start(tag).split('-') {
        let mut letters = word.chars();
        name.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        name.extend(letters);
    }
    name
}

/// A type's argument, as in `Array<Row>`, follows a name and is no tag.
fn tags_in(code: &str) -> impl Iterator<Item = &str> {
    code.match_indices('<')
        .filter(|(at, _)| !code[..*at].ends_with(is_in_name))
        .map(|(at, _)| name_at_start(&code[at + 1..]))
        .filter(|name| name.starts_with(char::is_uppercase) || *name == "component")
}

fn declared_in(code: &str) -> FxHashSet<&str> {
    ["const ", "let ", "function ", "class "]
        .iter()
        .flat_map(|keyword| code.match_indices(keyword))
        .map(|(at, keyword)| name_at_start(&code[at + keyword.len()..]))
        .collect()
}

pub fn imported(file: &str, import: &Import, is_tag: bool) -> Component {
    let module = match path::join(path::parent(file), import.module) {
        Some(target) if import.module.starts_with('.') => format!("./{target}"),
        _ => import.module.to_owned(),
    };
    Component::Imported {
        name: import.exported_as.to_owned(),
        module,
        is_tag,
    }
}

impl Outline {
    pub fn of_one(component: Component) -> Self {
        Self {
            ids: Vec::new(),
            components: vec![component],
        }
    }

    /// A file that only passes the export on answers for none of its others.
    pub fn of_export(file: &str, source: &str, name: &str) -> Self {
        let imports = imports::in_source(source);
        match imports
            .iter()
            .find(|import| import.is_passed_on && import.name == name)
        {
            Some(import) => Self::of_one(imported(file, import, true)),
            None => Self::of(file, source, &[]),
        }
    }

    /// `other_tags` are used outside `code`, but see its names.
    pub fn of(file: &str, code: &str, other_tags: &[&str]) -> Self {
        let written = tags_in(code).chain(other_tags.iter().copied());
        let mut tags: Vec<String> = written.map(capitalized).collect();
        tags.sort_unstable();
        tags.dedup();
        let mut known = declared_in(code);
        let mut components = Vec::new();
        for import in imports::in_source(code) {
            let is_tag = tags
                .binary_search_by(|tag| tag.as_str().cmp(import.name))
                .is_ok();
            // A component can also be handed to another, or chosen by a condition.
            if is_tag || !import.name.starts_with(char::is_lowercase) {
                components.push(imported(file, &import, is_tag));
            }
            known.insert(import.name);
        }
        tags.retain(|name| !known.contains(name.as_str()));
        components.extend(tags.into_iter().map(|name| Component::Global { name }));
        Self {
            ids: ids::in_source(code),
            components,
        }
    }
}
