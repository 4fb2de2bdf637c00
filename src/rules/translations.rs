//! Pairs each source page with its translations.

use std::collections::BTreeMap;

use super::{Facts, KbInput};
use crate::index::Summary;
use crate::text::locale::Localized;
use crate::text::path;

type Member<'a> = (&'a Summary, &'a Facts);

pub struct Pair<'a> {
    pub source: Member<'a>,
    pub locale: &'a str,
    /// The translation, or the path at which it belongs.
    pub translation: Result<Member<'a>, String>,
}

fn same_tag(one: &str, other: &str) -> bool {
    one.len() == other.len()
        && one
            .replace('_', "-")
            .eq_ignore_ascii_case(&other.replace('_', "-"))
}

pub fn pairs<'a>(kb: &KbInput<'a>) -> Vec<Pair<'a>> {
    let Some(settings) = &kb.config.translations else {
        return Vec::new();
    };
    let is_locale = |name: &str| {
        settings
            .locales
            .iter()
            .chain([&settings.source])
            .any(|locale| same_tag(locale, name))
    };
    let (mut marked, mut unmarked) = (Vec::new(), Vec::new());
    let mut translated = BTreeMap::new();
    // One page of each way in which translations are laid out.
    let mut layouts = BTreeMap::new();
    for member @ (page, _) in kb.members().filter(|(page, _)| !page.is_partial) {
        let Some(localized) = Localized::of(&page.path, is_locale) else {
            unmarked.extend(
                (!path::is_repository_page(&page.path)).then(|| (page.path.clone(), member)),
            );
            continue;
        };
        match settings.locales.iter().find(|locale| {
            same_tag(locale, localized.locale) && !same_tag(locale, &settings.source)
        }) {
            Some(locale) => {
                _ = translated.insert(
                    (
                        path::without_extension(&localized.neutral()).to_owned(),
                        locale,
                    ),
                    member,
                )
            }
            None => marked.push((localized.neutral(), member)),
        }
        layouts.entry(localized.scope()).or_insert(localized);
    }
    let mut pairs = Vec::new();
    for (neutral, source) in if marked.is_empty() { unmarked } else { marked } {
        let Some(layout) = path::ancestors(&neutral).find_map(|folder| layouts.get(folder)) else {
            continue;
        };
        for locale in settings
            .locales
            .iter()
            .filter(|locale| !same_tag(locale, &settings.source))
        {
            let translation = translated
                .get(&(path::without_extension(&neutral).to_owned(), locale))
                .copied();
            pairs.push(Pair {
                source,
                locale,
                translation: translation
                    .ok_or_else(|| layout.sibling(&neutral, locale).unwrap_or_default()),
            });
        }
    }
    pairs
}
