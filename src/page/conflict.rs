//! Conflict markers that a merge left behind.

use crate::text::lines::lines_from;
use crate::text::{Span, bom_length};

/// The opening line of each conflict.
pub fn find(source: &str) -> Vec<Span> {
    let mut found = Vec::new();
    if memchr::memmem::find(source.as_bytes(), b"<<<<<<<").is_none() {
        return found;
    }
    let mut opener = None;
    let mut is_divided = false;
    for (at, line) in lines_from(source, bom_length(source)) {
        if is_marker(line, "<<<<<<<") {
            opener = Some(at..at + line.len());
            is_divided = false;
        } else if line.trim_end() == "=======" {
            is_divided = true;
        } else if is_divided && is_marker(line, ">>>>>>>") {
            found.extend(opener.take());
        }
    }
    found
}

fn is_marker(line: &str, marker: &str) -> bool {
    line.strip_prefix(marker)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}
