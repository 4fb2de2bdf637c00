//! Turns a survey of the pages into the settings that keep the KB as it is.

mod collections;
mod languages;
mod marks;
mod own_schemas;
mod units;
mod wiki;

pub use collections::Collection;
pub use languages::Languages;
pub use marks::HouseStyle;
pub use wiki::Wiki;

use super::Preset;
use crate::setup::survey::{Habits, Survey};
use crate::text::path;

/// Fewer pages than this show no habits.
const FEWEST_PAGES: usize = 10;

#[derive(Default)]
pub struct Learned {
    pub collections: Vec<Collection>,
    pub languages: Option<Languages>,
    pub wiki: Wiki,
    pub house_style: HouseStyle,
}

pub fn learn(survey: &Survey, preset: Option<Preset>) -> Learned {
    // Beside a site, the pages that it does not build are for its maintainers.
    let has_site = survey.pages.iter().any(|page| page.is_claimed);
    let is_content = |page: &&Habits| {
        page.is_claimed == has_site
            && !page.is_unpublished
            && wiki::source_folder(page).is_none()
            && !path::is_repository_page(&page.path)
    };
    let pages: Vec<&Habits> = survey.pages.iter().filter(is_content).collect();
    let is_large = pages.len() >= FEWEST_PAGES;
    let mut learned = Learned {
        collections: match preset {
            Some(Preset::Units) => vec![collections::of_units(survey, &pages)],
            Some(Preset::Wiki) => vec![collections::of_wiki(survey)],
            None if is_large || !collections::keep_built_in_fields(&pages) => {
                collections::learn(survey, &pages)
            }
            None => vec![collections::built_in(survey)],
        },
        wiki: match preset {
            Some(Preset::Wiki) => wiki::preset(),
            Some(Preset::Units) => Wiki::default(),
            None => wiki::learn(survey, &pages),
        },
        ..Learned::default()
    };
    if is_large || preset.is_some() {
        learned.languages = languages::learn(survey, &pages);
    }
    if is_large {
        learned.house_style = marks::learn(&survey.pages);
    }
    learned
}

impl Learned {
    /// One line for each habit, as `init` reports it.
    pub fn describe(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for collection in &self.collections {
            let pages = collection.pages.join("`, `");
            let fields = collection.required.join(", ");
            if collection.required.is_empty() {
                lines.push(format!("no field to require in `{pages}`"));
            } else {
                lines.push(format!("fields to require in `{pages}`: {fields}"));
            }
        }
        let wiki = &self.wiki;
        let mut add = |what: &str, names: &[String]| {
            lines.extend((!names.is_empty()).then(|| format!("{what} `{}`", names.join("`, `"))))
        };
        add("sources, which stay as they were saved, in", &wiki.sources);
        add("a log, which may only grow, in", &wiki.logs);
        add("links that name a page by", &wiki.names);
        add("links that name a page as", &wiki.routes);
        for group in &wiki.groups {
            add("an index of the pages in", group.index.as_slice());
            add(
                "names of pages or files in the fields",
                &Vec::from_iter(group.references.keys().cloned()),
            );
        }
        lines.dedup();
        if let Some(languages) = &self.languages {
            let (source, locales) = (&languages.source, languages.locales.join(", "));
            lines.push(format!("translations from {source} into {locales}"));
        }
        for (table, settings) in &self.house_style {
            let keys: Vec<&str> = settings.iter().map(|setting| setting.key).collect();
            lines.push(format!("a style to keep in [{table}]: {}", keys.join(", ")));
        }
        lines
    }
}

/// Nine in ten make a habit.
fn is_habit(count: usize, of: usize) -> bool {
    count * 10 >= of * 9
}

fn glob_of(folder: &str) -> String {
    path::child(&globset::escape(folder), "**")
}
