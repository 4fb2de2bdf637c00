//! Which pages belong together, and which frontmatter fields they must carry.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{FEWEST_PAGES, glob_of, is_habit, units};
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

/// One collection for each site's content, and one for each of its top folders that carries more fields.
pub fn learn(survey: &Survey, pages: &[&Habits]) -> Vec<Collection> {
    let by_content = grouped(pages, |page| &page.content);
    let mut collections = Vec::new();
    for (content, pages) in &by_content {
        for group in groups_with_fields(content, pages) {
            let mut collection = of_group(survey, &group);
            let is_inner = |other: &&&str| {
                **other != group.folder && path::within(group.folder, other).is_some()
            };
            let inner_sites = by_content.keys().filter(is_inner);
            let inner_globs = inner_sites.map(|content| glob_of(content));
            collection.except.splice(0..0, inner_globs);
            add(&mut collections, collection, group.folder);
        }
    }
    if collections.is_empty() {
        collections.push(Collection {
            pages: content_globs(survey),
            ..of_group(survey, &Group::of("", pages))
        });
    }
    collections
}

/// The pages of a folder, and the fields that nearly all of them carry.
struct Group<'a> {
    folder: &'a str,
    pages: Vec<&'a Habits>,
    fields: Vec<String>,
}

impl<'a> Group<'a> {
    fn of(folder: &'a str, pages: &[&'a Habits]) -> Self {
        let mut counts = BTreeMap::<&String, usize>::new();
        for field in pages.iter().flat_map(|page| &page.fields) {
            *counts.entry(field).or_default() += 1;
        }
        counts.retain(|_, count| is_habit(*count, pages.len()));
        Self {
            folder,
            pages: pages.to_vec(),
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

/// The whole of a site's content if it has common fields, and each top folder that has more.
fn groups_with_fields<'a>(content: &'a str, pages: &[&'a Habits]) -> Vec<Group<'a>> {
    if pages.len() < FEWEST_PAGES {
        return Vec::new();
    }
    let whole = Group::of(content, pages);
    let mut groups = Vec::new();
    for (folder, pages) in grouped(pages, top_folder) {
        if folder == content || pages.len() < FEWEST_PAGES {
            continue;
        }
        let group = Group::of(folder, &pages);
        if group.fields.iter().any(|own| !whole.fields.contains(own)) {
            groups.push(group);
        }
    }
    if !whole.fields.is_empty() {
        groups.insert(0, whole);
    }
    groups
}

/// The folder just under its site's content that holds the page, or the content folder itself.
fn top_folder(page: &Habits) -> &str {
    let inside = path::ancestors(&page.path).take_while(|folder| *folder != page.content);
    inside.last().unwrap_or(&page.content)
}

fn of_group(survey: &Survey, group: &Group) -> Collection {
    Collection {
        pages: vec![glob_of(group.folder)],
        except: unpublished(survey, group.folder),
        schema_file: schema_file("page"),
        schema: schema(group),
        required: group.fields.clone(),
        is_units: false,
    }
}

/// Folders with the same rules share a collection. Each further schema is named after its folder.
fn add(collections: &mut Vec<Collection>, mut new: Collection, folder: &str) {
    let is_same = |old: &&mut Collection| old.schema == new.schema && old.except == new.except;
    if let Some(same) = collections.iter_mut().find(is_same) {
        same.pages.append(&mut new.pages);
        return;
    }
    if !collections.is_empty() {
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
