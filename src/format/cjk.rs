//! ASCII marks become full-width in Chinese and Japanese sentences.

use std::ops::Range;

use super::Context;
use super::cells::{Cell, Cells, Role};
use super::pairs::{Pairs, is_closer, is_opener};
use super::sentences::{Language, Sentence, ends_abbreviation};
use crate::config::Marks;
use crate::text::script;

pub fn convert(cells: &mut Cells, pairs: &Pairs, sentence: &Sentence, context: &Context) {
    let (marks, is_japanese) = match sentence.language {
        Language::Chinese => (&context.options.chinese, false),
        Language::Japanese => (&context.options.japanese, true),
        Language::Latin => return,
    };
    let last_shown = cells
        .all()
        .iter()
        .rev()
        .find(|cell| cell.is_visible() && !cell.is_gap());
    let ends_in_ascii = last_shown.is_some_and(|cell| matches!(cell.c, '.' | '?' | '!'));
    let mut converted = Vec::new();
    // Brackets go first, since a mark after a full-width closer converts too.
    for opener in sentence.cells.clone() {
        let Some(closer) = pairs
            .closer_of(opener)
            .filter(|&closer| cells[closer].role == Role::Text && pairs.holds_cjk(opener))
        else {
            continue;
        };
        let has_corners = marks.corner_quotes && (is_japanese || !context.is_simplified);
        let (open, close) = match cells[opener].text() {
            Some('(' | '（')
                if marks.parentheses && (cells[opener].c == '(' || cells[closer].c == ')') =>
            {
                ('（', '）')
            }
            Some('“' | '"') if has_corners => ('「', '」'),
            Some('‘') if has_corners => ('『', '』'),
            _ => continue,
        };
        cells.replace(opener, open);
        cells.replace(closer, close);
        converted.extend([opener, closer]);
    }
    let mut index = sentence.cells.start;
    while index < sentence.cells.end {
        let is_exclamation = |cell: &Cell| matches!(cell.text(), Some('?' | '!'));
        let run = index..cells.skip(index, is_exclamation).max(index + 1);
        let wide =
            |cells: &Cells, index: usize| full_width(cells[index].text()?, marks, is_japanese);
        if run.clone().all(|index| wide(cells, index).is_some())
            && belongs_to_cjk(cells, pairs, run.clone(), ends_in_ascii)
        {
            for index in run.clone() {
                cells.replace(index, wide(cells, index).unwrap_or(cells[index].c));
                converted.push(index);
            }
        }
        index = run.end;
    }
    converted
        .into_iter()
        .for_each(|index| delete_spaces_around(cells, index));
}

fn full_width(c: char, marks: &Marks, is_japanese: bool) -> Option<char> {
    let (wide, is_on) = match c {
        ',' => (if is_japanese { '、' } else { '，' }, marks.comma),
        '.' => ('。', marks.period),
        ';' => ('；', marks.semicolon),
        ':' => ('：', marks.colon.unwrap_or(!is_japanese)),
        '?' => ('？', marks.question),
        '!' => ('！', marks.exclamation),
        _ => return None,
    };
    is_on.then_some(wide)
}

fn belongs_to_cjk(
    cells: &Cells,
    pairs: &Pairs,
    run: Range<usize>,
    block_ends_in_ascii: bool,
) -> bool {
    let (before, after) = (cells.before(run.start), cells.after(run.end - 1));
    let (touching_before, touching_after) = (before.clone().next(), after.clone().next());
    let Some(previous) = before.clone().find(|cell| !cell.is_space()) else {
        return false;
    };
    let next = after.clone().find(|cell| !cell.is_space());
    let follows_opener = is_opener(previous.c)
        || run.start > 0 && previous.c == '"' && pairs.closer_of(run.start - 1).is_some();
    let starts_word = touching_before.is_some_and(Cell::is_space)
        && touching_after.is_some_and(|cell| cell.c.is_ascii());
    if follows_opener || starts_word || pairs.is_in_foreign(run.start) {
        return false;
    }
    let is_cjk = |cell: Option<&Cell>| cell.is_some_and(|cell| script::is_cjk(cell.c));
    if cells[run.start].c == '.' {
        let is_final = touching_after.is_none_or(|cell| cell.is_gap() || is_closer(cell.c));
        let is_between_cjk =
            block_ends_in_ascii && is_cjk(touching_before) && is_cjk(touching_after);
        if !is_final && !is_between_cjk
            || ends_abbreviation(cells, run.start)
            || next.is_some() && ends_integer(cells, run.start)
        {
            return false;
        }
    }
    script::is_cjk(previous.c)
        || is_closer(previous.c) && !previous.c.is_ascii()
        || is_cjk(next)
        || next.is_none() && !ends_latin_phrase(before)
}

/// `第 1. 步` numbers a step, while `版本 1.2. 接著` ends a sentence.
fn ends_integer(cells: &Cells, dot: usize) -> bool {
    let start = cells.skip_back(dot, |cell| cell.c.is_ascii_digit());
    start < dot
        && !start
            .checked_sub(1)
            .is_some_and(|index| cells[index].c == '.' || cells[index].c.is_ascii_alphabetic())
}

/// Whether four Latin words come directly before, so that the mark is theirs.
fn ends_latin_phrase<'a>(before: impl Iterator<Item = &'a Cell>) -> bool {
    let phrase = before
        .map(|cell| cell.c)
        .take_while(|&c| script::is_latin(c) || c.is_ascii_digit() || " '’-,".contains(c));
    phrase
        .collect::<String>()
        .split(' ')
        .filter(|word| word.chars().any(script::is_latin))
        .count()
        >= 4
}

/// A full-width mark brings its own spacing. Spaces at a line's edge, or that syntax needs, stay.
fn delete_spaces_around(cells: &mut Cells, mark: usize) {
    let is_space = |cell: &Cell| cell.role == Role::Text && cell.is_space();
    let start = cells.skip_back(mark, is_space);
    if cells
        .before(start)
        .next()
        .is_some_and(|cell| !cell.needs_space_after)
    {
        cells.delete(start..mark);
    }
    let end = cells.skip(mark + 1, is_space);
    if cells
        .after(end - 1)
        .next()
        .is_some_and(|cell| !cell.needs_space_before)
    {
        cells.delete(mark + 1..end);
    }
}
