//! Which language the KB is written in, and which it is translated into.

use std::collections::{BTreeMap, BTreeSet};

use super::is_habit;
use crate::engine::survey::Habits;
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

/// `None` if nothing is translated.
pub fn learn(pages: &[&Habits]) -> Option<Languages> {
    let by_locale = names_by_locale(pages);
    let (&source, originals) = by_locale
        .iter()
        .max_by_key(|&(&locale, names)| (names.len(), locale == UNNAMED, locale == "en"))?;
    let mut locales = Vec::new();
    let mut translations = 0;
    for (&locale, names) in &by_locale {
        let translated = names.intersection(originals).count();
        if locale != source && locale != UNNAMED && translated * 2 > names.len() {
            locales.push(locale.to_owned());
            translations += translated;
        }
    }
    if locales.is_empty() {
        return None;
    }
    let source = match source {
        UNNAMED if by_locale.contains_key("en") => "default",
        UNNAMED => "en",
        named => named,
    };
    Some(Languages {
        source: source.to_owned(),
        is_complete: is_habit(translations, originals.len() * locales.len()),
        locales,
    })
}

/// The pages of each language, by their paths without the language or the extension.
fn names_by_locale<'a>(pages: &[&'a Habits]) -> BTreeMap<&'a str, BTreeSet<String>> {
    let mut by_locale = BTreeMap::<_, BTreeSet<_>>::new();
    for page in pages {
        let (locale, neutral) = match Localized::of(&page.path, is_tag) {
            Some(localized) => (localized.locale, localized.neutral()),
            None => (UNNAMED, page.path.clone()),
        };
        let name = path::without_extension(&neutral).to_owned();
        by_locale.entry(locale).or_default().insert(name);
    }
    by_locale
}
