//! Footnote markers and reference links whose labels have no definition.

use rustc_hash::FxHashSet;

use super::Context;
use crate::page::Page;
use crate::page::html::is_in_quote;
use crate::text::nearest::within_distance;
use crate::text::script::is_word_byte;
use crate::text::{Span, covers};

/// A footnote marker or reference link whose label has no definition.
#[derive(Debug, Clone)]
pub struct Undefined<'a> {
    pub span: Span,
    pub label: &'a str,
    pub nearest: Option<String>,
    pub certain: bool,
}

/// `markers` are the `[^…]` that the parser left as text.
pub fn footnotes<'a>(page: &Page<'a>, markers: &[Span]) -> Vec<Undefined<'a>> {
    if markers.is_empty() {
        return Vec::new();
    }
    let source = page.source;
    let label_of = |marker: &Span| &source[marker.start + 2..marker.end - 1];
    // A definition that this parser takes for text is one to other parsers.
    let defined: FxHashSet<String> = markers
        .iter()
        .filter(|marker| opens_definition(source, marker))
        .map(|marker| label_of(marker).to_lowercase())
        .collect();
    let may_be_defined_elsewhere = page.includes_text() || page.dialect.shared_definitions;
    let shown_as_code = loosely_defined_labels(source);

    let mut undefined = Vec::new();
    for marker in markers {
        let label = label_of(marker);
        if !is_footnote_name(label)
            || is_character_class(label, &source[marker.end..])
            || defined.contains(&label.to_lowercase())
        {
            continue;
        }
        let is_attached =
            source[..marker.start].ends_with(|c: char| !c.is_whitespace() && !"(/^=".contains(c));
        let is_marker = is_attached || !page.footnotes.is_empty() || label.parse::<u32>().is_ok();
        // A page that teaches footnotes quotes a marker, and shows its definition as code.
        let is_sample = is_in_quote(source, marker.start)
            && shown_as_code.contains(&format!("^{}", label.to_lowercase()));
        let labels = page.footnotes.iter().take(200).map(String::as_str);
        undefined.push(Undefined {
            span: marker.clone(),
            label,
            nearest: within_distance(label, labels, label.len() / 4).map(str::to_owned),
            certain: is_marker && !is_sample && !may_be_defined_elsewhere,
        });
    }
    undefined
}

fn opens_definition(source: &str, marker: &Span) -> bool {
    let before = source[..marker.start].trim_end_matches([' ', '\t']);
    source[marker.end..].starts_with(':') && before.ends_with('\n')
}

fn is_footnote_name(label: &str) -> bool {
    label.starts_with(char::is_alphanumeric)
        && label
            .chars()
            .all(|c| c.is_alphanumeric() || "-_.:".contains(c))
}

/// `[^a-z]` or `[^abc]+`, in a regular expression.
fn is_character_class(label: &str, after: &str) -> bool {
    const RANGES: [&str; 5] = ["a-z", "A-Z", "0-9", "a-f", "A-F"];
    RANGES.iter().any(|range| label.contains(range)) || after.starts_with(['+', '{'])
}

/// `[text][label]` is also how people write indexes and options, so most such text is let pass.
pub fn references<'a>(page: &Page<'a>, context: &Context) -> Vec<Undefined<'a>> {
    if page.dialect.shared_definitions || context.unresolved.is_empty() {
        return Vec::new();
    }
    let mut spans = context.unresolved.clone();
    spans.sort_by_key(|span| span.start);
    spans.dedup_by_key(|span| span.start);
    let loosely_defined = loosely_defined_labels(page.source);
    let may_be_defined_elsewhere = page.includes_text() || !page.templates.is_empty();

    let mut undefined = Vec::new();
    for span in spans {
        let Some(Reference { text, label }) = Reference::read(page.source, &span) else {
            continue;
        };
        if covers(&page.protected, span.start) || loosely_defined.contains(&label.to_lowercase()) {
            continue;
        }
        let definitions = context.definitions.iter().take(500);
        let labels = definitions.map(|definition| definition.label.as_str());
        let nearest = within_distance(label, labels, (label.len() / 4).min(2));
        let is_phrase = text.contains(' ');
        let is_link = nearest.is_some()
            || is_phrase && !label.contains(' ') && !context.definitions.is_empty();
        let certain = is_link && !may_be_defined_elsewhere;
        if certain || is_phrase {
            undefined.push(Undefined {
                span,
                label,
                nearest: nearest.map(str::to_owned),
                certain,
            });
        }
    }
    undefined
}

/// Other parsers accept a definition where CommonMark does not, such as inside a paragraph.
fn loosely_defined_labels(source: &str) -> FxHashSet<String> {
    source
        .lines()
        .filter_map(|line| line.trim_start().strip_prefix('[')?.split_once("]:"))
        .map(|(label, _)| label.to_lowercase())
        .collect()
}

struct Reference<'a> {
    text: &'a str,
    label: &'a str,
}

impl<'a> Reference<'a> {
    /// `None` for indexes, footnote markers and paths of code.
    fn read(source: &'a str, span: &Span) -> Option<Self> {
        let written = source.get(span.clone())?.trim_start_matches('!');
        let (text, label) = written
            .strip_prefix('[')?
            .strip_suffix(']')?
            .rsplit_once("][")?;
        let is_index = source.as_bytes()[..span.start]
            .last()
            .is_some_and(|&before| is_word_byte(before) || matches!(before, b']' | b')'));
        let is_footnote = text.starts_with('^') || label.starts_with('^');
        if is_index || is_footnote || label.contains("::") || !label.contains(char::is_alphabetic) {
            return None;
        }
        Some(Self { text, label })
    }
}
