//! The ids that Hugo gives to headings and definition terms.

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

use super::config::{at, text_or};
use super::settings::{ContentPath, Settings};
use super::shortcodes::Call;
use super::templates::Templates;
use crate::data::Node;
use crate::page::heading::Heading;
use crate::page::{BlockKind, Page};
use crate::site::description::{Description, Scope};
use crate::site::{HeadingAnchor, slug};
use crate::text::path;

fn is_letter_or_digit(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphanumeric();
    }
    c.general_category_group() == GeneralCategoryGroup::Letter
        || c.general_category() == GeneralCategory::DecimalNumber
}

/// The values of `autoIDType`: <https://gohugo.io/configuration/markup/#parserautoidtype>.
#[derive(Clone, Copy, PartialEq)]
pub enum IdType {
    GitHub,
    GitHubAscii,
    Blackfriday,
    Unknown,
}

impl IdType {
    pub fn of(settings: &Settings) -> Self {
        let current = parser_option(settings, "autoIDType").text();
        let former = parser_option(settings, "autoHeadingIDType").text();
        match current.or(former) {
            None | Some("github") => Self::GitHub,
            Some("github-ascii") => Self::GitHubAscii,
            Some("blackfriday") => Self::Blackfriday,
            Some(_) => Self::Unknown,
        }
    }

    fn slug(self, text: &str) -> String {
        let text = text.trim();
        let is_kept = |c: &char| is_letter_or_digit(*c) || matches!(c, '_' | '-' | ' ');
        let kept: String = match self {
            Self::GitHub | Self::Unknown => text.chars().filter(is_kept).collect(),
            Self::GitHubAscii => text.nfd().filter(char::is_ascii).filter(is_kept).collect(),
            Self::Blackfriday => {
                let words = text.split(|c: char| !is_letter_or_digit(c) && !c.is_numeric());
                Vec::from_iter(words.filter(|word| !word.is_empty())).join("-")
            }
        };
        if kept.is_empty() {
            return "heading".to_owned();
        }
        slug::lower_case_by_letter(&kept).replace(' ', "-")
    }

    pub fn of_headings(self, headings: &[Heading]) -> Vec<HeadingAnchor> {
        slug::with_entities(
            headings,
            |entity| entity.starts_with("&#").then_some(entity),
            |headings| self.ids(headings),
        )
    }

    fn ids(self, headings: &[Heading]) -> Vec<HeadingAnchor> {
        let slug = |text: &str| self.slug(text);
        let mut ids = slug::ids_of_readings(slug::in_markdown(headings), slug);
        if slug::has_double_hyphen(headings) {
            ids.extend(slug::ids(slug::in_markdown(headings), |heading| {
                slug(&heading.text_with(slug::without_dashes))
            }));
        }
        // As newer releases number them.
        ids.extend(slug::ids_after_explicit(headings, slug));
        ids
    }
}

fn parser_option<'a>(settings: &'a Settings, key: &str) -> &'a Node {
    at(&settings.config, &["markup", "goldmark", "parser", key])
}

/// The layouts that may show a list, or a page that names its own.
fn layouts(place: &ContentPath, page: &Page) -> Option<String> {
    let fields = page.frontmatter.fields();
    let mut names = match text_or(fields, "layout", "") {
        "" => Vec::new(),
        own => vec![own],
    };
    if place.logical == "_index" {
        names.extend(["home", "index"]);
    }
    if place.is_section() {
        names.extend(["section", "list", "all"]);
    }
    let section = text_or(fields, "type", path::first_segment(&place.logical));
    let mut layouts: Vec<String> = names
        .iter()
        .map(|name| path::child(section, name))
        .collect();
    layouts.extend(names.into_iter().map(str::to_owned));
    if layouts.is_empty() {
        return None;
    }
    Some(layouts.join("|"))
}

pub fn describe(
    settings: &Settings,
    place: &ContentPath,
    page: &Page,
    description: &mut Description,
) {
    let id_type = IdType::of(settings);
    let has_terms = page
        .blocks
        .iter()
        .any(|block| block.kind == BlockKind::Term);
    if has_terms && parser_option(settings, "autoDefinitionTermID").is(true) {
        description
            .heading_anchors
            .extend(id_type.of_headings(&slug::terms_and_headings(page)));
    }
    for heading in &page.headings {
        if heading.has_mixed_span && heading.id.is_none() {
            description.doubt(
                Scope::Abridged(id_type.slug(&heading.text())),
                "newer Hugo makes an id from only the start of a heading's emphasis or link",
            );
        }
    }
    let mut names: Vec<&str> = page
        .templates
        .iter()
        .filter_map(|template| Call::of(page, template))
        .map(|call| call.name)
        .collect();
    names.sort_unstable();
    names.dedup();
    for name in names {
        let scope = Scope::Template([Templates::SHORTCODE, name].concat());
        description.doubt(
            scope,
            format!("the shortcode `{name}` there may add anchors"),
        );
    }
    if let Some(layouts) = layouts(place, page) {
        description.doubt(
            Scope::Template(layouts),
            "a template may add anchors to that page",
        );
    }
    // Releases differ most in these kinds, so a check does not insist on them.
    if id_type != IdType::GitHub {
        description.doubt_style(
            page,
            "the site's configuration picks another kind of id".to_owned(),
        );
    }
}
