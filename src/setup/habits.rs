//! Turns a survey of the pages into the settings that keep the KB as it is.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::Preset;
use crate::engine::survey::{Habits, MARKS, Survey, Usage};
use crate::rules::UPDATED;
use crate::text::locale::{Localized, is_tag};
use crate::text::path;

const PAGE_SCHEMA: &str = include_str!("../../schema/page.schema.json");
const UNIT_SCHEMA: &str = include_str!("../../schema/unit.schema.json");
/// Fewer pages than this show no habits.
const FEWEST_PAGES: usize = 10;

pub struct Collection {
    pub pages: Vec<String>,
    pub except: Vec<String>,
    pub schema_file: String,
    pub schema: String,
    pub required: Vec<String>,
    pub is_units: bool,
}

pub struct Languages {
    pub source: String,
    pub locales: Vec<String>,
    /// Nearly every page is translated into every language.
    pub is_complete: bool,
}

#[derive(Default)]
pub struct Learned {
    pub collections: Vec<Collection>,
    pub languages: Option<Languages>,
    pub uses_wikilinks: bool,
    pub has_render_hook: bool,
    /// The switches to turn off, by config table.
    pub kept_marks: BTreeMap<&'static str, Vec<&'static str>>,
}

impl Learned {
    pub fn describe(&self) -> Vec<String> {
        let fields =
            self.collections
                .iter()
                .map(|collection| match collection.required.as_slice() {
                    [] => format!("no field to require in `{}`", collection.pages.join("`, `")),
                    fields => format!(
                        "fields to require in `{}`: {}",
                        collection.pages.join("`, `"),
                        fields.join(", ")
                    ),
                });
        let languages = self.languages.iter().map(|languages| {
            format!(
                "translations from {} into {}",
                languages.source,
                languages.locales.join(", ")
            )
        });
        let marks = self
            .kept_marks
            .iter()
            .map(|(table, keys)| format!("a style to keep in [{table}]: {}", keys.join(", ")));
        let wikilinks = self
            .uses_wikilinks
            .then(|| "wikilinks between notes".to_owned());
        fields
            .chain(languages)
            .chain(marks)
            .chain(wikilinks)
            .collect()
    }
}

fn is_habit(count: usize, of: usize) -> bool {
    count * 10 >= of * 9
}

fn glob_of(folder: &str) -> String {
    path::child(&globset::escape(folder), "**")
}

pub fn learn(survey: &Survey, preset: Option<Preset>) -> Learned {
    let pages: Vec<&Habits> = survey
        .pages
        .iter()
        .filter(|page| !page.is_partial && !path::is_repository_page(&page.path))
        .collect();
    let is_large = pages.len() >= FEWEST_PAGES;
    let built_in = |pages, except, schema_file: &str, schema: &str| {
        let required = ["title", UPDATED].map(String::from).into();
        vec![Collection {
            pages,
            except,
            schema_file: schema_file.to_owned(),
            schema: schema.to_owned(),
            required,
            is_units: preset.is_some(),
        }]
    };
    let collections = match preset {
        Some(Preset::Units) => built_in(
            unit_folders(&pages),
            vec!["**/index.*".to_owned()],
            "schema/unit.schema.json",
            UNIT_SCHEMA,
        ),
        None if is_large => learn_collections(survey, &pages),
        None => built_in(
            vec![glob_of("")],
            partials(survey, ""),
            "schema/page.schema.json",
            PAGE_SCHEMA,
        ),
    };
    Learned {
        collections,
        languages: (is_large || preset.is_some())
            .then(|| languages(&pages))
            .flatten(),
        uses_wikilinks: is_large
            && pages.iter().filter(|page| page.is_linked_note).count() * 5 >= pages.len(),
        has_render_hook: survey.active_sites().any(|(site, _)| site.has_render_hook),
        kept_marks: if is_large {
            kept_marks(&survey.pages)
        } else {
            BTreeMap::new()
        },
    }
}

fn unit_folders(pages: &[&Habits]) -> Vec<String> {
    let units = || pages.iter().filter(|page| page.is_unit);
    if units().all(|page| page.path.split('/').any(|folder| folder == "units")) {
        return vec!["**/units/**".to_owned()];
    }
    // A numbered folder stands for the chapters that are yet to come, too.
    let glob = |folder: &str| match folder.split_once(|c: char| c.is_ascii_digit()) {
        Some((before, _)) => format!("{}[0-9]*/**", globset::escape(before)),
        None if folder.is_empty() => "[0-9]*-[0-9]*.*".to_owned(),
        None => glob_of(folder),
    };
    units()
        .map(|page| glob(path::parent(&page.path)))
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

/// Globs for the pages under `folder` that are only shown inside others.
fn partials(survey: &Survey, folder: &str) -> Vec<String> {
    let with_pages: BTreeSet<&str> = survey
        .pages
        .iter()
        .filter(|page| !page.is_partial)
        .flat_map(|page| path::ancestors(&page.path))
        .collect();
    let glob = |page: &Habits| match path::ancestors(&page.path)
        .take_while(|above| !above.is_empty() && !with_pages.contains(above))
        .last()
    {
        Some(only_partials) => glob_of(only_partials),
        None if path::file_name(&page.path).starts_with('_') => "**/_*.*".to_owned(),
        None => globset::escape(&page.path),
    };
    let partials = survey
        .pages
        .iter()
        .filter(|page| page.is_partial && path::within(folder, &page.path).is_some());
    partials
        .map(glob)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

fn common_fields(pages: &[&Habits]) -> Vec<String> {
    let mut counts = BTreeMap::<&String, usize>::new();
    pages
        .iter()
        .flat_map(|page| &page.fields)
        .for_each(|field| *counts.entry(field).or_default() += 1);
    counts
        .into_iter()
        .filter(|(_, count)| is_habit(*count, pages.len()))
        .map(|(field, _)| field.clone())
        .collect()
}

fn schema(pages: &[&Habits], required: &[String]) -> String {
    let built_in: Value = serde_json::from_str(PAGE_SCHEMA).unwrap_or_default();
    let dated = pages
        .iter()
        .filter(|page| page.fields.iter().any(|field| field == UPDATED))
        .count();
    let has_iso_dates =
        dated > 0 && is_habit(pages.iter().filter(|page| page.has_iso_date).count(), dated);
    let properties = if has_iso_dates {
        json!({ UPDATED: built_in["properties"][UPDATED] })
    } else {
        json!({})
    };
    format!(
        "{:#}\n",
        json!({ "$schema": built_in["$schema"], "type": "object", "required": required, "properties": properties })
    )
}

/// One collection for each site's content, and one for each of its top folders that carries more fields.
fn learn_collections(survey: &Survey, pages: &[&Habits]) -> Vec<Collection> {
    let mut by_content = BTreeMap::<&str, Vec<&Habits>>::new();
    pages
        .iter()
        .for_each(|page| by_content.entry(&page.content).or_default().push(page));
    let mut collections: Vec<Collection> = Vec::new();
    let mut add = |folder: &str, pages: &[&Habits], required: Vec<String>| {
        let schema = schema(pages, &required);
        let inner = by_content
            .keys()
            .filter(|content| **content != folder && path::within(folder, content).is_some());
        let except: Vec<String> = inner
            .map(|content| glob_of(content))
            .chain(partials(survey, folder))
            .collect();
        if let Some(same) = collections
            .iter_mut()
            .find(|other| other.schema == schema && other.except == except)
        {
            return same.pages.push(glob_of(folder));
        }
        let name = if collections.is_empty() {
            "page".to_owned()
        } else {
            format!("{}-page", folder.replace('/', "-"))
        };
        collections.push(Collection {
            pages: vec![glob_of(folder)],
            except,
            schema_file: format!("schema/{name}.schema.json"),
            schema,
            required,
            is_units: false,
        });
    };
    for (content, pages) in by_content
        .iter()
        .filter(|(_, pages)| pages.len() >= FEWEST_PAGES)
    {
        let common = common_fields(pages);
        if !common.is_empty() {
            add(content, pages, common.clone());
        }
        let mut by_folder = BTreeMap::<&str, Vec<&Habits>>::new();
        for page in pages {
            by_folder
                .entry(
                    path::ancestors(&page.path)
                        .take_while(|folder| folder != content)
                        .last()
                        .unwrap_or(content),
                )
                .or_default()
                .push(page);
        }
        for (folder, pages) in by_folder
            .iter()
            .filter(|(folder, pages)| *folder != content && pages.len() >= FEWEST_PAGES)
        {
            let own = common_fields(pages);
            if own.iter().any(|field| !common.contains(field)) {
                add(folder, pages, own);
            }
        }
    }
    if collections.is_empty() {
        let required = common_fields(pages);
        let (except, schema_file) = (partials(survey, ""), "schema/page.schema.json".to_owned());
        collections.push(Collection {
            pages: vec![glob_of("")],
            except,
            schema_file,
            schema: schema(pages, &required),
            required,
            is_units: false,
        });
    }
    collections
}

fn languages(pages: &[&Habits]) -> Option<Languages> {
    // The neutral paths of each language's pages. Pages with no language in their path are under "".
    let mut by_locale = BTreeMap::<&str, BTreeSet<String>>::new();
    for page in pages {
        let (locale, neutral) = Localized::of(&page.path, is_tag).map_or_else(
            || ("", page.path.clone()),
            |localized| (localized.locale, localized.neutral()),
        );
        by_locale
            .entry(locale)
            .or_default()
            .insert(path::without_extension(&neutral).to_owned());
    }
    let (source, originals) = by_locale
        .iter()
        .max_by_key(|(locale, pages)| (pages.len(), locale.is_empty(), **locale == "en"))?;
    let translated = |pages: &BTreeSet<String>| pages.intersection(originals).count();
    let others: Vec<_> = by_locale
        .iter()
        .filter(|(locale, pages)| {
            *locale != source && !locale.is_empty() && translated(pages) * 2 > pages.len()
        })
        .collect();
    let unnamed_source = if by_locale.contains_key("en") {
        "default"
    } else {
        "en"
    };
    (!others.is_empty()).then(|| Languages {
        source: if source.is_empty() {
            unnamed_source
        } else {
            source
        }
        .to_owned(),
        locales: others
            .iter()
            .map(|(locale, _)| (**locale).to_owned())
            .collect(),
        is_complete: is_habit(
            others.iter().map(|(_, pages)| translated(pages)).sum(),
            originals.len() * others.len(),
        ),
    })
}

fn kept_marks(pages: &[Habits]) -> BTreeMap<&'static str, Vec<&'static str>> {
    let is_style = |usage: &dyn Fn(&Habits) -> Usage| {
        let (other, normal) = pages
            .iter()
            .map(usage)
            .fold((0, 0), |(other, normal), usage| {
                (other + usage.other, normal + usage.normal)
            });
        other >= 5 && other >= normal
    };
    let mut kept = BTreeMap::<_, Vec<_>>::new();
    for (table, is_japanese) in [
        ("punctuation.chinese", false),
        ("punctuation.japanese", true),
    ] {
        for (position, (key, ..)) in MARKS.iter().enumerate() {
            if is_style(&|page| {
                if page.is_japanese == is_japanese {
                    page.marks[position]
                } else {
                    Usage::default()
                }
            }) {
                kept.entry(table).or_default().push(*key);
            }
        }
    }
    for (key, is_kept) in [
        ("latin-quotes", is_style(&|page| page.quotes)),
        ("latin-ellipsis", is_style(&|page| page.ellipses)),
    ] {
        if is_kept {
            kept.entry("punctuation").or_default().push(key);
        }
    }
    kept
}
