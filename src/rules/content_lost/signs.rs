//! What shows that text went missing by accident.

use rustc_hash::FxHashSet;

use crate::compare::line_hash;
use crate::page::Page;
use crate::page::tables::is_delimiter_row;
use crate::rules::change::Versions;
use crate::text::Span;
use crate::text::lines::{line_start, lines_from};

/// A new line, alone in brackets or in a comment, that says of some other text that it is as it was.
pub fn elision(page: &Page, is_new: impl Fn(&str) -> bool) -> Option<Span> {
    const LONGEST: usize = 160;
    const BRACKETS: [(&str, &str); 8] = [
        ("[", "]"),
        ("(", ")"),
        ("（", "）"),
        ("【", "】"),
        ("<!--", "-->"),
        ("{/*", "*/}"),
        ("...", "..."),
        ("…", "…"),
    ];
    const OTHER_TEXT: &str = "rest remain existing previous original other content section text everything below above \
        其余 其餘 剩余 剩餘 其他 其它 以下 后续 後續 原有 原文 内容 內容 残り 以降 既存 後略 中略";
    const AS_IT_WAS: &str = "unchanged|same|as before|as is|as-is|as above|omitted|truncated|continue|kept|keep|preserved|untouched|no change|not changed|brevity|...|…|\
        不变|不變|不动|不動|省略|保持|同上|同前|照旧|照舊|未改|略|変更なし|変更はありません|変更ありません|そのまま|同じ|同様";
    lines_from(page.source, page.frontmatter.end).find_map(|(at, line)| {
        let note = line
            .trim()
            .trim_start_matches('>')
            .trim_matches(['*', '_', ' ']);
        let inside = BRACKETS
            .iter()
            .find_map(|(opener, closer)| note.strip_prefix(opener)?.strip_suffix(closer));
        let inside = inside
            .filter(|it| it.len() <= LONGEST && !it.contains("](") && !it.starts_with('['))?
            .to_lowercase();
        let says_so = OTHER_TEXT.split(' ').any(|word| inside.contains(word))
            && AS_IT_WAS.split('|').any(|words| inside.contains(words));
        (says_so && is_new(line) && !page.is_code(at + line.len() - 1))
            .then_some(at..at + line.len())
    })
}

fn last_line(page: &Page) -> Option<Span> {
    let end = page.source.trim_end().len();
    let start = line_start(page.source.as_bytes(), end);
    (start < end && !page.is_code(end - 1)).then_some(start..end)
}

/// The last line, if it is new and a destination opens in it and never closes.
pub fn open_link(page: &Page, is_new: impl Fn(&str) -> bool) -> Option<Span> {
    let span = last_line(page)?;
    let line = &page.source[span.clone()];
    let opener = line
        .rfind("](")
        .filter(|&at| !line[at..].contains(')') && line[..at].contains('['))?;
    let at = span.start + opener + 1;
    let is_prose = page
        .block_at(at)
        .is_some_and(|block| page.is_prose(block, at..at + 1));
    (is_prose && is_new(line)).then_some(span)
}

pub fn open_table(page: &Page) -> Option<Span> {
    last_line(page).filter(|span| is_delimiter_row(&page.source[span.clone()]))
}

/// A heading that is gone, where a new section now runs into the text that stood under it.
pub fn swallowed_heading<'a>(page: Versions<'a>) -> Option<&'a str> {
    const MOST_TRIED: usize = 20;
    let (old, new) = (&page.before.body.lines, &page.now.record.body.lines);
    let old_lines: FxHashSet<&u32> = old.iter().collect();
    let written =
        |level: usize, title: &str| line_hash(format!("{} {title}", "#".repeat(level)).as_bytes());
    let sections = page.now.record.outline().sections();
    let headings: FxHashSet<u32> = sections
        .map(|section| written(section.level.into(), section.title))
        .collect();
    page.lost_headings()
        .into_iter()
        .take(MOST_TRIED)
        .find(|title| {
            let hashes: Vec<u32> = (2..=4).map(|level| written(level, title)).collect();
            let Some(place) = old.iter().position(|line| hashes.contains(line)) else {
                return false;
            };
            let Some(own_text) = old
                .get(place + 1)
                .and_then(|first| new.iter().position(|line| line == first))
            else {
                return false;
            };
            let inserted: Vec<&u32> = new[..own_text]
                .iter()
                .rev()
                .take_while(|line| !old_lines.contains(line))
                .collect();
            let follows_same = old[..place].last() == new[..own_text - inserted.len()].last();
            follows_same
                && !headings.contains(&new[own_text])
                && inserted.len() >= 2
                && !headings.contains(inserted[0])
                && inserted
                    .last()
                    .is_some_and(|first| headings.contains(first))
        })
}
