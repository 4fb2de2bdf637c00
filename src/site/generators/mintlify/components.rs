//! The ids that Mintlify's components get from their titles.

use rustc_hash::FxHashSet;
use unicode_normalization::char::decompose_compatible;

use super::anchors::{DEEPEST_LINKED_LEVEL, cleaned, heading_slug, raw_slug};
use crate::page::Page;
use crate::page::html::Tag;
use crate::site::description::{Description, Scope};
use crate::site::slug;
use crate::text::script;

fn transliterated(title: &str) -> Vec<char> {
    let mut letters = Vec::with_capacity(title.len());
    for c in title.chars() {
        match c {
            '&' => letters.extend(" and ".chars()),
            'ß' => letters.extend(['s', 's']),
            '\'' | '’' => {}
            _ => decompose_compatible(c, |part| {
                if !script::is_mark(part) {
                    letters.push(part);
                }
            }),
        }
    }
    letters
}

fn ascii_slug(letters: &[char]) -> String {
    let lower: String = letters.iter().map(char::to_ascii_lowercase).collect();
    slug::hyphenated(&lower, |c| !c.is_ascii_alphanumeric())
}

/// Puts a space before each word of `camelCase` or `HTTPHeader`.
fn split_case(letters: &[char]) -> Vec<char> {
    let mut spaced = Vec::with_capacity(letters.len() + 4);
    for (index, &c) in letters.iter().enumerate() {
        if index > 0 && c.is_ascii_uppercase() {
            let follows_capital = letters[index - 1].is_ascii_uppercase();
            let precedes_small = letters.get(index + 1).is_some_and(char::is_ascii_lowercase);
            if !follows_capital || precedes_small {
                spaced.push(' ');
            }
        }
        spaced.push(c);
    }
    spaced
}

/// `None` if the tag does not say.
fn has_heading_size(tag: &Tag) -> Option<bool> {
    Some(tag.text("titleSize")?.starts_with('h'))
}

/// The state of a pass over a page's components. Each family numbers its repeats by itself.
struct Components<'a> {
    description: &'a mut Description,
    titles: slug::Numbering,
    panels: slug::Numbering,
    fields: slug::Numbering,
    title_slugs: FxHashSet<String>,
    steps_are_headings: bool,
}

impl Components<'_> {
    fn add(&mut self, tag: &Tag) {
        match tag.name {
            "Steps" => self.steps_are_headings = has_heading_size(tag).unwrap_or(false),
            "Tab" | "Update" | "Step" => self.add_titled(tag),
            "Accordion" | "View" => self.add_panel(tag),
            "ParamField" | "ResponseField" | "Param" => self.add_field(tag),
            _ => {}
        }
    }

    fn add_titled(&mut self, tag: &Tag) {
        let Some(title) = tag.text("title").or_else(|| tag.text("label")) else {
            return;
        };
        let slug = raw_slug(&title);
        if tag.name == "Step" && !has_heading_size(tag).unwrap_or(self.steps_are_headings) {
            self.description.doubt(
                Scope::Exactly(cleaned(&slug)),
                "a Step has an anchor only in some releases",
            );
            return;
        }
        self.title_slugs.insert(cleaned(&slug));
        self.add_title_slug(slug);
    }

    fn add_title_slug(&mut self, slug: String) {
        let id = cleaned(&self.titles.unique(slug));
        self.description.anchors.push(id);
    }

    fn add_panel(&mut self, tag: &Tag) {
        let Some(title) = tag.text("title") else {
            return;
        };
        let id = self.panels.unique(ascii_slug(&transliterated(&title)));
        self.description.anchors.push(id);
        if title
            .chars()
            .any(|c| c.is_alphabetic() && !script::is_latin(c))
        {
            let reason = "the id of an Accordion whose title is not in Latin letters is not known";
            self.description.doubt(Scope::Ascii, reason);
            self.description
                .doubt(Scope::Exactly(cleaned(&raw_slug(&title))), reason);
        }
    }

    fn add_field(&mut self, tag: &Tag) {
        let keys = ["name", "path", "query", "body", "header"];
        let Some(name) = keys.iter().find_map(|key| tag.text(key)) else {
            return;
        };
        let slug = ascii_slug(&split_case(&transliterated(&name)));
        let id = self.fields.unique(format!("param-{slug}"));
        self.description.anchors.push(id);
    }
}

pub fn describe(page: &Page, description: &mut Description) {
    let known = description.anchors.len();
    let mut components = Components {
        description,
        titles: slug::Numbering::new('-', 2),
        panels: slug::Numbering::new('-', 1),
        fields: slug::Numbering::new('-', 1),
        title_slugs: FxHashSet::default(),
        steps_are_headings: false,
    };
    for tag in page.tags.iter().filter(|tag| !tag.closing) {
        components.add(tag);
    }
    let earlier = &components.description.anchors[..known];
    let shares_a_slug = earlier
        .iter()
        .any(|anchor| components.title_slugs.contains(anchor));
    for heading in &page.headings {
        if heading.level > DEEPEST_LINKED_LEVEL {
            let scope = Scope::Exactly(cleaned(&heading_slug(heading)));
            components
                .description
                .doubt(scope, "Mintlify may not link headings below level 4");
        } else if shares_a_slug {
            // Headings and titled components may share one numbering.
            components.add_title_slug(heading_slug(heading));
        }
    }
}
