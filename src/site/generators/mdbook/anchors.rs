//! The ids that mdBook 0.4 and 0.5 give to headings, terms and footnotes.

use rustc_hash::FxHashMap;

use crate::page::heading::Heading;
use crate::page::{BlockKind, Page};
use crate::site::description::{Description, Scope};
use crate::site::{HeadingAnchor, slug};

fn slug(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    for c in text.trim().chars() {
        if c.is_whitespace() {
            kept.push('-');
        } else if c.is_alphanumeric() || matches!(c, '_' | '-') {
            kept.push(c);
        }
    }
    kept
}

/// Release 0.4 lower-cases only ASCII, and numbers repeats without looking at other ids.
fn ids_in_old_release(headings: &[Heading]) -> Vec<HeadingAnchor> {
    let mut ids = Vec::new();
    let mut seen = FxHashMap::<String, usize>::default();
    for heading in headings.iter().filter(|heading| heading.id.is_none()) {
        let id = slug(&heading.text()).to_ascii_lowercase();
        let repeats = seen.entry(id.clone()).or_default();
        let id = if *repeats == 0 {
            id
        } else {
            format!("{id}-{repeats}")
        };
        ids.push(HeadingAnchor::of(heading, id));
        *repeats += 1;
    }
    ids
}

pub fn of_headings(headings: &[Heading]) -> Vec<HeadingAnchor> {
    let mut ids = Vec::new();
    // The likeliest, since release 0.5 makes dashes of them by default.
    if slug::has_double_hyphen(headings) {
        ids.extend(slug::ids(headings, |heading| {
            slug(&heading.text_with(slug::without_dashes).to_lowercase())
        }));
    }
    ids.extend(slug::ids(headings, |heading| {
        slug(&heading.text().to_lowercase())
    }));
    ids.extend(ids_in_old_release(headings));
    ids
}

pub fn describe(page: &Page, description: &mut Description) {
    if page
        .blocks
        .iter()
        .any(|block| block.kind == BlockKind::Term)
    {
        description
            .heading_anchors
            .extend(of_headings(&slug::terms_and_headings(page)));
    }
    description.anchors.extend(page.footnotes.iter().cloned());
    if !page.footnotes.is_empty() {
        description.doubt(
            Scope::Prefix("fr-".into()),
            "mdBook numbers the uses of a footnote",
        );
    }
    description.doubt(
        Scope::Prefix("admonition-".into()),
        "a preprocessor names admonitions",
    );
}
