//! The ids that Hugo gives to headings and definition terms.

use super::config::{at, get};
use super::settings::{Place, Settings};
use crate::data::Node;
use crate::page::heading::{self, Heading};
use crate::page::{BlockKind, Page};
use crate::site::description::Description;
use crate::site::slug;
use crate::text::script;

/// Built-in shortcodes that make no anchors.
const PLAIN_SHORTCODES: [&str; 8] = [
    "ref",
    "relref",
    "figure",
    "highlight",
    "param",
    "youtube",
    "vimeo",
    "qr",
];

fn slug(text: &str) -> String {
    let kept = text
        .trim()
        .chars()
        .filter(|&c| c.is_alphanumeric() && !script::is_mark(c) || matches!(c, '_' | '-' | ' '));
    let slug = slug::github(&kept.collect::<String>());
    if slug.is_empty() {
        "heading".to_owned()
    } else {
        slug
    }
}

fn parser_option<'a>(settings: &'a Settings, key: &str) -> &'a Node {
    at(&settings.config, &["markup", "goldmark", "parser", key])
}

pub fn are_known(settings: &Settings) -> bool {
    let current = parser_option(settings, "autoIDType").text();
    let former = parser_option(settings, "autoHeadingIDType").text();
    current.or(former).is_none_or(|kind| kind == "github")
}

pub fn of_headings(headings: &[Heading]) -> Vec<String> {
    let mut ids = slug::ids_of_readings(slug::in_markdown(headings), slug);
    if slug::has_double_hyphen(headings) {
        ids.extend(slug::ids(slug::in_markdown(headings), |heading| {
            slug(&heading.text_with(slug::without_dashes))
        }));
    }
    ids
}

/// Terms and headings share one numbering.
fn of_terms_and_headings(page: &Page) -> Vec<String> {
    let titles: Vec<Heading> = page
        .blocks
        .iter()
        .filter(|block| matches!(block.kind, BlockKind::Term | BlockKind::Heading(_)))
        .map(|block| heading::of_block(page, block, 2))
        .collect();
    of_headings(&titles)
}

fn may_add_anchors(shortcode: &str) -> bool {
    let is_escaped = shortcode.contains("/*");
    let call = shortcode.trim_matches(['<', '>', '%', '/', ' ']);
    let name = call.split(' ').next().unwrap_or_default();
    !is_escaped && !PLAIN_SHORTCODES.contains(&name)
}

pub fn describe(settings: &Settings, place: &Place, page: &Page, description: &mut Description) {
    let has_terms = page
        .blocks
        .iter()
        .any(|block| block.kind == BlockKind::Term);
    if has_terms && parser_option(settings, "autoDefinitionTermID").is(true) {
        description.anchors.extend(of_terms_and_headings(page));
    }
    if page
        .templates
        .iter()
        .any(|template| may_add_anchors(template.text))
    {
        description.doubt_all("a shortcode there may add anchors");
    }
    if place.is_section() || get(page.frontmatter.fields(), "layout").is_some() {
        description.doubt_all("a template may add anchors to that page");
    }
    if !are_known(settings) {
        description.doubt_all("the site's configuration picks another kind of id");
    }
}
