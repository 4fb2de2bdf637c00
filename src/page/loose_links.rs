//! What CommonMark shows as plain text, and older parsers make a link: `[text](my notes.md)`, and a
//! definition directly below a footnote.

use memchr::memmem;

use super::markdown::destination;
use super::{Link, LinkKind, Page, PieceKind, Syntax};
use crate::text::{Span, covers, lines, path, span_of};

/// The most bytes in a link's text, and in its destination.
const LONGEST: usize = 500;

/// Needs `Page::protected`, and adds the destinations to it.
pub fn record(page: &mut Page) {
    if allows_spaces(page) {
        read_parentheses_as_destination(page);
    }
    let mut destinations = Vec::new();
    for middle in memmem::find_iter(page.source.as_bytes(), "](") {
        if let Some(link) = link_around(page, middle) {
            destinations.push(middle..link.span.end);
            page.links.push(link);
        }
    }
    for link in definitions_below_footnotes(page) {
        destinations.push(link.span.clone());
        page.links.push(link);
    }
    if !destinations.is_empty() {
        destinations.append(&mut page.protected);
        page.protected = super::merged(destinations);
    }
}

fn definitions_below_footnotes<'a>(page: &Page<'a>) -> Vec<Link<'a>> {
    let mut links = Vec::new();
    if page.footnotes.is_empty() {
        return links;
    }
    let mut is_in_footnote = false;
    for (at, line) in lines::lines_from(page.source, page.frontmatter.end) {
        let line = line.trim_end();
        if line.is_empty() || line.starts_with("[^") {
            is_in_footnote = line.contains("]:");
        } else if is_in_footnote
            && let Some((_, target)) = line
                .strip_prefix('[')
                .and_then(|rest| rest.split_once("]: "))
            && !target.contains([' ', '<'])
            && page
                .piece_at(at + line.len() - 1)
                .is_some_and(|piece| piece.kind == PieceKind::Text)
        {
            links.push(Link {
                kind: LinkKind::Markdown,
                span: at..at + line.len(),
                destination: span_of(page.source, target),
                target: target.into(),
                doubtful: !names_a_file(target),
            });
        }
    }
    links
}

fn allows_spaces(page: &Page) -> bool {
    page.dialect.syntax == Syntax::PythonMarkdown || page.dialect.kramdown
}

/// In `[a](notes (old))`, CommonMark sees a title where older parsers see more of the destination.
fn read_parentheses_as_destination(page: &mut Page) {
    for link in &mut page.links {
        let Some(span) = &mut link.destination else {
            continue;
        };
        let rest = page.source.get(span.end..link.span.end).unwrap_or_default();
        if rest.starts_with(" (") && rest.ends_with(')') {
            span.end = link.span.end - 1;
            link.target = destination::unescaped(&page.source[span.clone()]).into();
            link.doubtful = true;
        }
    }
}

fn link_around<'a>(page: &Page<'a>, middle: usize) -> Option<Link<'a>> {
    let source = page.source;
    let inside = in_parentheses(&source[middle + 2..])?;
    let written = without_title(inside.trim());
    let allows_spaces = allows_spaces(page);
    let is_meant = written.contains(' ') && names_a_file(written);
    // Where the parser makes it a link anyway, a move must carry it along.
    if !(is_meant || allows_spaces && written.contains(' ')) {
        return None;
    }
    if page.piece_at(middle)?.kind != PieceKind::Text || covers(&page.protected, middle) {
        return None;
    }
    let bracket = opening_bracket(source, page.block_at(middle)?.span.start..middle)?;
    if page.piece_at(bracket)?.kind != PieceKind::Text {
        return None;
    }
    let is_image = source[..bracket].ends_with('!');
    Some(Link {
        kind: match (allows_spaces, is_image) {
            (true, true) => LinkKind::Image,
            (true, false) => LinkKind::Markdown,
            (false, _) => LinkKind::Spaced,
        },
        span: bracket - usize::from(is_image)..middle + inside.len() + 3,
        destination: span_of(source, written),
        target: destination::unescaped(written).into(),
        doubtful: page.garbled || !is_meant,
    })
}

/// The text up to the `)` that closes an open parenthesis, if it is on this line and could be a path.
fn in_parentheses(text: &str) -> Option<&str> {
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate().take(LONGEST) {
        match byte {
            b'(' => depth += 1,
            b')' if depth == 0 => return Some(&text[..at]),
            b')' => depth -= 1,
            b'\n' | b'[' | b']' | b'`' | b'<' | b'{' => return None,
            _ => {}
        }
    }
    None
}

fn without_title(inside: &str) -> &str {
    for quote in ['"', '\''] {
        if let Some(rest) = inside.strip_suffix(quote)
            && let Some((before, _)) = rest.rsplit_once(quote)
            && before.ends_with(' ')
        {
            return before.trim_end();
        }
    }
    inside
}

/// Tells a path from the aside in `rows[i](see below)` or `[1](since v1.2)`.
fn names_a_file(destination: &str) -> bool {
    let file = destination.split(['#', '?']).next().unwrap_or(destination);
    path::extension(file).is_some_and(|extension| {
        (2..=8).contains(&extension.len())
            && extension.starts_with(|c: char| c.is_ascii_alphabetic())
            && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

/// The `[` in `before` that a `]` just after it closes.
fn opening_bracket(source: &str, before: Span) -> Option<usize> {
    let mut depth = 0;
    for at in before.rev().take(LONGEST) {
        match source.as_bytes()[at] {
            b'[' if depth == 0 => return Some(at),
            b'[' => depth -= 1,
            b']' => depth += 1,
            _ => {}
        }
    }
    None
}
