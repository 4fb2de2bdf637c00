//! Which language the KB is written in, and which it is translated into.

use std::collections::BTreeMap;

use super::is_habit;
use crate::setup::survey::{Habits, Survey};
use crate::text::locale::{Localized, is_tag};
use crate::text::path;

/// Stands for the language of pages that have none in their path.
const UNNAMED: &str = "";

pub struct Languages {
    pub source: String,
    pub locales: Vec<String>,
    /// Nearly every page is translated into every language.
    pub is_complete: bool,
}

/// The pages of one language, by their paths without the language or the extension.
type Edition<'a> = BTreeMap<String, &'a Habits>;

/// Signs that a language is the source. Each field counts only where those above it are equal.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    pages: usize,
    is_unnamed: bool,
    opens_navigation: bool,
    /// README, CLAUDE.md and their like that are written in it.
    repository_pages: usize,
    /// Pages that are dated before a version in another language.
    earlier_pages: usize,
    is_english: bool,
}

/// `None` if nothing is translated.
pub fn learn(survey: &Survey, pages: &[&Habits]) -> Option<Languages> {
    let editions = editions(pages);
    let first_listed = survey
        .listed_pages()
        .find(|page| locale_of(page) != UNNAMED);
    let claim = |locale: &str, edition: &Edition| Claim {
        pages: edition.len(),
        is_unnamed: locale == UNNAMED,
        opens_navigation: first_listed
            .as_ref()
            .is_some_and(|page| locale_of(page) == locale),
        repository_pages: repository_pages_in(survey, main_language(edition)),
        earlier_pages: editions.values().map(|other| earlier(edition, other)).sum(),
        is_english: locale == "en",
    };
    let (&source, originals) = editions
        .iter()
        .max_by_key(|(locale, edition)| claim(locale, edition))?;
    let mut locales = Vec::new();
    let mut translations = 0;
    for (&locale, edition) in &editions {
        let translated = edition
            .keys()
            .filter(|name| originals.contains_key(*name))
            .count();
        if locale != source && locale != UNNAMED && translated * 2 > edition.len() {
            locales.push(locale.to_owned());
            translations += translated;
        }
    }
    if locales.is_empty() {
        return None;
    }
    let source = match source {
        UNNAMED if editions.contains_key(main_language(originals)) => "default",
        UNNAMED => main_language(originals),
        named => named,
    };
    Some(Languages {
        source: source.to_owned(),
        is_complete: is_habit(translations, originals.len() * locales.len()),
        locales,
    })
}

fn locale_of(page: &str) -> &str {
    Localized::of(page, is_tag).map_or(UNNAMED, |localized| localized.locale)
}

fn editions<'a>(pages: &[&'a Habits]) -> BTreeMap<&'a str, Edition<'a>> {
    let mut editions = BTreeMap::<_, Edition>::new();
    for &page in pages {
        let neutral = match Localized::of(&page.path, is_tag) {
            Some(localized) => localized.neutral(),
            None => page.path.clone(),
        };
        let name = path::without_extension(&neutral).to_owned();
        editions
            .entry(locale_of(&page.path))
            .or_default()
            .insert(name, page);
    }
    editions
}

/// The language that most of the pages are written in.
fn main_language(edition: &Edition) -> &'static str {
    let pages_in = |language: &&str| {
        let pages = edition.values();
        pages
            .filter(|page| page.prose.language() == *language)
            .count()
    };
    ["ja", "zh", "en"]
        .into_iter()
        .max_by_key(pages_in)
        .unwrap_or("en")
}

fn repository_pages_in(survey: &Survey, language: &str) -> usize {
    let is_witness = |page: &&Habits| {
        path::is_repository_page(&page.path)
            && locale_of(&page.path) == UNNAMED
            && page.prose.language() == language
    };
    survey.pages.iter().filter(is_witness).count()
}

/// How many pages of one edition are dated before their versions in another.
fn earlier(edition: &Edition, other: &Edition) -> usize {
    let is_earlier = |(name, page): &(&String, &&Habits)| {
        let theirs = other
            .get(*name)
            .and_then(|version| version.iso_date.as_ref());
        page.iso_date.is_some() && page.iso_date.as_ref() < theirs
    };
    edition.iter().filter(is_earlier).count()
}
