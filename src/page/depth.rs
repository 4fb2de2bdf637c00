//! Refuses deep nesting before the parser sees it, since its time grows with the square of the depth.

use super::markers::{fence_opener, list_marker};
use crate::limits::MARKDOWN_DEPTH;
use crate::text::lines::lines_from;

/// Logs in code draw banners of `>`. What only seems to be code still needs a bound.
const DEPTH_IN_CODE: usize = 10 * MARKDOWN_DEPTH;

pub fn refusal() -> String {
    format!("quotes or lists are nested more than {MARKDOWN_DEPTH} levels deep")
}

/// Judges each line by its own markers. Nesting by indentation is counted during the parse.
pub fn is_too_deep(source: &str, body: usize) -> bool {
    if !has_long_run_of_markers(source) {
        return false;
    }
    let mut in_code = false;
    for (_, line) in lines_from(source, body) {
        let text = line.as_bytes().trim_ascii_start();
        in_code ^= fence_opener(text).is_some();
        let limit = if in_code {
            DEPTH_IN_CODE
        } else {
            MARKDOWN_DEPTH
        };
        if containers_opened(text) > limit {
            return true;
        }
    }
    false
}

/// So many markers in a row fill at least one whole chunk.
fn has_long_run_of_markers(source: &str) -> bool {
    let is_marker = |byte: &u8| b">-*+.) \t".contains(byte) || byte.is_ascii_digit();
    let mut chunks = source.as_bytes().chunks_exact(MARKDOWN_DEPTH / 2);
    chunks.any(|chunk| chunk.iter().all(is_marker))
}

fn containers_opened(line: &[u8]) -> usize {
    let mut rest = line;
    let mut depth = 0;
    while let Some(width) = marker_width(rest) {
        rest = rest[width..].trim_ascii_start();
        depth += 1;
    }
    let is_thematic_break = rest.len() <= 1 && !line.contains(&b'>');
    if is_thematic_break { 0 } else { depth }
}

fn marker_width(text: &[u8]) -> Option<usize> {
    if text.starts_with(b">") {
        Some(1)
    } else {
        list_marker(text)
    }
}
