//! Refuses deep nesting before the parser sees it, since its time grows with the square of the depth.

use super::prepass::{fence_opener, list_marker};
use crate::limits::MARKDOWN_DEPTH;
use crate::text::lines::lines_from;

/// Logs in code draw banners of `>`. What only seems to be code still needs a bound.
const DEPTH_IN_CODE: usize = 10 * MARKDOWN_DEPTH;

pub fn is_too_deep(source: &str, body: usize) -> bool {
    // So many markers in a row fill at least one whole chunk.
    let is_marker = |byte: &u8| b">-*+.) \t".contains(byte) || byte.is_ascii_digit();
    if !source
        .as_bytes()
        .chunks_exact(MARKDOWN_DEPTH / 2)
        .any(|chunk| chunk.iter().all(is_marker))
    {
        return false;
    }
    let mut in_code = false;
    lines_from(source, body).any(|(_, line)| {
        let (mut rest, mut depth) = (line.as_bytes().trim_ascii_start(), 0);
        in_code ^= fence_opener(rest).is_some();
        while let Some(width) = if rest.starts_with(b">") {
            Some(1)
        } else {
            list_marker(rest)
        } {
            (rest, depth) = (rest[width..].trim_ascii_start(), depth + 1);
        }
        depth
            > if in_code {
                DEPTH_IN_CODE
            } else {
                MARKDOWN_DEPTH
            }
            && (rest.len() > 1 || line.contains('>'))
    })
}
