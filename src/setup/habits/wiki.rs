//! The rules of a wiki that agents keep: sources that never change, an index, a log, the names by
//! which its pages link to each other, and the fields that name a page or a file.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{FEWEST_PAGES, glob_of, is_habit};
use crate::index::Verdict;
use crate::index::conventions::{Reading, Standing, Start};
use crate::index::declared::{FILE_NAME, NAME_FIELDS, name_key};
use crate::page::LinkKind;
use crate::setup::survey::{Habits, Survey};
use crate::text::path;

#[derive(Default)]
pub struct Wiki {
    /// Globs.
    pub sources: Vec<String>,
    pub logs: Vec<String>,
    pub names: Vec<String>,
    pub routes: Vec<String>,
    pub groups: Vec<PageGroup>,
    /// Rules that too few pages keep to be written down.
    pub hints: Vec<String>,
}

/// What the pages of one top folder keep to, besides their fields.
#[derive(Default)]
pub struct PageGroup {
    pub pages: Vec<String>,
    pub index: Option<String>,
    pub unique: Vec<String>,
    /// `file` or `page`, by the field's keys.
    pub references: BTreeMap<String, &'static str>,
}

pub fn preset() -> Wiki {
    Wiki {
        sources: vec![glob_of("raw")],
        logs: vec!["wiki/log.md".to_owned()],
        names: vec![FILE_NAME.to_owned(), "title".to_owned()],
        groups: vec![PageGroup {
            pages: vec![glob_of("wiki")],
            index: Some("wiki/index.md".to_owned()),
            unique: vec!["title".to_owned()],
            references: BTreeMap::from([("sources".to_owned(), "file")]),
        }],
        ..Wiki::default()
    }
}

/// The `raw` folder that holds a page, if one near the top does.
pub fn source_folder(page: &Habits) -> Option<&str> {
    path::ancestors(&page.path).find(|folder| {
        page.is_note && path::file_name(folder) == "raw" && folder.matches('/').count() <= 1
    })
}

/// A page that lists or records the others, and is not held to their rules.
pub fn is_index_or_log(page: &str) -> bool {
    ["index", "_index", "log"].contains(&path::stem(page).to_lowercase().as_str())
}

/// `pages` are the KB's content, without its sources.
pub fn learn(survey: &Survey, pages: &[&Habits]) -> Wiki {
    let sources: BTreeSet<&str> = survey.pages.iter().filter_map(source_folder).collect();
    let mut wiki = Wiki {
        sources: sources.into_iter().map(glob_of).collect(),
        ..Wiki::default()
    };
    wiki.learn_link_names(survey);
    let mut by_folder = BTreeMap::<&str, Vec<&Habits>>::new();
    for &page in pages
        .iter()
        .filter(|page| page.is_note && !is_index_or_log(&page.path))
    {
        by_folder
            .entry(
                path::ancestors(&page.path)
                    .filter(|it| !it.is_empty())
                    .last()
                    .unwrap_or(""),
            )
            .or_default()
            .push(page);
    }
    let indexes = indexes(survey);
    for (folder, pages) in by_folder
        .iter()
        .filter(|(folder, pages)| !folder.is_empty() && pages.len() >= FEWEST_PAGES)
    {
        let group = PageGroup {
            pages: vec![glob_of(folder)],
            index: index_of(&indexes, folder, pages),
            unique: unique_fields(pages),
            references: reference_fields(survey, folder, pages, &mut wiki.hints),
        };
        let is_same = |old: &&mut PageGroup| {
            old.index == group.index
                && old.unique == group.unique
                && old.references == group.references
        };
        if let Some(same) = wiki.groups.iter_mut().find(is_same) {
            same.pages.extend(group.pages);
        } else if group.index.is_some() || !group.references.is_empty() || !group.unique.is_empty()
        {
            wiki.groups.push(group);
        }
    }
    if !wiki.sources.is_empty() || wiki.groups.iter().any(|group| group.index.is_some()) {
        let is_log = |page: &&&Habits| {
            path::stem(&page.path).eq_ignore_ascii_case("log")
                && page.path.matches('/').count() <= 1
        };
        wiki.logs = pages
            .iter()
            .filter(is_log)
            .map(|page| globset::escape(&page.path))
            .collect();
    }
    wiki
}

impl Wiki {
    fn learn_link_names(&mut self, survey: &Survey) {
        for (form, convention) in survey.analysis.view().index.conventions.iter() {
            for reading in convention
                .readings
                .iter()
                .filter(|_| convention.standing == Standing::Settled)
            {
                match (&form.start, reading) {
                    (Start::Name, Reading::Name(field)) if !self.names.contains(field) => {
                        self.names.push(field.clone())
                    }
                    (Start::Rooted(first), Reading::Name(field)) if !first.is_empty() => {
                        self.routes.push(format!("/{first}/{{{field}}}/"))
                    }
                    _ => {}
                }
            }
        }
        if !self.names.is_empty() && !self.names.iter().any(|name| name == FILE_NAME) {
            self.names.insert(0, FILE_NAME.to_owned());
        }
    }
}

/// Each page that may be an index, with the files that it links to.
fn indexes(survey: &Survey) -> BTreeMap<String, BTreeSet<String>> {
    let (kb, root) = (survey.analysis.view(), survey.analysis.root());
    let fronts = kb
        .index
        .members()
        .filter(|(_, page)| path::names_front_page(path::stem(&page.path)));
    let targets = |page| {
        kb.graph
            .listed_targets(page)
            .filter_map(|(_, file)| kb.index.page_of(file))
            .map(|it| root.local(&kb.index[it].path).to_string())
            .collect()
    };
    fronts
        .map(|(id, page)| (root.local(&page.path).to_string(), targets(id)))
        .collect()
}

/// The one page that lists nearly all of these, or else the index that each of their folders has.
fn index_of(
    indexes: &BTreeMap<String, BTreeSet<String>>,
    folder: &str,
    pages: &[&Habits],
) -> Option<String> {
    let lists_most = |is_listed: &dyn Fn(&Habits) -> bool| {
        is_habit(
            pages.iter().filter(|page| is_listed(page)).count(),
            pages.len(),
        )
    };
    let is_above = |index: &str| [folder, ""].contains(&path::parent(index));
    if let Some((index, _)) = indexes
        .iter()
        .find(|(index, listed)| is_above(index) && lists_most(&|page| listed.contains(&page.path)))
    {
        return Some(index.clone());
    }
    let is_in_own = |name: &str, page: &Habits| {
        indexes
            .get(&path::child(path::parent(&page.path), name))
            .is_some_and(|listed| listed.contains(&page.path))
    };
    let name = ["index.md", "_index.md", "README.md"]
        .into_iter()
        .find(|name| lists_most(&|page| is_in_own(name, page)))?;
    Some(format!("{{folder}}/{name}"))
}

fn unique_fields(pages: &[&Habits]) -> Vec<String> {
    let is_unique = |field: &&str| {
        let values: Vec<String> = pages
            .iter()
            .filter_map(|page| page.frontmatter[field].as_str())
            .map(name_key)
            .collect();
        is_habit(values.len(), pages.len()) && BTreeSet::from_iter(&values).len() == values.len()
    };
    // Elsewhere, two sections may each have an "Overview".
    let is_wiki = pages
        .iter()
        .all(|page| path::first_segment(&page.path) == "wiki");
    ["id", "title"]
        .into_iter()
        .filter(|field| *field == "id" || is_wiki)
        .filter(is_unique)
        .map(str::to_owned)
        .collect()
}

/// Each text in a value, with the keys that lead to it. `*` stands for the items of a list of maps.
fn texts<'a>(keys: String, value: &'a Value, found: &mut Vec<(String, &'a str)>) {
    match value {
        Value::String(text) if !text.contains("://") && !text.is_empty() => {
            found.push((keys, text))
        }
        Value::Array(items) => {
            for item in items {
                texts(
                    if item.is_object() {
                        format!("{keys}.*")
                    } else {
                        keys.clone()
                    },
                    item,
                    found,
                );
            }
        }
        Value::Object(fields) => {
            for (key, value) in fields {
                texts(
                    if keys.is_empty() {
                        key.clone()
                    } else {
                        format!("{keys}.{key}")
                    },
                    value,
                    found,
                );
            }
        }
        _ => {}
    }
}

/// A tag or a version may share its name with a page, and the next one need not.
fn may_be_reference(keys: &str, text: &str) -> bool {
    const LABELS: [&str; 5] = ["tags", "topics", "category", "categories", "keywords"];
    let is_version = text
        .trim_start_matches('v')
        .chars()
        .all(|c| c.is_ascii_digit() || c == '.');
    !NAME_FIELDS.contains(&keys) && !LABELS.contains(&keys) && !is_version
}

#[derive(Default)]
struct FieldUse<'a> {
    values: usize,
    files: usize,
    pages: usize,
    distinct: BTreeSet<&'a str>,
}

fn reference_fields(
    survey: &Survey,
    folder: &str,
    pages: &[&Habits],
    hints: &mut Vec<String>,
) -> BTreeMap<String, &'static str> {
    const FEWEST_VALUES: usize = 5;
    let kb = survey.analysis.view();
    let mut uses = BTreeMap::<String, FieldUse>::new();
    for page in pages {
        let Some(id) = kb.index.page_at(&path::child(kb.root, &page.path)) else {
            continue;
        };
        let mut found = Vec::new();
        texts(String::new(), &page.frontmatter, &mut found);
        for (keys, text) in found
            .into_iter()
            .filter(|(keys, text)| may_be_reference(keys, text))
        {
            let name = text
                .trim_start_matches("[[")
                .split([']', '|'])
                .next()
                .unwrap_or(text);
            let leads_elsewhere = |kind| {
                let trace = kb.resolver.trace(id, kind, name);
                matches!(trace.verdict, Verdict::Found)
                    && trace.files.iter().any(|file| *file != kb.index[id].path)
            };

            let own = uses.entry(keys).or_default();
            own.values += 1;
            own.files += usize::from(leads_elsewhere(LinkKind::FileField));
            own.pages += usize::from(leads_elsewhere(LinkKind::PageField));
            own.distinct.insert(text);
        }
    }
    let mut fields = BTreeMap::new();
    for (keys, own) in uses
        .into_iter()
        .filter(|(_, own)| own.distinct.len() >= FEWEST_VALUES)
    {
        let (kind, count) = if own.files >= own.pages {
            ("file", own.files)
        } else {
            ("page", own.pages)
        };
        if is_habit(count, own.values) {
            fields.insert(keys, kind);
        } else if count * 4 >= own.values * if kind == "file" { 2 } else { 3 } {
            hints.push(format!(
                "In {folder}/, `{keys}` names a {kind} in {count} of {} values. To have the rest reported, add `references = {{ \"{keys}\" = \"{kind}\" }}` to its collection.",
                own.values
            ));
        }
    }
    fields
}
