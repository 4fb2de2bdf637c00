//! The ids that Mintlify gives to headings.

use unicode_properties::UnicodeEmoji;

use crate::page::heading::Heading;
use crate::site::{HeadingAnchor, slug};
use crate::text::script;

pub const DEEPEST_LINKED_LEVEL: u8 = 4;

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
        let after = &rest[run..];
        let opens = match smart.chars().last() {
            Some(last) => last.is_whitespace() || "([{“‘—".contains(last),
            // At the start of a run, the quote may close or follow code.
            None => {
                after.starts_with(|next: char| !next.is_whitespace()) && !after.starts_with("s ")
            }
        };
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
pub fn raw_slug(text: &str) -> String {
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

pub fn heading_slug(heading: &Heading) -> String {
    raw_slug(&heading.text_with(smartened))
}

pub fn of_headings(headings: &[Heading]) -> Vec<HeadingAnchor> {
    let mut numbering = slug::Numbering::new('-', 2);
    // A deeper heading counts when asked about alone, so that the formatter keeps it safe for a later release.
    let linked = headings
        .iter()
        .filter(|heading| heading.level <= DEEPEST_LINKED_LEVEL || headings.len() == 1);
    let id_of = |heading: &Heading| match &heading.id {
        Some(id) => {
            // It counts as taken.
            numbering.unique(id.clone());
            id.clone()
        }
        None => cleaned(&numbering.unique(heading_slug(heading))),
    };
    linked.map(HeadingAnchor::by(id_of)).collect()
}
