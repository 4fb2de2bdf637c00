//! Conflict markers that a merge left behind.

use crate::text::Span;
use crate::text::lines::lines_from;

pub fn find(source: &str) -> Vec<Span> {
    let mut found = Vec::new();
    if memchr::memmem::find(source.as_bytes(), b"<<<<<<<").is_none() {
        return found;
    }
    let is_marker = |line: &str, marker| {
        line.strip_prefix(marker)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    };
    let (mut opener, mut divided) = (None, false);
    for (at, line) in lines_from(
        source,
        source.len() - crate::text::without_bom(source).len(),
    ) {
        if is_marker(line, "<<<<<<<") {
            (opener, divided) = (Some(at..at + line.len()), false);
        } else if line.trim_end() == "=======" {
            divided = true;
        } else if divided && is_marker(line, ">>>>>>>") {
            found.extend(opener.take());
        }
    }
    found
}
