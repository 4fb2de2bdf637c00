//! What the rules that compare pages need to know of each one.

use jiff::civil::Date;

use super::{PageInput, units};
use crate::config::Collection;
use crate::data::Value;
use crate::page::Page;
use crate::text::{Span, date, loose, path};

pub const UPDATED: &str = "updated";
/// The value of `id-from` that names no field.
const FILE_NAME: &str = "file-name";

#[derive(Default)]
pub struct Facts {
    pub(super) updated_field: UpdatedField,
    pub(super) updated: Option<(Date, Span)>,
    pub(super) id: Option<Box<Id>>,
    pub(super) mentions: Box<[units::Mention]>,
    /// The page or its frontmatter could not be read, so its id is not known.
    pub(super) is_unread: bool,
}

#[derive(Default, PartialEq)]
pub(super) enum UpdatedField {
    #[default]
    NoFrontmatter,
    Absent,
    /// Written in another letter case.
    Misspelled(Box<str>),
    Present,
}

pub(super) struct Id {
    pub text: String,
    pub span: Span,
    /// False for a title with no unit number, which other pages may share.
    pub must_be_unique: bool,
}

impl Facts {
    pub fn unread(collections: &[&Collection]) -> Self {
        Self {
            is_unread: collections
                .iter()
                .any(|collection| collection.id_from.is_some()),
            ..Self::default()
        }
    }

    pub fn of(input: &PageInput) -> Self {
        let frontmatter = &input.page.frontmatter;
        let is_misspelled =
            |key: &str| key != UPDATED && key.contains(['u', 'U']) && loose(key) == UPDATED;
        let misspelled = || {
            frontmatter
                .fields()
                .entries()
                .iter()
                .find(|entry| is_misspelled(&entry.key))
        };
        let updated_field = match frontmatter.get(UPDATED) {
            _ if frontmatter.fields().entries().is_empty() => UpdatedField::NoFrontmatter,
            value if !value.is_null() => UpdatedField::Present,
            _ => misspelled().map_or(UpdatedField::Absent, |entry| {
                UpdatedField::Misspelled(entry.key.as_str().into())
            }),
        };
        let id_from = input
            .collections
            .iter()
            .rev()
            .find_map(|collection| collection.id_from.as_deref());
        Self {
            updated_field,
            updated: updated(input.page),
            is_unread: id_from.is_some_and(|field| field != FILE_NAME)
                && frontmatter.problem.is_some(),
            id: id_from.and_then(|field| id(input, field)).map(Box::new),
            mentions: id_from
                .map(|_| units::mentions(input.page).into())
                .unwrap_or_default(),
        }
    }
}

/// The day in `updated`, in any spelling that can mean only one day.
pub(super) fn updated(page: &Page) -> Option<(Date, Span)> {
    let entry = page
        .frontmatter
        .fields()
        .entries()
        .iter()
        .find(|entry| entry.key.eq_ignore_ascii_case(UPDATED))?;
    Some((
        date::read(scalar(&entry.node.value)?)?,
        entry.key_span.clone(),
    ))
}

fn scalar(value: &Value) -> Option<&str> {
    match value {
        Value::Text(text) | Value::Number(text) => {
            Some(text.trim()).filter(|text| !text.is_empty())
        }
        _ => None,
    }
}

fn id(input: &PageInput, field: &str) -> Option<Id> {
    let (text, span) = if field == FILE_NAME {
        let is_front_page = path::stem(input.path)
            .split('.')
            .any(path::names_front_page);
        let name = if is_front_page {
            path::file_name(path::parent(input.path))
        } else {
            path::stem(input.path)
        };
        (
            Some(name).filter(|name| !is_front_page || units::leading_id(name).is_some())?,
            0..0,
        )
    } else {
        let fields = input.page.frontmatter.fields();
        let entry = fields.entry(field).or_else(|| {
            fields
                .entries()
                .iter()
                .find(|entry| loose(&entry.key) == loose(field))
        })?;
        (scalar(&entry.node.value)?, entry.key_span.clone())
    };
    let number = units::leading_id(text);
    Some(Id {
        text: number.unwrap_or(text).to_owned(),
        span,
        must_be_unique: number.is_some() || field != "title",
    })
}
