//! GitBook's ids. The hosted service does not publish how it makes them, so only letters and digits are compared.

use super::blocks;
use crate::page::heading::Heading;
use crate::page::{Page, html};
use crate::site::description::Description;
use crate::site::{HeadingAnchor, slug};
use crate::text::path;

/// GitBook cuts long ids short.
const COMPARED_CHARACTERS: usize = 60;

/// Signs that GitBook spells out as words.
const SPELT_SIGNS: [char; 10] = ['|', '<', '>', '$', '%', '+', '=', '@', '€', '£'];

/// Blocks that give no anchors, or whose titles we read.
const PLAIN_BLOCKS: [&str; 14] = [
    "hint",
    "tabs",
    "tab",
    "code",
    "embed",
    "file",
    "content-ref",
    "page-ref",
    "stepper",
    "step",
    "columns",
    "column",
    "include",
    "raw",
];

/// The letters and digits of an anchor, less the `id-`, the `and` and the last numbers that GitBook may add.
pub fn key(anchor: &str) -> String {
    let anchor = anchor.to_lowercase();
    let bare = anchor
        .trim_start_matches("user-content-")
        .trim_start_matches("id-");
    let letters: String = bare.chars().filter(|c| c.is_alphanumeric()).collect();
    let unnumbered = letters.trim_end_matches(|c: char| c.is_ascii_digit());
    let kept = if unnumbered.is_empty() {
        &letters
    } else {
        unnumbered
    };
    kept.replace("and", "")
        .chars()
        .take(COMPARED_CHARACTERS)
        .collect()
}

/// The ids of the hosted service, as far as they have been observed.
pub fn of_headings(headings: &[Heading]) -> Vec<HeadingAnchor> {
    slug::ids_of_readings(headings.iter(), |text| {
        let spelt = text
            .to_lowercase()
            .replace('&', " and ")
            .replace(['\'', '’'], "");
        let slug = slug::hyphenated(&spelt, |c| !c.is_alphanumeric() && !"._".contains(c));
        if slug.starts_with(|c: char| c.is_ascii_digit()) {
            format!("id-{slug}")
        } else {
            slug
        }
    })
}

pub fn describe(path: &str, page: &Page, description: &mut Description) {
    let mut titles: Vec<String> = page.headings.iter().map(Heading::text).collect();
    for block in &page.templates {
        let name = blocks::name(block);
        titles.extend(blocks::title(block).map(str::to_owned));
        if let Some(file) = blocks::included_file(block) {
            description.include(page, file, path::join(path::parent(path), file));
        } else if !PLAIN_BLOCKS.contains(&name) && !name.starts_with("end") {
            description.doubt_all("a block there may add anchors");
        }
    }
    // The title of a section that folds is its anchor.
    for rest in page.source.split("<summary>").skip(1) {
        let title = rest.split("</summary>").next().unwrap_or_default();
        titles.push(html::decoded(&html::without_tags(title)).into_owned());
    }
    let is_respelt = |c: char| c.is_alphabetic() && !c.is_ascii() || SPELT_SIGNS.contains(&c);
    if titles.iter().any(|title| title.contains(is_respelt)) {
        description.doubt_all("GitBook spells some headings there in its own way");
    }
    description.anchors.extend(titles);
}
