//! `[[note#heading|alias]]`.

use super::Scan;
use crate::page::{Link, LinkKind, Page};
use crate::text::span_of;

const LONGEST: usize = 1000;

impl Scan<'_, '_> {
    /// Records the wikilink at `start`, and returns where its brackets end.
    pub(super) fn wikilink(&mut self, start: usize) -> Option<usize> {
        let source = self.page.source;
        let closer = self.closer_in_block("]]", start)?;
        if closer - start >= LONGEST {
            return None;
        }
        let inside = &source[start + 2..closer];
        let target = target_in(inside)?;
        let end = closer + 2;
        if self.page.dialect.vault || could_name_a_note(inside, target) {
            self.page.links.push(Link {
                kind: LinkKind::Wiki,
                span: start..end,
                destination: span_of(source, target.trim()),
                target: target.trim().into(),
                doubtful: false,
            });
        }
        Some(end)
    }
}

fn target_in(inside: &str) -> Option<&str> {
    let before_alias = inside.split('|').next().unwrap_or(inside);
    // In a table, the bar is escaped.
    let target = before_alias.trim_end_matches('\\');
    (!inside.contains('\n') && !target.contains('[')).then_some(target)
}

/// A frontmatter value that is one wikilink, in quotes, is a link.
pub fn record_those_in_properties(page: &mut Page) {
    let mut links = Vec::new();
    for node in page.frontmatter.fields().descendants() {
        let Some(text) = node.text() else { continue };
        let inside = text
            .strip_prefix("[[")
            .and_then(|rest| rest.strip_suffix("]]"));
        let Some(target) = inside
            .filter(|inside| !inside.contains("]]"))
            .and_then(target_in)
        else {
            continue;
        };
        let target = target.trim();
        let written = node.text_span(page.source);
        let destination = written.as_ref().zip(span_of(text, target));
        links.push(Link {
            kind: LinkKind::Wiki,
            destination: destination
                .map(|(text, part)| text.start + part.start..text.start + part.end),
            span: written.unwrap_or_else(|| {
                // The text has escapes. The link still starts at its brackets, past any quote.
                let brackets = page.source[node.span.clone()].find("[[").unwrap_or(0);
                node.span.start + brackets..node.span.end
            }),
            target: target.to_owned().into(),
            doubtful: false,
        });
    }
    // A YAML alias repeats the values of its anchor.
    links.sort_by_key(|link| link.span.start);
    links.dedup_by_key(|link| link.span.start);
    page.links.append(&mut links);
}

/// `[[note]](aside)` is one link to CommonMark. Among wikilinks, it may be one of them and a parenthesis.
pub fn doubt_those_before_a_parenthesis(page: &mut Page) {
    if page.links.iter().all(|link| link.kind != LinkKind::Wiki) {
        return;
    }
    for link in &mut page.links {
        let written = page.source.get(link.span.clone()).unwrap_or_default();
        link.doubtful |= written.starts_with("[[") && written.contains("]](");
    }
}

/// Outside a vault, double brackets are also shell tests, nested lists and `[[toc]]`.
fn could_name_a_note(inside: &str, target: &str) -> bool {
    !inside.starts_with(' ')
        && !inside.contains(['"', '`'])
        && !target.trim_matches('_').eq_ignore_ascii_case("toc")
        && target.contains(char::is_alphabetic)
}
