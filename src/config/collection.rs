//! `[[collection]]`: a group of pages, and what is asked of them.

use std::collections::BTreeMap;

use regex_lite::Regex;

use super::Globs;
use super::file::{Changes, Level, TargetKind};
use crate::data::{Node, Value};
use crate::text::{KbPath, path};

/// A group of pages and what is asked of them, with its patterns compiled.
#[derive(Debug, Clone)]
pub struct Collection {
    /// Its position in the config.
    pub number: usize,
    pub pages: Globs,
    pub except: Globs,
    pub except_repository_pages: bool,
    /// `where`: for each field, the values of which a page must have one.
    pub conditions: BTreeMap<String, Vec<String>>,
    pub schema: Option<String>,
    /// Each required section, with its accepted names.
    pub sections: Vec<Vec<String>>,
    pub exact_sections: bool,
    pub id_from: Option<String>,
    pub unique: Vec<String>,
    pub date_field: Option<String>,
    pub max_age_days: Option<u32>,
    pub max_lines: Option<usize>,
    pub numbered_headings: bool,
    /// By the keys that lead to them, joined by dots.
    pub references: BTreeMap<String, TargetKind>,
    pub listed_in: Option<ListedIn>,
    pub file_name: Option<Regex>,
    pub forbid: Vec<Forbidden>,
    pub changes: Option<Changes>,
    pub verbatim: bool,
    pub(super) rules: BTreeMap<String, Level>,
}

#[derive(Debug, Clone)]
pub struct Forbidden {
    pub pattern: Regex,
    pub message: Option<String>,
}

/// The pages of which one must link to each page of a collection.
#[derive(Debug, Clone)]
pub struct ListedIn {
    pub written: Vec<String>,
    /// Those without `{folder}`.
    pub(super) fixed: Globs,
}

impl ListedIn {
    pub(super) const FOLDER: &str = "{folder}";

    /// A folder's own index belongs in the one above.
    pub fn is_index_of(&self, index: &KbPath, page: &KbPath) -> bool {
        let (index, page) = (index.as_str(), page.as_str());
        let is_of_folder = |pattern: &String| {
            let in_folder = |folder: &str| {
                path::join("", &pattern.replace(Self::FOLDER, folder)).is_some_and(|it| it == index)
            };
            in_folder(path::parent(page))
        };
        self.fixed.matches(index)
            || self
                .written
                .iter()
                .filter(|it| it.contains(Self::FOLDER))
                .any(is_of_folder)
    }
}

impl Collection {
    /// By its path alone.
    pub fn holds(&self, page: &KbPath) -> bool {
        let page = page.as_str();
        self.pages.matches(page)
            && !self.except.matches(page)
            && !(self.except_repository_pages && path::is_repository_page(page))
    }

    /// Whether a page's frontmatter meets `where`.
    pub fn admits(&self, fields: &Node) -> bool {
        let is = |node: &Node, wanted: &str| match &node.value {
            Value::Bool(it) => wanted == it.to_string(),
            _ => node
                .text()
                .is_some_and(|text| text.trim().to_lowercase() == wanted.to_lowercase()),
        };
        self.conditions.iter().all(|(field, values)| {
            fields
                .get(field)
                .one_or_many()
                .iter()
                .any(|node| values.iter().any(|wanted| is(node, wanted)))
        })
    }
}
