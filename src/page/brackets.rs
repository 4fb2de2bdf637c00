//! Brackets that the parser could not resolve: citations, footnote markers and references.

use rustc_hash::FxHashSet;

use super::markdown::Leftovers;
use super::{Page, PieceKind, Undefined};
use crate::text::nearest::within_distance;
use crate::text::script::is_word_byte;
use crate::text::{Span, covers, loose};

/// `[1, 2]` in prose, or one entry of a sources list.
#[derive(Debug, Clone)]
pub struct Citation {
    pub span: Span,
    pub numbers: Vec<u32>,
    /// For an entry: it stands under a heading that names it a source, or reads like one.
    pub certain: bool,
}

#[rustfmt::skip]
const SOURCES_HEADINGS: [&str; 24] = [
    "sources", "source", "references", "bibliography", "citations", "workscited", "sourcesandfurtherreading",
    "參考資料", "参考资料", "參考文獻", "参考文献", "參考來源", "参考来源", "資料來源", "资料来源", "來源", "来源", "引用來源", "引用来源",
    "出典", "参考資料", "引用文献", "參考", "参考",
];

/// After these words, `[1, 5]` is an interval or a list.
const BEFORE_VALUES: &str = "lie in|lies in|within|range|interval|list|array|vector|shape|returns|∈|為|为|是|區間|区间|範圍|范围|陣列|数组|列表|配列";

#[derive(Default)]
pub(super) struct Brackets {
    footnotes: Vec<Span>,
    /// Each citation, and whether it opens a line as an entry would.
    citations: Vec<(Citation, bool)>,
}

impl Brackets {
    /// Notes the bracket that opens `rest`.
    pub fn read(&mut self, source: &str, rest: Span, starts_line: bool) {
        let Some(length) = source.as_bytes()[rest.clone()]
            .iter()
            .take(80)
            .position(|byte| *byte == b']')
        else {
            return;
        };
        let span = rest.start..rest.start + length + 1;
        let inside = &source[span.start + 1..span.end - 1];
        if inside.starts_with('^') {
            self.footnotes.push(span);
        } else if let Some(numbers) = cited_numbers(inside) {
            let continues_run = self
                .citations
                .last()
                .is_some_and(|(last, _)| last.span.end == span.start);
            let before = source.as_bytes()[..span.start]
                .last()
                .copied()
                .unwrap_or(b' ');
            let is_index = (is_word_byte(before) || matches!(before, b')' | b']' | b'='))
                && !continues_run
                && !starts_line;
            let is_entry = starts_line && numbers.len() == 1 && span.end < rest.end;
            let lead = source[..span.start].trim_end_matches([' ', ':', '：']);
            let certain =
                numbers.len() == 1 || !BEFORE_VALUES.split('|').any(|words| lead.ends_with(words));
            self.citations.extend((!is_index).then_some((
                Citation {
                    span,
                    numbers,
                    certain,
                },
                is_entry,
            )));
        }
    }

    pub fn settle(mut self, page: &mut Page, leftovers: Leftovers) {
        self.footnotes
            .retain(|span| !covers(&page.protected, span.start));
        self.citations
            .retain(|(citation, _)| !covers(&page.protected, citation.span.start));
        page.undefined_footnotes = undefined_footnotes(page, &self.footnotes);
        page.undefined_references = undefined_references(page, &leftovers);
        sort_citations(page, self.citations, &leftovers);
    }
}

/// The numbers of `1`, `1, 3`, `1-3` or `2, p. 14`.
fn cited_numbers(inside: &str) -> Option<Vec<u32>> {
    let number = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|number| (1..1000).contains(number) && !text.trim().starts_with(['0', '+']))
    };
    let mut numbers = Vec::new();
    for part in inside.split([',', '，', '、', ';']) {
        if !numbers.is_empty()
            && ["p.", "pp.", "ch.", "sec.", "§", "第"]
                .iter()
                .any(|locator| part.trim().to_lowercase().starts_with(locator))
        {
            break;
        }
        let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
        let (first, last): (u32, u32) = (number(first)?, number(last)?);
        last.checked_sub(first).filter(|length| *length < 50)?;
        numbers.extend(first..=last);
    }
    Some(numbers)
}

fn sources_sections(page: &Page) -> Vec<Span> {
    let names_sources = |text: &str| {
        let is_name = |name: &str| {
            SOURCES_HEADINGS.contains(&loose(name).trim_start_matches(|c: char| c.is_ascii_digit()))
        };
        let is_bilingual = |name: &str| {
            name.contains(' ')
                && name
                    .split(' ')
                    .skip_while(|word| !word.contains(char::is_alphabetic))
                    .map(is_name)
                    .eq([true, true])
        };
        let names = text.split([
            '(', '（', ')', '）', '/', '|', '、', '&', '與', '与', '和', '及',
        ]);
        names
            .flat_map(|name| name.split(" and "))
            .any(|name| is_name(name) || is_bilingual(name))
    };
    let sections = page
        .headings
        .iter()
        .enumerate()
        .filter(|(_, heading)| names_sources(&heading.text()))
        .map(|(index, heading)| {
            let next = page.headings[index + 1..]
                .iter()
                .find(|next| next.level <= heading.level);
            heading.span.end..next.map_or(page.source.len(), |next| next.span.start)
        });
    super::merged(sections.collect())
}

fn sort_citations(page: &mut Page, found: Vec<(Citation, bool)>, leftovers: &Leftovers) {
    let bytes = page.source.as_bytes();
    let may_cite = || {
        memchr::memchr_iter(b'[', bytes).any(|at| bytes.get(at + 1).is_some_and(u8::is_ascii_digit))
    };
    if found.is_empty() && (leftovers.numbered_items.is_empty() || !may_cite()) {
        return;
    }
    let sections = sources_sections(page);
    let last_section = page.headings.last().map_or(0, |heading| heading.span.end);
    for (mut citation, opens_line) in found {
        let in_sources = covers(&sections, citation.span.start);
        let has_address = || {
            page.source[citation.span.end..]
                .lines()
                .next()
                .is_some_and(|line| line.contains("http"))
        };
        let follows_sources = sections
            .first()
            .is_none_or(|first| first.start <= citation.span.start);
        if opens_line && (sections.is_empty() || follows_sources && (in_sources || has_address())) {
            citation.certain = in_sources || citation.span.start >= last_section && has_address();
            page.sources.push(citation);
        } else if in_sources
            && !opens_line
            && page.source[..citation.span.start].ends_with(['*', '_', '>'])
        {
            page.sources.push(citation);
        } else {
            page.citations.push(citation);
        }
    }
    let entry = |number: u64, span: &Span| Citation {
        span: span.clone(),
        numbers: u32::try_from(number).into_iter().collect(),
        certain: true,
    };
    let holds_entry = |item: &Span| {
        page.sources
            .get(
                page.sources
                    .partition_point(|source| source.span.start < item.start),
            )
            .is_some_and(|source| source.span.start < item.end)
    };
    if !leftovers
        .numbered_items
        .iter()
        .any(|(_, item)| holds_entry(item))
    {
        for (number, span) in leftovers
            .numbered_items
            .iter()
            .filter(|(_, span)| covers(&sections, span.start))
        {
            // A list may be numbered by its position, or by what is typed.
            let typed = page.source[span.start..]
                .trim_start()
                .split(['.', ')'])
                .next()
                .and_then(|digits| digits.parse().ok());
            page.sources.push(entry(
                typed.filter(|typed| typed > number).unwrap_or(*number),
                span,
            ));
        }
    }
    let defined = leftovers
        .definitions
        .iter()
        .filter(|(_, span)| covers(&sections, span.start));
    page.sources
        .extend(defined.filter_map(|(label, span)| Some(entry(label.parse().ok()?, span))));
    if !page.sources.is_empty() {
        read_marked_up_citations(page, &sections);
    }
}

/// `\[1\]`, `[[1]](url)` and a `[1]` that has a definition are citations or entries too.
fn read_marked_up_citations(page: &mut Page, sections: &[Span]) {
    for piece in &page.pieces {
        if !matches!(
            piece.kind,
            PieceKind::Label | PieceKind::Literal('[') | PieceKind::Open(super::Inline::Link)
        ) {
            continue;
        }
        let rest = page.source[piece.span.start..].trim_start_matches(['\\', '[']);
        let digits = rest.bytes().take(4).take_while(u8::is_ascii_digit).count();
        if let Some(numbers) =
            cited_numbers(&rest[..digits]).filter(|_| rest[digits..].starts_with([']', '\\']))
        {
            let list = if covers(sections, piece.span.start) {
                &mut page.sources
            } else {
                &mut page.citations
            };
            list.push(Citation {
                span: piece.span.clone(),
                numbers,
                certain: false,
            });
        }
    }
}

fn undefined_footnotes<'a>(page: &Page<'a>, markers: &[Span]) -> Vec<Undefined<'a>> {
    let source = page.source;
    let label = |span: &Span| &source[span.start + 2..span.end - 1];
    // A definition that this parser takes for text is one to other parsers.
    let is_definition = |span: &&Span| {
        source[span.end..].starts_with(':')
            && source[..span.start]
                .trim_end_matches([' ', '\t'])
                .ends_with('\n')
    };
    let defined: FxHashSet<String> = markers
        .iter()
        .filter(is_definition)
        .map(|span| label(span).to_lowercase())
        .collect();
    let spliced = !markers.is_empty() && (page.includes_text() || page.dialect.shared_definitions);
    let undefined = markers.iter().filter_map(|span| {
        let label = label(span);
        let is_name = label.starts_with(char::is_alphanumeric)
            && label
                .chars()
                .all(|c| c.is_alphanumeric() || "-_.:".contains(c));
        let is_character_class = ["a-z", "A-Z", "0-9", "a-f", "A-F"]
            .iter()
            .any(|range| label.contains(range))
            || source[span.end..].starts_with(['+', '{']);
        let is_attached =
            source[..span.start].ends_with(|c: char| !c.is_whitespace() && !"(/^=".contains(c));
        let certain =
            !spliced && (is_attached || !page.footnotes.is_empty() || label.parse::<u32>().is_ok());
        let nearest = || {
            within_distance(
                label,
                page.footnotes.iter().take(200).map(String::as_str),
                label.len() / 4,
            )
            .map(str::to_owned)
        };
        (is_name && !is_character_class && !defined.contains(&label.to_lowercase())).then(|| {
            Undefined {
                span: span.clone(),
                label,
                nearest: nearest(),
                certain,
            }
        })
    });
    undefined.collect()
}

/// `[text][label]` is also how people write indexes and options, so most such text is let pass.
fn undefined_references<'a>(page: &Page<'a>, leftovers: &Leftovers) -> Vec<Undefined<'a>> {
    let source = page.source;
    let mut spans = if page.dialect.shared_definitions {
        Vec::new()
    } else {
        leftovers.unresolved.clone()
    };
    spans.sort_by_key(|span| span.start);
    spans.dedup_by_key(|span| span.start);
    // Other parsers accept a definition where CommonMark does not, such as inside a paragraph.
    let loosely_defined: FxHashSet<String> = match spans.is_empty() {
        true => FxHashSet::default(),
        false => source
            .lines()
            .filter_map(|line| {
                Some(
                    line.trim_start()
                        .strip_prefix('[')?
                        .split_once("]:")?
                        .0
                        .to_lowercase(),
                )
            })
            .collect(),
    };
    let spliced = !spans.is_empty() && (page.includes_text() || !page.templates.is_empty());
    let undefined = spans.into_iter().filter_map(|span| {
        let (text, label) = source
            .get(span.clone())?
            .trim_start_matches('!')
            .strip_prefix('[')?
            .strip_suffix(']')?
            .rsplit_once("][")?;
        let is_index = source.as_bytes()[..span.start]
            .last()
            .is_some_and(|&before| is_word_byte(before) || matches!(before, b']' | b')'));
        let is_other = !label.contains(char::is_alphabetic)
            || label.starts_with('^')
            || label.contains("::")
            || text.starts_with('^');
        if is_index
            || is_other
            || covers(&page.protected, span.start)
            || loosely_defined.contains(&label.to_lowercase())
        {
            return None;
        }
        let labels = leftovers
            .definitions
            .iter()
            .take(500)
            .map(|(label, _)| label.as_str());
        let nearest = within_distance(label, labels, (label.len() / 4).min(2)).map(str::to_owned);
        let is_phrase =
            text.contains(' ') && !label.contains(' ') && !leftovers.definitions.is_empty();
        let certain = !spliced && (nearest.is_some() || is_phrase);
        (certain || text.contains(' ')).then_some(Undefined {
            span,
            label,
            nearest,
            certain,
        })
    });
    undefined.collect()
}
