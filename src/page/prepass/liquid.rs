//! Liquid runs before Markdown, so the spaces, quotes and bars in its tags end no link and no cell.

use super::FILLER;
use crate::text::{lines, template};

/// Overwrites the inside of each tag that ends on its own line.
pub fn hide_insides(source: &str, body: usize, view: &mut [u8]) {
    let mut at = body;
    while let Some(length) = memchr::memchr(b'{', &source.as_bytes()[at..]) {
        let start = at + length;
        at = start + 1;
        // With a backtick, these are more likely two code spans that show the delimiters.
        if let Some(tag) = template::leading_tag(&source[start..])
            && !tag.contains('`')
        {
            at = start + tag.len();
            view[start + 2..at - 2].fill(FILLER);
        }
    }
}

/// A shortcode with a space in it would end a run of link definitions. Elsewhere shortcodes are read as text.
pub fn hide_insides_in_definitions(source: &str, body: usize, view: &mut [u8]) {
    let mut end = body;
    for colon in memchr::memmem::find_iter(source.as_bytes(), "]: ") {
        if colon >= end {
            end = lines::line_end(source.as_bytes(), colon);
            if source[lines::line_start(source.as_bytes(), colon)..].starts_with('[')
                && !source[colon..end].starts_with("]: {{")
            {
                hide_insides(&source[..end], colon, view);
            }
        }
    }
}
