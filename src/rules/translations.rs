//! Pairs each source page with its translations.

use std::collections::BTreeMap;

use super::input::{KbInput, Member};
use super::shape::Shape;
use crate::config::Translations;
use crate::text::locale::Localized;
use crate::text::path;

/// A source page, and its translation into one locale.
pub(super) struct Pair<'a> {
    pub source: Member<'a>,
    pub locale: &'a str,
    pub translation: Translation<'a>,
}

impl<'a> Pair<'a> {
    /// The translation, with its shape and its source's, if both could be read.
    pub fn shapes(&self) -> Option<(Member<'a>, &'a Shape, &'a Shape)> {
        let Translation::Written(page) = self.translation else {
            return None;
        };
        Some((
            page,
            page.facts.configured().shape.as_ref()?,
            self.source.facts.configured().shape.as_ref()?,
        ))
    }
}

pub(super) enum Translation<'a> {
    Written(Member<'a>),
    Absent { belongs_at: String },
}

struct Source<'a> {
    /// Its path with no language.
    neutral: String,
    page: Member<'a>,
}

/// What a translation is a translation of, and into.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Slot<'a> {
    /// Without an extension, since a translation may have another.
    neutral: String,
    locale: &'a str,
}

impl<'a> Slot<'a> {
    fn new(neutral: &str, locale: &'a str) -> Self {
        Self {
            neutral: path::without_extension(neutral).to_owned(),
            locale,
        }
    }
}

#[derive(Default)]
struct Languages<'a> {
    /// Pages with the source's language in their path.
    marked: Vec<Source<'a>>,
    unmarked: Vec<Source<'a>>,
    translated: BTreeMap<Slot<'a>, Member<'a>>,
    /// One page of each way in which translations are laid out, by the folder that it covers.
    layouts: BTreeMap<&'a str, Localized<'a>>,
}

pub(super) fn same_tag(one: &str, other: &str) -> bool {
    one.len() == other.len()
        && one
            .replace('_', "-")
            .eq_ignore_ascii_case(&other.replace('_', "-"))
}

fn target_locales(settings: &Translations) -> impl Iterator<Item = &str> {
    let locales = settings.locales.iter().map(String::as_str);
    locales.filter(|locale| !same_tag(locale, &settings.source))
}

impl<'a> Languages<'a> {
    fn add(&mut self, page: Member<'a>, settings: &'a Translations) {
        let is_locale = |name: &str| settings.all_locales().any(|locale| same_tag(locale, name));
        let Some(localized) = Localized::of(page.path, is_locale) else {
            if !path::is_repository_page(page.path) {
                self.unmarked.push(Source {
                    neutral: page.path.to_owned(),
                    page,
                });
            }
            return;
        };
        let neutral = localized.neutral();
        if let Some(locale) =
            target_locales(settings).find(|locale| same_tag(locale, localized.locale))
        {
            self.translated.insert(Slot::new(&neutral, locale), page);
        } else {
            self.marked.push(Source { neutral, page });
        }
        self.layouts.entry(localized.scope()).or_insert(localized);
    }

    fn sources(&self) -> &[Source<'a>] {
        if self.marked.is_empty() {
            &self.unmarked
        } else {
            &self.marked
        }
    }
}

pub(super) fn pairs<'a>(kb: &KbInput<'a>) -> Vec<Pair<'a>> {
    let Some(settings) = &kb.config.translations else {
        return Vec::new();
    };
    let mut languages = Languages::default();
    for page in kb.members().filter(|page| !page.record.is_partial) {
        languages.add(page, settings);
    }
    let mut pairs = Vec::new();
    for Source { neutral, page } in languages.sources() {
        let Some(layout) =
            path::ancestors(neutral).find_map(|folder| languages.layouts.get(folder))
        else {
            continue;
        };
        for locale in target_locales(settings) {
            let translation = match languages.translated.get(&Slot::new(neutral, locale)) {
                Some(written) => Translation::Written(*written),
                None => Translation::Absent {
                    belongs_at: layout.sibling(neutral, locale).unwrap_or_default(),
                },
            };
            pairs.push(Pair {
                source: *page,
                locale,
                translation,
            });
        }
    }
    pairs
}
