//! Text that Markdown calls prose, but that readers, sites or plugins treat as syntax.

use std::ops::Range;

use super::cells::{Cell, Cells, Role};
use crate::text::{lines, script};

const DIRECTIVES: [&str; 8] = [":::", "!!!", "???", "===", "*[", "<<<", "///", "--8<--"];
const EMOTICONS: [&str; 12] = [
    ":-)", ":-(", ";-)", ":-D", ":-P", ":)", ":(", ";)", ":D", ":P", ":p", ":/",
];

/// Scans for a closer stop here, so that a line of openers costs linear time.
const LONGEST_SPAN: usize = 400;

pub fn mark(cells: &mut Cells, source: &str) {
    mark_lines(cells, source);
    let mut index = 0;
    while index < cells.len() {
        let cell = &cells[index];
        let range = if cell.c.is_ascii_punctuation() || cell.c == 'w' {
            syntax_at(cells, index)
        } else {
            None
        };
        if cells[index].role == Role::Neutral
            && source[cells[index].span.clone()].starts_with(['{', '^'])
        {
            cells.keep_spaces_around(index..index + 1, true, false);
        }
        index = range.map_or(index + 1, |range| {
            cells.protect(range.clone());
            range.end.max(index + 1)
        });
    }
}

fn mark_lines(cells: &mut Cells, source: &str) {
    let (mut start, mut in_options) = (0, false);
    while start < cells.len() {
        let end = cells.skip(start, |cell| cell.role != Role::Break);
        let line = &source[cells[start].span.start..cells[end.max(start + 1) - 1].span.end];
        let is_indented = source[..cells[start].span.start].ends_with([' ', '\t']);
        let is_whole_line = || {
            cells[start].span.start - lines::line_start(source.as_bytes(), cells[start].span.start)
                < LONGEST_SPAN
        };
        let is_directive = DIRECTIVES
            .iter()
            .any(|directive| line.starts_with(directive))
            && (!line.starts_with("*[") || line.contains("]:"));
        // Options stand indented under `:::` and `///`, or as `:key: value`.
        in_options = line.starts_with(":::")
            && !line.trim_matches([':', ' ']).is_empty()
            && line.contains('.')
            || line.starts_with("///")
            || in_options && is_indented;
        let is_field = line.split_once(":: ").is_some_and(|(key, _)| {
            !key.is_empty()
                && key
                    .chars()
                    .all(|c| c.is_alphanumeric() || "_- *".contains(c))
        });
        if (is_directive || in_options || is_field) && is_whole_line() {
            cells.protect(start..end);
        }
        start = end + 1;
    }
}

fn is_word(cell: &Cell) -> bool {
    cell.c.is_ascii_alphanumeric() || cell.c == '_'
}

/// The position after the closer that matches the opener at `start`.
fn closed(cells: &Cells, start: usize, closer: char) -> Option<usize> {
    let mut depth = 0;
    let closes = |cell: &Cell| {
        depth += i32::from(cell.c == cells[start].c) - i32::from(cell.c == closer);
        depth == 0
    };
    cells.all()[start..]
        .iter()
        .take(LONGEST_SPAN)
        .position(closes)
        .map(|length| start + length + 1)
}

fn syntax_at(cells: &mut Cells, index: usize) -> Option<Range<usize>> {
    let previous = index.checked_sub(1).map(|index| cells[index].clone());
    let follows_gap = cells.before(index).next().is_none_or(Cell::is_gap);
    let to_gap = |cells: &Cells| cells.skip(index, |cell| !cell.is_gap());
    let (range, before, after) = match cells[index].c {
        ':' if cells.starts_with(index, "://") => (
            cells.skip_back(index, |cell| cell.c.is_ascii_alphanumeric())..to_gap(cells),
            false,
            true,
        ),
        'w' if cells.starts_with(index, "www.") && !previous.as_ref().is_some_and(is_word) => {
            (index..to_gap(cells), true, true)
        }
        '#' if follows_gap && index + 1 < cells.len() && !cells[index + 1].is_gap() => {
            (index..to_gap(cells), true, true)
        }
        '^' if follows_gap && cells.char_at(index + 1).is_ascii_alphanumeric() => {
            (index..to_gap(cells), true, false)
        }
        '{' => (index..closed(cells, index, '}')?, true, false),
        '[' => (
            bracketed(cells, index, previous.as_ref())?,
            false,
            cells.char_at(index + 1) == '!' || index == 0,
        ),
        // Text that touches these may become a table, emphasis or math.
        '|' | '*' | '_' | '~' | '=' | '+' => {
            cells.keep_spaces_around(index..index + 1, true, true);
            return None;
        }
        _ => (
            plain_syntax_at(cells, index, previous.as_ref())?,
            false,
            false,
        ),
    };
    cells.keep_spaces_around(range.clone(), before, after);
    Some(range)
}

/// `[1]`, `[^x]:`, `[!NOTE]`, a task box, `[key:: value]`, or the label of a reference that is defined elsewhere.
fn bracketed(cells: &Cells, index: usize, previous: Option<&Cell>) -> Option<Range<usize>> {
    let end = closed(cells, index, ']')?;
    let inside = &cells.all()[index + 1..end - 1];
    let is_marker = matches!(cells.char_at(index + 1), '^' | '!' | '@')
        || inside.len() == 1
        || inside
            .iter()
            .all(|cell| cell.c.is_ascii_digit() || ", -".contains(cell.c));
    let is_field = inside
        .windows(2)
        .any(|pair| pair[0].c == ':' && pair[1].c == ':');
    let starts_line = cells.before(index).next().is_none();
    // `[text](中文 name.md)` is a link that its author has yet to repair.
    if let Some(destination_end) = Some(end)
        .filter(|&end| cells.char_at(end) == '(' && !is_marker)
        .and_then(|end| closed(cells, end, ')'))
    {
        return Some(index..destination_end);
    }
    let suffix = usize::from(starts_line && matches!(cells.char_at(end), ':' | '+' | '-'));
    (is_marker || is_field || previous.is_some_and(|cell| cell.c == ']'))
        .then_some(index..end + suffix)
}

fn plain_syntax_at(cells: &Cells, index: usize, previous: Option<&Cell>) -> Option<Range<usize>> {
    let c = cells[index].c;
    let emoticon = |face: &&str| {
        let end = index + face.len();
        cells.starts_with(index, face) && (end >= cells.len() || cells[end].is_gap())
    };
    match c {
        '.' | ':' if cells.char_at(index + 1) == c => {
            Some(index..cells.skip(index, |cell| cell.c == c))
        }
        ':' | ';' if EMOTICONS.iter().any(emoticon) => {
            Some(index..cells.skip(index, |cell| !cell.is_gap()))
        }
        ':' => {
            let end = cells.skip(index + 1, |cell| {
                cell.c.is_ascii_lowercase() || cell.c.is_ascii_digit() || "_+-".contains(cell.c)
            });
            let is_name = cells.all()[index + 1..end]
                .iter()
                .any(|cell| cell.c.is_ascii_lowercase())
                || ["+1:", "-1:", "100:"]
                    .iter()
                    .any(|name| cells.starts_with(index + 1, name));
            match cells.char_at(end) {
                ':' if is_name => Some(index..end + 1),
                // A directive or role, as in `:badge[text]`.
                '[' | '{' if is_name => Some(index..end),
                _ => None,
            }
        }
        '!' => (cells.char_at(index + 1) == '[' && cells.char_at(index + 2) == '[')
            .then_some(index..index + 1),
        '@' => {
            let start = cells.skip_back(index, |cell| is_word(cell) || ".+-".contains(cell.c));
            let end = cells.skip(index + 1, |cell| is_word(cell) || ".-".contains(cell.c));
            (start < index && end > index + 1)
                .then(|| start..cells.skip_back(end, |cell| cell.c == '.'))
        }
        '(' => {
            let end = closed(cells, index, ')')?;
            let inside = &cells.all()[index..end];
            let is_call = previous.is_some_and(is_word) && !has_unquoted_cjk(inside);
            let is_file_name =
                cells.char_at(end) == '.' && cells.char_at(end + 1).is_ascii_alphanumeric();
            let is_field = inside
                .windows(3)
                .any(|three| three[0].c == ':' && three[1].c == ':' && three[2].c == ' ');
            (is_call || is_file_name || is_field).then_some(index..end + usize::from(is_file_name))
        }
        _ => None,
    }
}

fn has_unquoted_cjk(cells: &[Cell]) -> bool {
    let mut quote = None;
    cells.iter().any(|cell| {
        match quote {
            Some(open) if cell.c == open => quote = None,
            None if matches!(cell.c, '"' | '\'') => quote = Some(cell.c),
            _ => {}
        }
        quote.is_none() && script::is_cjk(cell.c)
    })
}
