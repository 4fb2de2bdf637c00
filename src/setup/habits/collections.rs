//! Which pages belong together, and which frontmatter fields they must carry.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::own_schemas::OwnSchemas;
use super::{FEWEST_PAGES, glob_of, is_habit, units, wiki};
use crate::rules::UPDATED;
use crate::setup::survey::{Habits, Survey};
use crate::text::path;

const PAGE_SCHEMA: &str = include_str!("../../../schema/page.schema.json");
const UNIT_SCHEMA: &str = include_str!("../../../schema/unit.schema.json");
/// What both of those schemas require.
const BUILT_IN_FIELDS: [&str; 2] = ["title", UPDATED];

pub struct Collection {
    pub pages: Vec<String>,
    pub except: Vec<String>,
    pub schema_file: String,
    /// Empty if the KB has that file already.
    pub schema: String,
    pub required: Vec<String>,
    pub is_units: bool,
}

/// For a KB that is too small to show habits.
pub fn built_in(survey: &Survey) -> Collection {
    Collection {
        pages: content_globs(survey),
        except: unpublished(survey, ""),
        schema_file: schema_file("page"),
        schema: PAGE_SCHEMA.to_owned(),
        required: BUILT_IN_FIELDS.map(String::from).into(),
        is_units: false,
    }
}

pub fn keep_built_in_fields(pages: &[&Habits]) -> bool {
    let keeps = |page: &&&Habits| {
        BUILT_IN_FIELDS
            .iter()
            .all(|field| page.fields.iter().any(|own| own == field))
    };
    is_habit(pages.iter().filter(keeps).count(), pages.len())
}

pub fn of_wiki(survey: &Survey) -> Collection {
    Collection {
        pages: vec![glob_of("wiki")],
        except: vec!["wiki/index.md".to_owned(), "wiki/log.md".to_owned()],
        ..built_in(survey)
    }
}

pub fn of_units(survey: &Survey, pages: &[&Habits]) -> Collection {
    let mut globs = units::globs(pages);
    globs.except.insert("**/index.*".to_owned());
    if survey
        .pages
        .iter()
        .any(|page| page.is_unit && page.is_unpublished)
    {
        globs.except.extend(unpublished(survey, ""));
    }
    Collection {
        pages: globs.pages.into_iter().collect(),
        except: globs.except.into_iter().collect(),
        schema_file: schema_file("unit"),
        schema: UNIT_SCHEMA.to_owned(),
        required: BUILT_IN_FIELDS.map(String::from).into(),
        is_units: true,
    }
}

/// One collection for each site's content, and one for each folder in it that carries more fields.
pub fn learn(survey: &Survey, pages: &[&Habits]) -> Vec<Collection> {
    let by_content = grouped(pages, |page| &page.content);
    let own_schemas = OwnSchemas::find(survey);
    let mut collections = Vec::new();
    for (content, pages) in &by_content {
        let mut groups = Vec::new();
        add_groups(content, pages, &[], &mut groups);
        for group in groups {
            let mut collection = of_group(survey, &group);
            if let Some(file) = own_schemas.kept_by(&group.pages) {
                collection.schema_file = file.to_owned();
                collection.schema.clear();
            }
            let is_inner = |other: &&&str| {
                **other != group.folder && path::within(group.folder, other).is_some()
            };
            let inner_sites = by_content.keys().filter(is_inner);
            let inner_globs = inner_sites.map(|content| glob_of(content));
            collection.except.splice(0..0, inner_globs);
            add(&mut collections, collection, group.folder);
        }
    }

    collections
}

/// The pages of a folder, and the fields that nearly all of them carry.
struct Group<'a> {
    folder: &'a str,
    pages: Vec<&'a Habits>,
    fields: Vec<String>,
    /// The indexes and logs that stand beside them.
    exempt: Vec<&'a Habits>,
}

impl<'a> Group<'a> {
    fn of(folder: &'a str, pages: &[&'a Habits]) -> Self {
        let is_index = |page: &Habits| page.is_note && wiki::is_index_or_log(&page.path);
        let with_pages: BTreeSet<&str> = pages
            .iter()
            .filter(|page| !is_index(page))
            .flat_map(|page| path::ancestors(&page.path))
            .collect();
        let (exempt, pages): (Vec<&Habits>, Vec<&Habits>) = pages
            .iter()
            .partition(|page| is_index(page) && with_pages.contains(path::parent(&page.path)));
        let mut counts = BTreeMap::<&String, usize>::new();
        for field in pages.iter().flat_map(|page| &page.fields) {
            *counts.entry(field).or_default() += 1;
        }
        counts.retain(|_, count| is_habit(*count, pages.len()));
        Self {
            folder,
            pages,
            exempt,
            fields: counts.into_keys().cloned().collect(),
        }
    }
}

fn grouped<'a>(
    pages: &[&'a Habits],
    folder_of: impl Fn(&'a Habits) -> &'a str,
) -> BTreeMap<&'a str, Vec<&'a Habits>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for &page in pages {
        groups.entry(folder_of(page)).or_default().push(page);
    }
    groups
}

/// A folder asks for a field only if each folder in it keeps that field, so that a large one cannot
/// outvote a small one. `inherited` is what the folders above ask for.
fn add_groups<'a>(
    folder: &'a str,
    pages: &[&'a Habits],
    inherited: &[String],
    groups: &mut Vec<Group<'a>>,
) {
    const FEWEST_TO_OBJECT: usize = 3;
    const DEEPEST: usize = 2;
    if pages.len() < FEWEST_PAGES {
        return;
    }
    let parts = grouped(pages, |page| {
        path::ancestors(&page.path)
            .take_while(|above| *above != folder)
            .last()
            .unwrap_or(folder)
    });
    // Where all pages are in one folder, they say nothing of a page outside it.
    let mut group = match parts.first_key_value() {
        Some((only, _)) if parts.len() == 1 => Group::of(only, pages),
        _ => Group::of(folder, pages),
    };
    for (part, pages) in parts
        .iter()
        .filter(|(_, pages)| pages.len() >= FEWEST_TO_OBJECT)
    {
        let part = Group::of(part, pages);
        let is_common = |field: &String| {
            part.pages
                .iter()
                .filter(|page| page.fields.contains(field))
                .count()
                * 2
                >= part.pages.len()
        };
        group.fields.retain(is_common);
    }
    let fields = group.fields.clone();
    if fields.iter().any(|field| !inherited.contains(field)) {
        groups.push(group);
    }
    let depth =
        path::within(&pages[0].content, folder).map_or(0, |inside| path::segments(inside).count());
    // Below a folder that has its fields, a further one is more likely chance than a rule.
    if depth == 0 || depth < DEEPEST && fields.is_empty() {
        for (part, pages) in parts.iter().filter(|(part, _)| **part != folder) {
            add_groups(part, pages, &fields, groups);
        }
    }
}

fn of_group(survey: &Survey, group: &Group) -> Collection {
    let lacks_fields = |page: &&&Habits| {
        group
            .fields
            .iter()
            .any(|field| !page.fields.contains(field))
    };
    let exempt = group
        .exempt
        .iter()
        .filter(lacks_fields)
        .map(|page| globset::escape(&page.path));
    let sources: BTreeSet<&str> = survey
        .pages
        .iter()
        .filter_map(wiki::source_folder)
        .collect();
    let sources = sources
        .into_iter()
        .filter(|it| path::within(group.folder, it).is_some())
        .map(glob_of);
    Collection {
        pages: vec![glob_of(group.folder)],
        except: unpublished(survey, group.folder)
            .into_iter()
            .chain(exempt)
            .chain(sources)
            .collect(),
        schema_file: schema_file("page"),
        schema: schema(group),
        required: group.fields.clone(),
        is_units: false,
    }
}

/// Folders with the same rules share a collection. Each further schema is named after its folder.
fn add(collections: &mut Vec<Collection>, mut new: Collection, folder: &str) {
    let is_same = |old: &&mut Collection| {
        old.schema == new.schema
            && old.except == new.except
            && (!new.schema.is_empty() || old.schema_file == new.schema_file)
    };
    if let Some(same) = collections.iter_mut().find(is_same) {
        same.pages.append(&mut new.pages);
        return;
    }
    if !collections.is_empty() && !new.schema.is_empty() {
        new.schema_file = schema_file(&format!("{}-page", folder.replace('/', "-")));
    }
    collections.push(new);
}

fn schema_file(name: &str) -> String {
    format!("schema/{name}.schema.json")
}

fn schema(group: &Group) -> String {
    let built_in: Value = serde_json::from_str(PAGE_SCHEMA).unwrap_or_default();
    let is_dated = |page: &&&Habits| page.fields.iter().any(|field| field == UPDATED);
    let dated = group.pages.iter().filter(is_dated).count();
    let iso_dated = group
        .pages
        .iter()
        .filter(|page| page.iso_date.is_some())
        .count();
    let properties = if dated > 0 && is_habit(iso_dated, dated) {
        json!({ UPDATED: built_in["properties"][UPDATED] })
    } else {
        json!({})
    };
    let schema = json!({
        "$schema": built_in["$schema"],
        "type": "object",
        "required": group.fields,
        "properties": properties,
    });
    format!("{schema:#}\n")
}

/// What the sites build, or all of a KB that has no site.
fn content_globs(survey: &Survey) -> Vec<String> {
    let claimed = survey.pages.iter().filter(|page| page.is_claimed);
    let folders: BTreeSet<&str> = claimed.map(|page| page.content.as_str()).collect();
    if folders.is_empty() || folders.contains("") {
        return vec![glob_of("")];
    }
    folders.into_iter().map(glob_of).collect()
}

/// Globs for the pages under `folder` that have no URL of their own.
fn unpublished(survey: &Survey, folder: &str) -> Vec<String> {
    let claimed = survey.pages.iter().filter(|page| page.is_claimed);
    let contents: BTreeSet<&str> = claimed.map(|page| page.content.as_str()).collect();
    // A site may pass over parts of its content folder.
    let is_passed_over = |page: &Habits| {
        !page.is_claimed
            && !path::is_repository_page(&page.path)
            && path::ancestors(&page.path).any(|above| contents.contains(above))
    };
    let is_hidden = |page: &&Habits| page.is_unpublished || is_passed_over(page);
    let (hidden, shown): (Vec<_>, Vec<_>) = survey.pages.iter().partition(is_hidden);
    let with_pages: BTreeSet<&str> = shown
        .iter()
        .flat_map(|page| path::ancestors(&page.path))
        .collect();
    let mut globs = BTreeSet::new();
    for page in hidden {
        if path::within(folder, &page.path).is_none() {
            continue;
        }
        let only_hidden = path::ancestors(&page.path).take_while(|above| {
            !above.is_empty() && *above != page.content && !with_pages.contains(above)
        });
        let name = path::file_name(&page.path);
        globs.insert(match only_hidden.last() {
            Some(topmost) => glob_of(topmost),
            None if name.starts_with('_') && !path::names_front_page(path::stem(name)) => {
                "**/_*.*".to_owned()
            }
            None => globset::escape(&page.path),
        });
    }
    globs.into_iter().collect()
}
