//! docsify's ids. Version 4 slugs a heading's HTML and version 5 its Markdown, and we accept both.

use super::links::has_option;
use crate::page::heading::Heading;
use crate::page::{Page, html};
use crate::site::description::Description;
use crate::site::url::Destination;
use crate::site::{HeadingAnchor, slug};
use crate::text::path;

fn is_dropped(c: char) -> bool {
    c.is_ascii_punctuation() && !matches!(c, '_' | '-')
        || matches!(c, '\u{2000}'..='\u{206F}' | '\u{2E00}'..='\u{2E7F}')
}

/// What both versions do.
fn common_slug(text: &str) -> String {
    let kept = text.trim().to_ascii_lowercase().replace(is_dropped, "");
    let slug = kept.replace(char::is_whitespace, "-");
    if slug.starts_with(|c: char| c.is_ascii_digit()) {
        format!("_{slug}")
    } else {
        slug
    }
}

fn old_slug(html: &str) -> String {
    let mut slug: Vec<char> = common_slug(html).chars().collect();
    slug.dedup_by(|next, last| *next == '-' && *last == '-');
    slug.into_iter().collect()
}

fn new_slug(markdown: &str) -> String {
    let is_emoji = |c: char| matches!(c, '©' | '®' | '™' | '\u{FE0F}' | '\u{2190}'..='\u{2BFF}' | '\u{1F000}'..='\u{1FAFF}');
    // A mark in the place of each emoji keeps the spaces beside it from being trimmed.
    common_slug(&markdown.trim().replace(is_emoji, "?"))
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

/// A heading's text without options such as `:id=a` and `{docsify-ignore}`.
fn without_options(text: &str) -> String {
    let is_option = |word: &&str| {
        let name = word.strip_prefix(':').unwrap_or_default();
        word.starts_with("{docsify-ignore") || !name.is_empty() && !name.contains(':')
    };
    let words: Vec<&str> = text.split(' ').filter(|word| !is_option(word)).collect();
    words.join(" ")
}

fn numbered(headings: &[Heading], slug: impl Fn(&Heading) -> String) -> Vec<HeadingAnchor> {
    let mut numbering = slug::Numbering::new('-', 1);
    let id_of = |heading: &Heading| match &heading.id {
        Some(id) => numbering.unique(common_slug(id)),
        None => numbering.unique(slug(heading)),
    };
    slug::in_markdown(headings)
        .map(HeadingAnchor::by(id_of))
        .collect()
}

pub fn of_headings(headings: &[Heading]) -> Vec<HeadingAnchor> {
    let mut ids = numbered(headings, |heading| {
        old_slug(&escaped(&without_options(&heading.text())))
    });
    ids.extend(numbered(headings, |heading| new_slug(&heading.text())));
    ids
}

pub fn describe(path: &str, page: &Page, description: &mut Description) {
    // Entities, tags and marks of emphasis leave traces that the heading's text does not have.
    let written = |heading: &Heading| html::without_tags(&page.source[heading.span.clone()]);
    let has_markup = |it: &Heading| page.source[it.span.clone()].contains(['&', '<', '_', '[']);
    if page.headings.iter().any(has_markup) {
        let anchors = &mut description.heading_anchors;
        anchors.extend(numbered(&page.headings, |it| old_slug(&written(it))));
        anchors.extend(numbered(&page.headings, |it| new_slug(&written(it))));
        // The spaces before a last tag become a hyphen.
        let tagged = page
            .headings
            .iter()
            .filter(|it| page.source[it.span.clone()].ends_with('>'));
        anchors.extend(tagged.map(HeadingAnchor::by(|it| new_slug(&it.text()) + "-")));
    }
    if path::is_repository_page(path) {
        // It is read on GitHub too.
        let ids = slug::ids_of_readings(page.headings.iter(), slug::github);
        description.heading_anchors.extend(ids);
    }
    for link in page
        .links
        .iter()
        .filter(|it| has_option(it, page, ":include"))
    {
        match Destination::parse(&link.target) {
            Some(own) if path::is_page(own.path) => {
                description.include(page, own.path, path::join(path::parent(path), own.path));
            }
            Some(_) => {}
            None => description.doubt_all("that page includes one from another site"),
        }
    }
    if page.links.iter().any(|link| has_option(link, page, ":id=")) {
        description.doubt_all("the options of a link there set an id");
    }
}
