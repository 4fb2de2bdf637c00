//! A page's sources list, in any of its forms: `[1] …` lines, an ordered list, or definitions.

use super::citations::{Candidate, Citation, cited_numbers};
use super::{Context, NumberedItem};
use crate::page::{Inline, Page, PieceKind, merged};
use crate::text::{Span, covers, loose};

#[rustfmt::skip]
const SOURCES_HEADINGS: [&str; 24] = [
    "sources", "source", "references", "bibliography", "citations", "workscited", "sourcesandfurtherreading",
    "參考資料", "参考资料", "參考文獻", "参考文献", "參考來源", "参考来源", "資料來源", "资料来源", "來源", "来源", "引用來源", "引用来源",
    "出典", "参考資料", "引用文献", "參考", "参考",
];

/// These join two names in one heading.
const JOINERS: [char; 12] = [
    '(', '（', ')', '）', '/', '|', '、', '&', '與', '与', '和', '及',
];

/// Fills in `Page::sources` and `Page::citations`.
pub fn tell_from_citations(page: &mut Page, candidates: Vec<Candidate>, context: &Context) {
    if candidates.is_empty() && (context.numbered_items.is_empty() || !may_cite(page.source)) {
        return;
    }
    let sections = sections(page);
    // A section holds the marks that close its heading and open the next.
    let is_empty = |section: &Span| {
        !page.source[section.clone()].contains(|c: char| !c.is_whitespace() && !"#=-".contains(c))
    };
    page.has_empty_sources = !sections.is_empty() && sections.iter().all(is_empty);
    for candidate in candidates {
        place(page, candidate, &sections);
    }
    add_list_items(page, &context.numbered_items, &sections);
    for definition in &context.definitions {
        if covers(&sections, definition.span.start)
            && let Ok(number) = definition.label.parse()
        {
            page.sources.push(entry(number, &definition.span));
        }
    }
    if !page.sources.is_empty() {
        add_marked_up_numbers(page, &sections);
    }
}

fn may_cite(source: &str) -> bool {
    let bytes = source.as_bytes();
    memchr::memchr_iter(b'[', bytes).any(|at| bytes.get(at + 1).is_some_and(u8::is_ascii_digit))
}

/// The text under each heading that names sources.
fn sections(page: &Page) -> Vec<Span> {
    let mut sections = Vec::new();
    for (index, heading) in page.headings.iter().enumerate() {
        if names_sources(&heading.text()) {
            let next = page.headings[index + 1..]
                .iter()
                .find(|next| next.level <= heading.level);
            sections.push(heading.span.end..next.map_or(page.source.len(), |next| next.span.start));
        }
    }
    merged(sections)
}

fn names_sources(title: &str) -> bool {
    title
        .split(JOINERS)
        .flat_map(|name| name.split(" and "))
        .any(|name| is_sources_name(name) || is_bilingual_name(name))
}

fn is_sources_name(name: &str) -> bool {
    SOURCES_HEADINGS.contains(&loose(name).trim_start_matches(|c: char| c.is_ascii_digit()))
}

/// Two names side by side, as in `5. 參考資料 References`.
fn is_bilingual_name(name: &str) -> bool {
    name.split(' ')
        .skip_while(|word| !word.contains(char::is_alphabetic))
        .map(is_sources_name)
        .eq([true, true])
}

fn place(page: &mut Page, candidate: Candidate, sections: &[Span]) {
    let citation = candidate.citation;
    let Span { start, end } = citation.span;
    let in_section = covers(sections, start);
    if !candidate.could_be_entry {
        // `**[1]** Title` and `<a id="1">[1]</a> Title` are entries all the same.
        if in_section && page.source[..start].ends_with(['*', '_', '>']) {
            page.sources.push(citation);
        } else {
            page.citations.push(citation);
        }
        return;
    }
    let rest_of_line = page.source[end..].lines().next().unwrap_or_default();
    let has_address = rest_of_line.contains("http");
    let is_entry = sections
        .first()
        .is_none_or(|first| in_section || first.start <= start && has_address);
    if is_entry {
        let under_last_heading = page
            .headings
            .last()
            .is_none_or(|last| last.span.end <= start);
        page.sources.push(Citation {
            certain: in_section || under_last_heading && has_address,
            ..citation
        });
    } else {
        page.citations.push(citation);
    }
}

/// The items of an ordered list are the entries, unless they hold entries in brackets.
fn add_list_items(page: &mut Page, items: &[NumberedItem], sections: &[Span]) {
    // A year that ends a bibliography's entry can read as the start of a list.
    let is_year = |item: &NumberedItem| item.number > 999;
    if items.iter().any(|item| holds_entry(page, &item.span)) || items.iter().all(is_year) {
        return;
    }
    for item in items {
        if !covers(sections, item.span.start) {
            continue;
        }
        // A list may be numbered by its position, or by what is typed.
        let text = page.source[item.span.start..].trim_start();
        let typed = text.split(['.', ')']).next().unwrap_or(text);
        let number = item.number.max(typed.parse().unwrap_or(0));
        page.sources.push(entry(number, &item.span));
    }
}

fn holds_entry(page: &Page, span: &Span) -> bool {
    let before = page
        .sources
        .partition_point(|entry| entry.span.start < span.start);
    page.sources
        .get(before)
        .is_some_and(|entry| entry.span.start < span.end)
}

fn entry(number: u64, span: &Span) -> Citation {
    Citation {
        span: span.clone(),
        numbers: u32::try_from(number).into_iter().collect(),
        certain: true,
        is_attached: false,
    }
}

/// `\[1\]`, `[[1]](url)` and a `[1]` that has a definition are citations or entries too.
fn add_marked_up_numbers(page: &mut Page, sections: &[Span]) {
    for piece in &page.pieces {
        let opens_with_bracket = matches!(
            piece.kind,
            PieceKind::Label | PieceKind::Literal('[') | PieceKind::Open(Inline::Link)
        );
        if !opens_with_bracket {
            continue;
        }
        let rest = page.source[piece.span.start..].trim_start_matches(['\\', '[']);
        let digits = rest.bytes().take(4).take_while(u8::is_ascii_digit).count();
        if rest[digits..].starts_with([']', '\\'])
            && let Some(numbers) = cited_numbers(&rest[..digits])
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
                is_attached: false,
            });
        }
    }
}
