//! Nextra's ids: GitHub's slugs of all headings but the first level, of tabs and of summaries.

use crate::data::javascript;
use crate::page::Page;
use crate::page::heading::Heading;
use crate::page::html::{self, Tag};
use crate::site::components::Framework;
use crate::site::description::Description;
use crate::site::{HeadingAnchor, slug};

pub const FRAMEWORK: Framework = Framework {
    components: "Banner Bleed Button Callout Card Cards Code FileTree Image ImageZoom Link Mermaid Pre Steps Tab Table Tabs",
    modules: &["nextra", "next/"],
};

/// A text that is slugged into an id.
struct Title {
    at: usize,
    text: String,
}

fn titles(headings: &[Heading]) -> Vec<Title> {
    let titled = slug::in_markdown(headings).filter(|heading| heading.level > 1);
    let title_of = |heading: &Heading| Title {
        at: heading.span.start,
        text: heading.id.clone().unwrap_or_else(|| heading.text()),
    };
    titled.map(title_of).collect()
}

fn numbered(titles: &[Title]) -> Vec<HeadingAnchor> {
    let mut numbering = slug::Numbering::new('-', 1);
    let ids = titles.iter().map(|it| HeadingAnchor {
        heading: it.at,
        id: numbering.unique(slug::github(&it.text)),
    });
    ids.collect()
}

pub fn of_headings(headings: &[Heading]) -> Vec<HeadingAnchor> {
    let mut ids = numbered(&titles(headings));
    // A page's title has an id only if it is given one.
    let page_titles = headings.iter().filter(|heading| heading.level == 1);
    ids.extend(
        page_titles.filter_map(|heading| Some(HeadingAnchor::of(heading, heading.id.clone()?))),
    );
    ids
}

/// The labels in `items={[…]}`, or `None` if code computes them.
fn tab_labels(page: &Page, tabs: &Tag) -> Option<Vec<String>> {
    let Some(items) = tabs.attribute("items") else {
        return Some(Vec::new());
    };
    let opener = page.source[items.span.clone()].find('{')?;
    let list = javascript::literal(page.source, items.span.start + opener + 1..items.span.end);
    if list.is_computed() {
        return None;
    }
    Some(list.texts().map(str::to_owned).collect())
}

pub fn describe(page: &Page, description: &mut Description) {
    let mut others = Vec::new();
    for (position, tag) in page.tags.iter().enumerate() {
        let at = tag.span.start;
        if tag.closing {
            continue;
        }
        if tag.name == "Tabs" {
            match tab_labels(page, tag) {
                Some(labels) => others.extend(labels.into_iter().map(|text| Title { at, text })),
                None => description.doubt_all("the labels of tabs there are computed"),
            }
        } else if tag.name == "summary" {
            let mut near = page.tags[position + 1..].iter().take(50);
            let end = near
                .find(|it| it.name == "summary")
                .map_or(at, |it| it.span.start);
            let inside = page.source.get(tag.span.end..end).unwrap_or_default();
            let text = html::without_tags(inside).trim().replace(['`', '*'], "");
            others.push(Title { at, text });
        }
    }
    if !others.is_empty() {
        // Version 4 numbers these together with the headings.
        others.extend(titles(&page.headings));
        others.sort_by_key(|title| title.at);
        description
            .anchors
            .extend(numbered(&others).into_iter().map(|anchor| anchor.id));
    }
}
