//! Fumadocs's ids: GitHub's slugs, on the page and in the files that it includes.

use crate::page::Page;
use crate::page::heading::Heading;
use crate::site::components::Framework;
use crate::site::description::Description;
use crate::site::{HeadingAnchor, slug};
use crate::text::path;

pub const FRAMEWORK: Framework = Framework {
    components: "Accordion Accordions Banner Callout Card Cards CodeBlockTab CodeBlockTabs DynamicCodeBlock File \
        Files Folder Image ImageZoom InlineTOC Link Mermaid Step Steps Tab Tabs TabsContent TabsList TabsTrigger",
    modules: &["fumadocs-", "next/"],
};

/// What a heading may end with, to steer the table of contents or to become a step.
const DIRECTIVES: [&str; 3] = ["[toc]", "[!toc]", "[step]"];

pub fn of_headings(headings: &[Heading]) -> Vec<HeadingAnchor> {
    let mut ids = slug::ids_of_readings(slug::in_markdown(headings), slug::github);
    let mut texts = headings.iter().flat_map(slug::run_texts);
    if texts.any(|text| text.ends_with(']')) {
        ids.extend(slug::ids(slug::in_markdown(headings), |heading| {
            let text = heading.text();
            let bare = DIRECTIVES.iter().find_map(|it| text.strip_suffix(it));
            slug::github(bare.unwrap_or(&text).trim_end())
        }));
    }
    ids
}

pub fn describe(site: &str, path: &str, page: &Page, description: &mut Description) {
    for pair in page.tags.windows(2) {
        let [opener, closer] = pair else { continue };
        if opener.name != "include" || opener.closing {
            continue;
        }
        let inside = page.source.get(opener.span.end..closer.span.start);
        // A section may follow the name.
        let name = inside
            .and_then(|it| it.split('#').next())
            .unwrap_or_default();
        let start = match opener.attribute("cwd") {
            Some(_) => site,
            None => path::parent(path),
        };
        if path::is_page(name.trim()) {
            description.include(page, name.trim(), path::join(start, name.trim()));
        }
    }
    if !page.frontmatter.get("_openapi").is_null() {
        description.doubt_all("that page is made from an API description");
    }
    if page
        .tags
        .iter()
        .any(|tag| tag.attribute("updateAnchor").is_some())
    {
        description.doubt_all("the tabs there may have anchors");
    }
}
