//! The pieces that generators build heading ids from.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use crate::page::heading::{self, Heading, Run};
use crate::page::{BlockKind, Page};
use crate::text::script;

/// The slug of github-slugger.
pub fn github(text: &str) -> String {
    github_in_any_case(&text.to_lowercase())
}

/// The same with `maintainCase`.
pub fn github_in_any_case(text: &str) -> String {
    use GeneralCategory::*;
    let is_kept = |c: char| {
        if c.is_ascii() {
            return c.is_ascii_alphanumeric() || c == '_' || c == '-';
        }
        match c.general_category() {
            UppercaseLetter | LowercaseLetter | OtherLetter => true,
            NonspacingMark | SpacingMark | EnclosingMark => true,
            DecimalNumber | ConnectorPunctuation => true,
            _ => c.is_alphabetic(),
        }
    };
    let mut slug = String::with_capacity(text.len());
    for c in text.chars() {
        if c == ' ' {
            slug.push('-');
        } else if is_kept(c) {
            slug.push(c);
        }
    }
    slug
}

/// Lower case as Go makes it: one letter for one, whatever stands around it.
pub fn lower_case_by_letter(text: &str) -> String {
    let lower = |c: char| c.to_lowercase().next().unwrap_or(c);
    text.chars().map(lower).collect()
}

/// What any way of slugging keeps: letters and digits, here without case or accents.
pub fn skeleton(text: &str) -> String {
    let kept = text
        .nfkd()
        .filter(|&c| !script::is_mark(c) && script::is_alphanumeric(c));
    kept.flat_map(char::to_lowercase).collect()
}

/// The slug of VitePress and VuePress.
pub fn vue(text: &str) -> String {
    let text: String = text
        .nfkd()
        .filter(|c| !matches!(c, '\u{300}'..='\u{36F}' | '\0'..='\u{1F}'))
        .collect();
    let slug = hyphenated(&text, |c| {
        c.is_whitespace() || c.is_ascii_punctuation() || "“”‘’".contains(c)
    })
    .to_lowercase();
    if slug.starts_with(|c: char| c.is_ascii_digit()) {
        format!("_{slug}")
    } else {
        slug
    }
}

/// Turns each run of separators into one `-`, and drops them at either end.
pub fn hyphenated(text: &str, is_separator: impl Fn(char) -> bool) -> String {
    let mut slug = String::with_capacity(text.len());
    for word in text.split(is_separator).filter(|word| !word.is_empty()) {
        if !slug.is_empty() {
            slug.push('-');
        }
        slug.push_str(word);
    }
    slug
}

/// Removes `:name:` emoji, which some renderers replace before they make the slug.
pub fn without_emoji_codes(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once(':') {
        let name = after
            .bytes()
            .take_while(|byte| {
                byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"_+-".contains(byte)
            })
            .count();
        kept.push_str(before);
        if name > 0 && after[name..].starts_with(':') {
            rest = &after[name + 1..];
        } else {
            kept.push(':');
            rest = after;
        }
    }
    kept + rest
}

/// Numbers repeated slugs.
pub struct Numbering {
    separator: char,
    first: usize,
    seen: FxHashMap<String, usize>,
}

impl Numbering {
    /// The second `a` becomes `a`, `separator`, `first`.
    pub fn new(separator: char, first: usize) -> Self {
        Self {
            separator,
            first,
            seen: FxHashMap::default(),
        }
    }

    pub fn unique(&mut self, slug: String) -> String {
        let mut unique = slug.clone();
        while self.seen.contains_key(&unique) {
            let Some(next) = self.seen.get_mut(&slug) else {
                break;
            };
            unique = format!("{slug}{}{next}", self.separator);
            *next += 1;
        }
        self.seen.insert(unique.clone(), self.first);
        unique
    }
}

/// Each heading's explicit id or else its slug, with repeats numbered from `-1`.
/// An id that a site gives to a heading.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HeadingAnchor {
    /// Where the heading starts in its page.
    pub heading: usize,
    pub id: String,
}

impl HeadingAnchor {
    pub(super) fn of(heading: &Heading, id: String) -> Self {
        Self {
            heading: heading.span.start,
            id,
        }
    }

    /// Gives each heading the id that `id_of` makes.
    pub(super) fn by(mut id_of: impl FnMut(&Heading) -> String) -> impl FnMut(&Heading) -> Self {
        move |heading| Self::of(heading, id_of(heading))
    }
}

pub fn ids<'a>(
    headings: impl IntoIterator<Item = &'a Heading>,
    slug: impl Fn(&Heading) -> String,
) -> Vec<HeadingAnchor> {
    let mut numbering = Numbering::new('-', 1);
    let id_of = |heading: &Heading| match &heading.id {
        Some(id) => id.clone(),
        None => numbering.unique(slug(heading)),
    };
    headings.into_iter().map(HeadingAnchor::by(id_of)).collect()
}

/// The same, where an explicit id counts as taken. Empty if there is none.
pub fn ids_after_explicit(
    headings: &[Heading],
    slug: impl Fn(&str) -> String,
) -> Vec<HeadingAnchor> {
    if headings.iter().all(|heading| heading.id.is_none()) {
        return Vec::new();
    }
    let mut numbering = Numbering::new('-', 1);
    let wanted = |heading: &Heading| {
        heading
            .id
            .clone()
            .unwrap_or_else(|| slug(heading.text().trim()))
    };
    in_markdown(headings)
        .map(HeadingAnchor::by(|heading| {
            numbering.unique(wanted(heading))
        }))
        .collect()
}

/// The ids that `ids_of` gives once entities are respelt.
pub fn with_entities(
    headings: &[Heading],
    respell: fn(&str) -> Option<&str>,
    ids_of: impl Fn(&[Heading]) -> Vec<HeadingAnchor>,
) -> Vec<HeadingAnchor> {
    if headings.iter().all(|heading| heading.entities.is_empty()) {
        return ids_of(headings);
    }
    let respelt: Vec<Heading> = headings
        .iter()
        .map(|it| it.with_entities(respell))
        .collect();
    ids_of(&respelt)
}

/// The ids of VitePress and VuePress, some releases of which slug an entity as it is written.
pub fn vue_ids(headings: &[Heading]) -> Vec<HeadingAnchor> {
    let ids_of = |headings: &[Heading]| {
        let mut ids = ids_after_explicit(headings, vue);
        ids.extend(ids_of_readings(in_markdown(headings), vue));
        ids
    };
    let mut ids = with_entities(headings, |entity| Some(entity), ids_of);
    if headings.iter().any(|heading| !heading.entities.is_empty()) {
        ids.extend(ids_of(headings));
    }
    ids
}

/// For generators that give definition terms ids, in one numbering with the headings.
pub fn terms_and_headings(page: &Page) -> Vec<Heading> {
    page.blocks
        .iter()
        .filter(|block| matches!(block.kind, BlockKind::Term | BlockKind::Heading(_)))
        .map(|block| heading::of_block(page, block, 2))
        .collect()
}

pub fn in_markdown(headings: &[Heading]) -> impl Iterator<Item = &Heading> + Clone {
    headings.iter().filter(|heading| !heading.is_html)
}

/// The ids from every way of reading the headings' text. Renderers differ on images, footnote markers,
/// emoji codes and the spaces that tags leave at either end.
pub fn ids_of_readings<'a>(
    headings: impl Iterator<Item = &'a Heading> + Clone,
    slug: impl Fn(&str) -> String,
) -> Vec<HeadingAnchor> {
    let numbered = |read: &Reading| ids(headings.clone(), |heading| slug(&read(heading)));
    readings(headings.clone())
        .iter()
        .flat_map(numbered)
        .collect()
}

pub type Reading = fn(&Heading) -> String;

/// The ways in which renderers may take the text of these headings, the likeliest first.
pub fn readings<'a>(mut headings: impl Iterator<Item = &'a Heading>) -> &'static [Reading] {
    const ALL: [Reading; 5] = [
        Heading::text,
        |heading| heading.text().trim().to_owned(),
        |heading| run_texts(heading).collect(),
        |heading| heading.text_with(without_emoji_codes),
        |heading| heading.text_with(without_emoji_codes).trim().to_owned(),
    ];
    if headings.all(has_one_reading) {
        &ALL[..1]
    } else {
        &ALL
    }
}

fn has_one_reading(heading: &Heading) -> bool {
    let first = run_texts(heading).next().unwrap_or_default();
    let last = run_texts(heading).next_back().unwrap_or_default();
    if first.starts_with(char::is_whitespace) || last.ends_with(char::is_whitespace) {
        return false;
    }
    heading.runs.iter().all(|(run, text)| match run {
        Run::Code => true,
        Run::Prose => !may_hold_emoji_code(text),
        _ => false,
    })
}

/// The text of each of a heading's runs, those that renderers may leave out included.
pub fn run_texts(heading: &Heading) -> impl DoubleEndedIterator<Item = &str> {
    heading.runs.iter().map(|(_, text)| text.as_str())
}

pub fn may_hold_emoji_code(text: &str) -> bool {
    text.matches(':').nth(1).is_some()
}

pub fn has_double_hyphen(headings: &[Heading]) -> bool {
    headings
        .iter()
        .flat_map(run_texts)
        .any(|text| text.contains("--"))
}

/// Prose as typographers leave it for a slug: `--` and `---` have become dashes, which slugs drop.
pub fn without_dashes(prose: &str) -> String {
    prose.replace("---", "—").replace("--", "–")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_numbered_repeat_never_takes_a_used_id() {
        let mut numbering = Numbering::new('-', 1);
        let ids = ["a", "a", "a-1", "a"].map(|slug| numbering.unique(slug.to_owned()));
        assert_eq!(ids, ["a", "a-1", "a-1-1", "a-2"]);
    }

    #[test]
    fn emoji_codes_go_and_other_colons_stay() {
        assert_eq!(
            without_emoji_codes("Note: go :rocket: std::fs"),
            "Note: go  std::fs"
        );
    }
}
