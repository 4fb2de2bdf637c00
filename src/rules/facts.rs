//! What the rules that compare pages need to know of each one.

use std::sync::LazyLock;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::input::PageInput;
use super::shape::Shape;
use super::{unit_titles, units};
use crate::config::Collection;
use crate::data::Node;
use crate::index::declared::{FILE_NAME, name_key};
use crate::index::mentions::MentionedNames;
use crate::text::{Span, date, loose, path};

pub const UPDATED: &str = "updated";

/// What the rules on the whole KB need of one page, beyond its record.
#[derive(Default, Serialize, Deserialize, Clone)]
pub struct Facts {
    pub(super) updated_field: UpdatedField,
    pub(super) updated: Option<Box<Dated>>,
    pub(super) mentioned_names: MentionedNames,
    configured: Option<Box<ConfiguredFacts>>,
}

/// Those that only a config asks for.
#[derive(Default, Serialize, Deserialize, Clone)]
pub(super) struct ConfiguredFacts {
    /// The numbers of the collections with a `where` that it meets.
    pub collections: Box<[usize]>,
    /// Its values of the fields that must be unique.
    pub unique: Box<[UniqueValue]>,
    pub id: Option<Id>,
    /// With the page's id, its title less that id.
    pub title: Option<Box<str>>,
    pub mentions: Box<[units::Mention]>,
    /// Only where the config has translations.
    pub shape: Option<Box<Shape>>,
    /// The page or its frontmatter could not be read, so its id is not known.
    pub is_unread: bool,
}

#[derive(Default, Serialize, Deserialize, Clone)]
pub(super) enum UpdatedField {
    #[default]
    NoFrontmatter,
    Absent,
    /// Written in another letter case.
    Misspelled(Box<str>),
    Present,
}

#[derive(Serialize, Deserialize, Clone)]
pub(super) struct Dated {
    pub day: Date,
    pub span: Span,
}

#[derive(Serialize, Deserialize, Clone)]
pub(super) struct Id {
    pub text: String,
    /// `None` for one in the file's name.
    pub span: Option<Span>,
    /// False for a title with no unit number, which other pages may share.
    pub must_be_unique: bool,
}

#[derive(Serialize, Deserialize, Clone)]
pub(super) struct UniqueValue {
    pub collection: usize,
    pub field: String,
    pub value: Id,
}

fn unique_values(input: &PageInput) -> Box<[UniqueValue]> {
    let mut values = Vec::new();
    for collection in input.collections {
        for field in &collection.unique {
            let entry = input.page.frontmatter.fields().entry(field);
            let mut texts: Vec<_> = entry
                .iter()
                .flat_map(|it| it.node.one_or_many())
                .filter_map(filled_text)
                .map(name_key)
                .collect();
            if field == FILE_NAME {
                texts.push(name_key(path::stem(input.path)));
            }
            values.extend(texts.into_iter().map(|text| UniqueValue {
                collection: collection.number,
                field: field.clone(),
                value: Id {
                    text,
                    span: entry.map(|it| it.key_span.clone()),
                    must_be_unique: true,
                },
            }));
        }
    }
    values.into()
}

/// The field that holds a page's date.
pub(super) fn date_field<'a>(collections: &[&'a Collection]) -> &'a str {
    collections
        .iter()
        .rev()
        .find_map(|it| it.date_field.as_deref())
        .unwrap_or(UPDATED)
}

impl Facts {
    pub fn updated_day(&self) -> Option<Date> {
        self.updated.as_ref().map(|updated| updated.day)
    }

    pub(super) fn configured(&self) -> &ConfiguredFacts {
        static NONE: LazyLock<ConfiguredFacts> = LazyLock::new(ConfiguredFacts::default);
        self.configured.as_deref().unwrap_or(&NONE)
    }

    pub fn unread(collections: &[&Collection]) -> Self {
        let configured = ConfiguredFacts {
            is_unread: collections.iter().any(|it| it.id_from.is_some()),
            ..ConfiguredFacts::default()
        };
        Self {
            configured: Some(Box::new(configured)),
            ..Self::default()
        }
    }

    pub fn of(input: &PageInput) -> Self {
        let is_configured = !input.collections.is_empty() || input.has_translations;
        Self {
            updated_field: UpdatedField::of(input.page.frontmatter.fields()),
            updated: updated(input).map(|(day, span)| Box::new(Dated { day, span })),
            mentioned_names: MentionedNames::of(input.page),
            configured: is_configured.then(|| Box::new(ConfiguredFacts::of(input))),
        }
    }
}

impl ConfiguredFacts {
    fn of(input: &PageInput) -> Self {
        let page = input.page;
        let mut facts = Self {
            collections: input
                .collections
                .iter()
                .filter(|it| !it.conditions.is_empty())
                .map(|it| it.number)
                .collect(),
            unique: unique_values(input),
            shape: input.has_translations.then(|| Box::new(Shape::of(page))),
            ..Self::default()
        };
        let mut collections = input.collections.iter().rev();
        if let Some(field) = collections.find_map(|collection| collection.id_from.as_deref()) {
            facts.id = match field {
                FILE_NAME => Id::in_file_name(input.path),
                _ => Id::in_field(page.frontmatter.fields(), field),
            };
            facts.title = unit_titles::of_page(page);
            facts.is_unread = field != FILE_NAME && page.frontmatter.problem.is_some();
            facts.mentions = units::mentions(page).into();
        }
        facts
    }
}

impl UpdatedField {
    fn of(fields: &Node) -> Self {
        if fields.entries().is_empty() {
            return Self::NoFrontmatter;
        } else if !fields.get(UPDATED).is_null() {
            return Self::Present;
        }
        let is_misspelled =
            |key: &&str| *key != UPDATED && key.contains(['u', 'U']) && loose(key) == UPDATED;
        let mut keys = fields.entries().iter().map(|entry| entry.key.as_str());
        match keys.find(is_misspelled) {
            Some(key) => Self::Misspelled(key.into()),
            None => Self::Absent,
        }
    }
}

impl Id {
    fn in_file_name(file: &str) -> Option<Self> {
        let stem = path::stem(file);
        let text = if stem.split('.').any(path::names_front_page) {
            units::leading_id(path::file_name(path::parent(file)))?
        } else {
            units::leading_id(stem).unwrap_or(stem)
        };
        Some(Self {
            text: text.to_owned(),
            span: None,
            must_be_unique: true,
        })
    }

    fn in_field(fields: &Node, field: &str) -> Option<Self> {
        let respelled = || {
            fields
                .entries()
                .iter()
                .find(|entry| loose(&entry.key) == loose(field))
        };
        let entry = fields.entry(field).or_else(respelled)?;
        let text = filled_text(&entry.node)?;
        let number = units::leading_id(text);
        Some(Self {
            text: number.unwrap_or(text).to_owned(),
            span: Some(entry.key_span.clone()),
            must_be_unique: number.is_some() || field != "title",
        })
    }
}

/// The day in `updated`, in any spelling that can mean only one day, and the span of its key.
pub(super) fn updated(input: &PageInput) -> Option<(Date, Span)> {
    let mut entries = input.page.frontmatter.fields().entries().iter();
    let field = date_field(input.collections);
    let entry = entries.find(|entry| entry.key.eq_ignore_ascii_case(field))?;
    Some((
        date::read(filled_text(&entry.node)?)?,
        entry.key_span.clone(),
    ))
}

fn filled_text(node: &Node) -> Option<&str> {
    Some(node.text()?.trim()).filter(|text| !text.is_empty())
}
