//! The ids that kramdown makes, and those that Liquid and layouts may add.

use rustc_hash::FxHashMap;

use super::liquid::{self, Tag};
use super::settings::Settings;
use crate::page::heading::Heading;
use crate::page::{Page, Template};
use crate::site::description::{Description, Scope};
use crate::site::{HeadingAnchor, slug};
use crate::text::path;

/// Tags that print no element with an id.
const PLAIN_TAGS: [&str; 19] = [
    "assign",
    "capture",
    "if",
    "elsif",
    "else",
    "unless",
    "case",
    "when",
    "for",
    "break",
    "continue",
    "cycle",
    "highlight",
    "link",
    "post_url",
    "gist",
    "avatar",
    "octicon",
    "seo",
];

/// The ids that themes give to the parts around a page's text.
const THEME_IDS: [&str; 9] = [
    "main",
    "main-content",
    "content",
    "header",
    "footer",
    "page-title",
    "toc",
    "comments",
    "disqus_thread",
];

fn gfm_slug(text: &str) -> String {
    // Ruby knows no final sigma.
    slug::github(&text.replace('Σ', "σ"))
}

pub fn of_headings(headings: &[Heading]) -> Vec<HeadingAnchor> {
    let mut readings = slug::readings(slug::in_markdown(headings)).to_vec();
    if slug::has_double_hyphen(headings) {
        readings.push(|heading| heading.text_with(slug::without_dashes));
    }
    readings
        .into_iter()
        .flat_map(|read| numbered(headings, read))
        .collect()
}

/// Each slug's repeats are counted by themselves, so `Step 1` and a second `Step` get one id.
fn numbered(headings: &[Heading], read: slug::Reading) -> Vec<HeadingAnchor> {
    let mut counts = FxHashMap::<String, usize>::default();
    let id_of = |heading: &Heading| {
        if let Some(id) = &heading.id {
            return id.clone();
        }
        let slug = gfm_slug(&read(heading));
        match *counts
            .entry(slug.clone())
            .and_modify(|count| *count += 1)
            .or_default()
        {
            0 => slug,
            count => format!("{slug}-{count}"),
        }
    };
    slug::in_markdown(headings)
        .map(HeadingAnchor::by(id_of))
        .collect()
}

/// The id of a heading inside an HTML element: ASCII only, from the first letter.
fn basic_slug(text: &str) -> String {
    let from_letter = text.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
    let kept = from_letter.replace(
        |c: char| !c.is_ascii_alphanumeric() && !" -".contains(c),
        "",
    );
    if kept.is_empty() {
        return "section".to_owned();
    }
    kept.replace(' ', "-").to_ascii_lowercase()
}

pub fn describe(settings: &Settings, path: &str, page: &Page, description: &mut Description) {
    let anchors = &mut description.heading_anchors;
    let parses_html = settings.config.at(&["kramdown", "parse_block_html"]);
    if parses_html.says(true) || page.source.contains("markdown=") || page.source.contains("{::") {
        for heading in &page.headings {
            let own = std::iter::once(heading);
            anchors.extend(slug::ids_of_readings(own, gfm_slug));
        }
        anchors.extend(slug::ids_of_readings(page.headings.iter(), basic_slug));
    }
    if !page.frontmatter.is_present() {
        // It is read on GitHub too.
        anchors.extend(slug::ids_of_readings(page.headings.iter(), gfm_slug));
        description.anchors.push("readme".to_owned());
    }
    description.doubt(
        Scope::Prefix("markdown-toc".into()),
        "kramdown makes a table of contents",
    );
    for id in THEME_IDS {
        description.doubt(Scope::Exactly(id.to_owned()), "a layout may have that id");
    }
    describe_liquid(settings, path, page, description);
}

fn describe_liquid(settings: &Settings, path: &str, page: &Page, description: &mut Description) {
    let includes = settings.config.get("includes_dir").text();
    let includes = path::child(&settings.root, includes.unwrap_or("_includes"));
    for Tag { name, arguments } in liquid::tags(page.source) {
        let file = arguments.split_whitespace().next().unwrap_or_default();
        match name {
            "include" | "include_cached" => {
                description.include(page, file, path::join(&includes, file))
            }
            "include_relative" => {
                description.include(page, file, path::join(path::parent(path), file))
            }
            _ if name.starts_with("end") || PLAIN_TAGS.contains(&name) => {}
            _ => description.doubt_all("a Liquid tag there may add anchors"),
        }
    }
    let prints_markup =
        |output: &Template| output.text.contains("markdownify") || output.text.contains("content");
    if page.ids.iter().any(|id| id.contains('{')) || page.templates.iter().any(prints_markup) {
        description.doubt_all("Liquid there may add anchors");
    }
}
