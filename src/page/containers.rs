//! What holds other blocks between an opening and a closing line: `:::` and `///` blocks, and elements.

use rustc_hash::FxHashMap;

use super::Page;
use crate::text::Span;
use crate::text::lines::lines_from;

/// What each container holds, between its marks. One that never closes is left out.
pub fn contents(page: &Page) -> Vec<Span> {
    let mut contents = Vec::new();
    let mut open = FxHashMap::<&str, Vec<usize>>::default();
    let mut mark = |name, span: Span, closes: bool| {
        let starts = open.entry(name).or_default();
        if !closes {
            starts.push(span.end);
        } else if let Some(start) = starts.pop() {
            contents.push(start..span.start);
        }
    };
    for (at, line) in lines_from(page.source, page.frontmatter.end) {
        let text = line.trim();
        if let Some(fence) = [":::", "///"].into_iter().find(|it| text.starts_with(it))
            && !page.is_code(at)
        {
            let closes = text.trim_start_matches([':', '/']).is_empty();
            mark(fence, at..at + line.len(), closes);
        }
    }
    for tag in page.tags.iter().filter(|tag| !tag.self_closing) {
        mark(tag.name, tag.span.clone(), tag.closing);
    }
    contents
}
