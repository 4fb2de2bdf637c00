//! Text that a reader types or a program reads, written without backticks.

use std::ops::Range;

use super::parentheses;
use crate::format::cells::{Cell, Cells, Role};
use crate::format::context::Context;
use crate::format::pairs::is_opener;
use crate::page::{BlockKind, Inline};

const EDITOR_COMMANDS: &str = "w q wq x qa wqa e n r bn bp set help sp vsp nohl";
const FORMAT_WORDS: [&str; 5] = ["格式", "形式", "语法", "語法", "書式"];
/// In characters: a longer quote or bold text is prose.
const LONGEST_VALUE: usize = 24;

pub fn mark(cells: &mut Cells, kind: BlockKind, context: &Context) {
    // A backtick that is left over in a table belongs to code that a pipe has cut in two.
    let has_cut_code = || cells.all().iter().any(|cell| cell.text() == Some('`'));
    if kind == BlockKind::Cell && (is_stored_value(cells.all()) || has_cut_code()) {
        cells.protect(0..cells.len());
    }
    let mut index = 0;
    while index < cells.len() {
        let typed = match cells[index].c {
            '(' => parentheses::typed(cells, index, context),
            ';' => ends_statement(cells, index).then_some(index..index + 1),
            ':' if joins_fields(cells, index) => Some(index..index + 1),
            ':' => editor_command(cells, index),
            '?' => query(cells, index),
            '"' | '\'' => {
                index = mark_quote(cells, index);
                continue;
            }
            _ if cells[index].role == Role::Open(Inline::Strong) => command_colon(cells, index),
            _ => None,
        };
        if let Some(range) = typed {
            cells.protect(range);
        }
        index += 1;
    }
}

fn is_delimiter(cell: &Cell) -> bool {
    matches!(cell.c, ',' | ';' | ':')
}

/// `物理,hard,45` or `張三,李四`: unspaced fields that are short, or not all CJK.
fn is_stored_value(cells: &[Cell]) -> bool {
    const LONGEST_FIELD: usize = 4;
    let is_prose = |cell: &Cell| cell.is_gap() || "，。；：？！、".contains(cell.c);
    let ends_in_mark = cells.last().is_none_or(|cell| ",.;:?!".contains(cell.c));
    if ends_in_mark || cells.iter().any(is_prose) || !cells.iter().any(is_delimiter) {
        return false;
    }
    let mut fields = cells.split(is_delimiter);
    fields.clone().all(|field| field.len() <= LONGEST_FIELD)
        || fields.any(|field| field.iter().all(|cell| cell.c.is_ascii_graphic()))
}

/// Protects a short straight quote that holds an unspaced delimiter, and returns where to go on.
fn mark_quote(cells: &mut Cells, opener: usize) -> usize {
    let quote = cells[opener].c;
    let is_apostrophe = quote == '\'' && cells.char_before(opener).is_ascii_alphanumeric();
    let mut later = (opener + 1..cells.len()).take(super::LONGEST_SPAN);
    let closer = later.find(|&index| cells[index].c == quote);
    let (Some(closer), false) = (closer, is_apostrophe) else {
        return opener + 1;
    };
    let inside = &cells.all()[opener + 1..closer];
    let has_unspaced_delimiter = inside
        .windows(2)
        .any(|pair| is_delimiter(&pair[0]) && !pair[1].is_gap());
    if inside.len() <= LONGEST_VALUE && has_unspaced_delimiter {
        for index in opener + 1..closer {
            if cells[index].c.is_ascii_punctuation() {
                cells.protect(index..index + 1);
            }
        }
    }
    closer + 1
}

/// The `;` of `cache.clear();` or `margin: 0 auto;`, which ends a stretch of ASCII that looks like code.
fn ends_statement(cells: &Cells, semicolon: usize) -> bool {
    let is_ascii = |cell: &Cell| {
        matches!(cell.role, Role::Text | Role::Neutral | Role::Tag)
            && (cell.written.is_ascii_graphic() || cell.is_space())
            && !matches!(cell.written, '`' | ';')
    };
    let statement = &cells.all()[cells.skip_back(semicolon, is_ascii)..semicolon];
    // A colon that opens the stretch belongs to the sentence.
    let mut rest = statement.iter().skip(1);
    statement
        .last()
        .is_some_and(|cell| cell.role == Role::Neutral && ")}".contains(cell.written))
        || rest.any(|cell| matches!(cell.written, ':' | '=' | '_' | '<'))
}

/// The colon of a pattern such as `主机:端口`: unspaced, between short words, and either set off from
/// the sentence or near a word such as "format".
fn joins_fields(cells: &Cells, colon: usize) -> bool {
    const LONGEST_FIELD: usize = 6;
    const NEAR: usize = 16;
    let is_in_field = |cell: &Cell| cell.c.is_alphanumeric() || matches!(cell.c, '-' | '_');
    let start = cells.skip_back(colon, is_in_field);
    let end = cells.skip(colon + 1, is_in_field);
    let leads_in = "如注註例是为為下式法".contains(cells.char_before(colon));
    let second = &cells.all()[colon + 1..end];
    if start == colon || leads_in || !second.first().is_some_and(Cell::is_cjk) {
        return false;
    }
    let first_cjk = cells.all()[start..colon]
        .iter()
        .filter(|cell| cell.is_cjk());
    let opens_field =
        |cell: &Cell| cell.is_space() || is_opener(cell.c) || ":：]".contains(cell.written);
    let is_set_off = first_cjk.count() <= LONGEST_FIELD
        && second.len() <= LONGEST_FIELD
        && cells.before(start).next().is_some_and(opens_field);
    let mut near = colon.saturating_sub(NEAR)..colon + NEAR;
    is_set_off
        || near.any(|index| {
            FORMAT_WORDS
                .iter()
                .any(|word| cells.starts_with(index, word))
        })
}

/// `:wq` or `:q!`.
fn editor_command(cells: &Cells, colon: usize) -> Option<Range<usize>> {
    let name = colon + 1..cells.skip(colon + 1, Cell::is_word);
    let is_named = |command: &str| cells.spells(name.clone(), command);
    let end = name.end + usize::from(cells.char_at(name.end) == '!');
    EDITOR_COMMANDS
        .split(' ')
        .any(is_named)
        .then_some(colon..end)
}

/// The `?` of `/搜尋?page=2`.
fn query(cells: &Cells, question: usize) -> Option<Range<usize>> {
    let key_end = cells.skip(question + 1, Cell::is_word);
    (key_end > question + 1 && cells.char_at(key_end) == '=').then_some(question..question + 1)
}

/// The colon of `**日記: 開啟今天的日記**` within a sentence, which names a command in a palette.
fn command_colon(cells: &Cells, opener: usize) -> Option<Range<usize>> {
    cells.before(opener).next()?;
    let closer = cells.skip(opener + 1, |cell| cell.role == Role::Text);
    if closer - opener > LONGEST_VALUE * 2
        || cells.all().get(closer)?.role != Role::Close(Inline::Strong)
    {
        return None;
    }
    let colon = (opener + 1..closer).find(|&index| cells.starts_with(index, ": "))?;
    Some(colon..colon + 1)
}
