//! The ids that Mintlify gives to headings and components.

use rustc_hash::FxHashSet;
use unicode_normalization::char::decompose_compatible;
use unicode_properties::UnicodeEmoji;

use crate::page::Page;
use crate::page::heading::Heading;
use crate::site::description::{Description, Scope};
use crate::site::slug;
use crate::text::{path, script};

const DEEPEST_LINKED_LEVEL: u8 = 4;

/// Curls quotes and joins dashes and dots, as the renderer does before it makes a slug.
fn smartened(prose: &str) -> String {
    if !prose.contains(['\'', '"', '-', '.']) {
        return prose.to_owned();
    }
    let (mut smart, mut rest) = (String::with_capacity(prose.len()), prose);
    while let Some(c) = rest.chars().next() {
        let run = if matches!(c, '-' | '.') {
            rest.len() - rest.trim_start_matches(c).len()
        } else {
            c.len_utf8()
        };
        let follows_gap = smart
            .chars()
            .last()
            .map(|last| last.is_whitespace() || "([{“‘—".contains(last));
        let after = &rest[run..];
        // At the start of a run, the quote may close or follow code.
        let opens = follows_gap.unwrap_or_else(|| {
            after.starts_with(|next: char| !next.is_whitespace()) && !after.starts_with("s ")
        });
        match (c, run) {
            ('-', 2) => smart.push('—'),
            ('.', 3..) => smart.push('…'),
            ('"', _) => smart.push(if opens { '“' } else { '”' }),
            ('\'', _) => smart.push(if opens { '‘' } else { '’' }),
            _ => smart.push_str(&rest[..run]),
        }
        rest = after;
    }
    smart
}

/// The slug before repeats are numbered.
fn raw_slug(text: &str) -> String {
    let text = text.to_lowercase();
    let words = text.split(|c: char| {
        c.is_whitespace() || matches!(c, '.' | '!' | '~' | '*' | '\'' | '(' | ')' | '-')
    });
    let mut slug = String::with_capacity(text.len());
    for word in words.filter(|word| !word.is_empty()) {
        let joins = matches!(word, "s" | "t")
            && slug.ends_with(|c: char| !c.is_ascii() || c.is_ascii_alphanumeric());
        if !slug.is_empty() && !joins {
            slug.push('-');
        }
        slug.push_str(word);
    }
    slug
}

/// Drops the characters that Mintlify drops from both ids and fragments.
pub fn cleaned(anchor: &str) -> String {
    let is_emoji = |c: char| {
        !c.is_ascii()
            && !script::is_han(c)
            && (c.is_emoji_char() || matches!(c, '\u{200D}' | '\u{FE0F}'))
    };
    anchor.replace(
        |c| matches!(c, '?' | ',' | ';' | ':' | '"' | '[' | ']' | '{' | '}') || is_emoji(c),
        "",
    )
}

fn heading_id(heading: &Heading, numbering: &mut slug::Numbering) -> String {
    heading
        .id
        .clone()
        .unwrap_or_else(|| cleaned(&numbering.unique(raw_slug(&heading.text_with(smartened)))))
}

pub fn of_headings(headings: &[Heading]) -> Vec<String> {
    let mut numbering = slug::Numbering::new('-', 2);
    // Deeper headings count here too, so that the formatter leaves them alone if a later release links them.
    let linked = headings
        .iter()
        .filter(|heading| heading.level <= DEEPEST_LINKED_LEVEL || headings.len() == 1);
    linked
        .map(|heading| heading_id(heading, &mut numbering))
        .collect()
}

/// The ASCII slug of accordions and fields, which splits `camelCase` if asked.
fn ascii_slug(title: &str, split_case: bool) -> String {
    let mut letters = Vec::with_capacity(title.len());
    for c in title.chars() {
        match c {
            '&' => letters.extend(" and ".chars()),
            'ß' => letters.extend(['s', 's']),
            '\'' | '’' => {}
            _ => decompose_compatible(c, |part| {
                letters.extend((!script::is_mark(part)).then_some(part))
            }),
        }
    }
    let mut spaced = String::with_capacity(letters.len() + 4);
    for (index, &c) in letters.iter().enumerate() {
        let (before, after) = (
            index.checked_sub(1).map(|index| letters[index]),
            letters.get(index + 1),
        );
        let starts_word = before.is_some_and(|before| {
            !before.is_ascii_uppercase() || after.is_some_and(char::is_ascii_lowercase)
        });
        if split_case && c.is_ascii_uppercase() && starts_word {
            spaced.push(' ');
        }
        spaced.push(c.to_ascii_lowercase());
    }
    slug::hyphenated(&spaced, |c| !c.is_ascii_alphanumeric())
}

pub fn of_components(page: &Page, description: &mut Description) {
    let (mut titles, mut panels, mut fields) = (
        slug::Numbering::new('-', 2),
        slug::Numbering::new('-', 1),
        slug::Numbering::new('-', 1),
    );
    let mut steps_are_headings = false;
    let (known, mut title_slugs) = (description.anchors.len(), FxHashSet::default());
    for tag in page.tags.iter().filter(|tag| !tag.closing) {
        let is_heading_size = || tag.text("titleSize").map(|size| size.starts_with('h'));
        let title = |keys: &[&str]| keys.iter().find_map(|key| tag.text(key));
        match tag.name {
            "Steps" => steps_are_headings = is_heading_size().unwrap_or(false),
            "Tab" | "Update" | "Step" => {
                let Some(slug) = title(&["title", "label"]).map(|title| raw_slug(&title)) else {
                    continue;
                };
                if tag.name == "Step" && !is_heading_size().unwrap_or(steps_are_headings) {
                    description.doubt(
                        Scope::Exactly(cleaned(&slug)),
                        "a Step has an anchor only in some releases",
                    );
                } else {
                    title_slugs.insert(cleaned(&slug));
                    description.anchors.push(cleaned(&titles.unique(slug)));
                }
            }
            "Accordion" | "View" => {
                let Some(title) = title(&["title"]) else {
                    continue;
                };
                description
                    .anchors
                    .push(panels.unique(ascii_slug(&title, false)));
                if title
                    .chars()
                    .any(|c| c.is_alphabetic() && !script::is_latin(c))
                {
                    let reason =
                        "the id of an Accordion whose title is not in Latin letters is not known";
                    description.doubt(Scope::Ascii, reason);
                    description.doubt(Scope::Exactly(cleaned(&raw_slug(&title))), reason);
                }
            }
            "ParamField" | "ResponseField" | "Param" => {
                let Some(name) = title(&["name", "path", "query", "body", "header"]) else {
                    continue;
                };
                description
                    .anchors
                    .push(fields.unique(format!("param-{}", ascii_slug(&name, true))));
            }
            _ => {}
        }
    }
    let shares_a_slug = description.anchors[..known]
        .iter()
        .any(|anchor| title_slugs.contains(anchor));
    for heading in &page.headings {
        let slug = || raw_slug(&heading.text_with(smartened));
        if heading.level > DEEPEST_LINKED_LEVEL {
            description.doubt(
                Scope::Exactly(cleaned(&slug())),
                "Mintlify may not link headings below level 4",
            );
        } else if shares_a_slug {
            // Headings and titled components may share one numbering.
            description.anchors.push(cleaned(&titles.unique(slug())));
        }
    }
    if page
        .imports
        .iter()
        .any(|(_, module)| !path::is_page(module))
        || memchr::memmem::find(page.source.as_bytes(), b"\nexport const ").is_some()
    {
        let is_ours = |name: &str| {
            !page.source.contains(&format!("export const {name} "))
                && !page.imports.iter().any(|(names, _)| names.contains(name))
        };
        let mut names: Vec<&str> = page
            .tags
            .iter()
            .filter(|tag| tag.is_component())
            .map(|tag| tag.name)
            .collect();
        names.sort_unstable();
        names.dedup();
        names.truncate(100);
        names.retain(|name| is_ours(name));
        description.doubt_components(page, &names);
    }
}
