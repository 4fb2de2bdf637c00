//! Characters that a reader cannot see.

use super::script::{is_cjk, is_latin, is_right_to_left};
use super::{BOM, Span, lines};

pub fn is_bidi_control(c: char) -> bool {
    matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn is_tag(c: char) -> bool {
    matches!(c, '\u{e0000}'..='\u{e007f}')
}

fn is_variation_selector(c: char) -> bool {
    matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

/// The first character on each line that reorders text or carries a hidden message.
pub fn deceptive(text: &str) -> Vec<(Span, char)> {
    let mut found = Vec::new();
    let mut checked = 0;
    for at in memchr::memchr2_iter(0xe2, 0xf3, text.as_bytes()) {
        let suspect = |c| is_bidi_control(c) || is_tag(c) || is_variation_selector(c);
        if at < checked || !text[at..].starts_with(suspect) {
            continue;
        }
        let start = lines::line_start(text.as_bytes(), at);
        checked = lines::line_end(text.as_bytes(), at);
        if let Some((in_line, c)) = first_deceptive(&text[start..checked]) {
            let at = start + in_line;
            found.push((at..at + c.len_utf8(), c));
        }
    }
    found
}

fn first_deceptive(line: &str) -> Option<(usize, char)> {
    // Embeddings and isolates are how right-to-left text is written; overrides never are.
    let right_to_left = line.chars().any(is_right_to_left);
    let mut flag_end = 0;
    let mut selectors = 0;
    line.char_indices().find(|&(at, c)| {
        selectors = if is_variation_selector(c) {
            selectors + 1
        } else {
            0
        };
        if c == '🏴' {
            flag_end = at + flag_length(&line[at..]);
        }
        matches!(c, '\u{202d}' | '\u{202e}')
            || is_bidi_control(c) && !right_to_left
            || is_tag(c) && at >= flag_end
            || selectors > 3
    })
}

/// The bytes of a regional flag: a black flag, a subdivision code in tag characters, and a terminator.
fn flag_length(text: &str) -> usize {
    let is_code = |c: &char| matches!(c, '\u{e0030}'..='\u{e0039}' | '\u{e0061}'..='\u{e007a}');
    let code = text.chars().skip(1).take_while(is_code).count();
    let is_flag = (3..=6).contains(&code) && text.chars().nth(code + 1) == Some('\u{e007f}');
    if is_flag { (code + 2) * 4 } else { 0 }
}

/// The first zero-width character on each line that no script or emoji has a use for.
pub fn zero_width(text: &str) -> Vec<(Span, char)> {
    let mut found = Vec::new();
    // A byte order mark belongs at offset 0.
    let mut checked = 1;
    for at in memchr::memchr2_iter(0xe2, 0xef, text.as_bytes()) {
        let mut rest = text[at..].chars();
        let Some(c @ ('\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}')) = rest.next() else {
            continue;
        };
        let before = text[..at].chars().next_back();
        let is_useless = c == BOM
            || before.is_none_or(needs_no_joiner) && rest.next().is_none_or(needs_no_joiner);
        if at >= checked && is_useless {
            found.push((at..at + c.len_utf8(), c));
            checked = lines::line_end(text.as_bytes(), at);
        }
    }
    found
}

fn needs_no_joiner(c: char) -> bool {
    let is_cjk_mark = matches!(c, '\u{3000}'..='\u{303f}' | '\u{ff00}'..='\u{ff65}');
    c.is_ascii() || is_latin(c) || is_cjk(c) || is_cjk_mark || matches!(c, '\u{200b}'..='\u{200d}')
}

pub fn code_point(c: char) -> String {
    format!("U+{:04X}", u32::from(c))
}
