//! What its neighbours say about an ASCII mark in a Chinese or Japanese sentence.

use std::ops::Range;

use super::stops;
use crate::format::cells::{Cell, Cells, Role};
use crate::format::language::has_english_grammar;
use crate::format::pairs::{Pairs, is_closer, is_opener};
use crate::text::script;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Evidence {
    /// It punctuates the sentence, and becomes full-width.
    Cjk,
    /// No CJK is beside it, but code or a link is. So it is prose, and may follow its list.
    BesideCode,
    /// It stands between plain foreign words, and may be theirs. It stays, and holds its list.
    BetweenWords,
    /// It is no punctuation of this sentence, and stays whatever the others do.
    Foreign,
}

pub struct Scales<'a> {
    cells: &'a Cells,
    pairs: &'a Pairs,
    source: &'a str,
    stops: stops::Typing,
}

impl<'a> Scales<'a> {
    pub fn of(cells: &'a Cells, pairs: &'a Pairs, source: &'a str) -> Self {
        Self {
            cells,
            pairs,
            source,
            stops: stops::Typing::of(cells),
        }
    }

    pub fn weigh(&self, mark: Range<usize>) -> Evidence {
        let cells = self.cells;
        let (first, last) = (mark.start, mark.end - 1);
        let Some(previous) = cells.before(first).find(|cell| !cell.is_space()) else {
            return Evidence::Foreign;
        };
        let follows_opener =
            is_opener(previous.c) || previous.c == '"' && self.pairs.closer_of(first - 1).is_some();
        if follows_opener
            || self.pairs.is_in_foreign(first)
            || self.is_part_of_token(mark)
            || cells[first].c == '.' && !stops::is_stop(cells, first, &self.stops)
        {
            return Evidence::Foreign;
        }
        if previous.is_cjk() || is_closer(previous.c) && !previous.c.is_ascii() {
            return Evidence::Cjk;
        }
        let next = cells.after(last).find(|cell| !cell.is_space());
        // Mid-line, a comma or a colon after an English phrase leads back into the sentence.
        let may_end_phrase = next.is_none() || matches!(cells[first].c, '.' | '?' | '!');
        if may_end_phrase && ends_latin_phrase(cells, first) {
            Evidence::Foreign
        } else if next.is_none_or(Cell::is_cjk) {
            Evidence::Cjk
        } else if is_beside_code(cells, first) {
            Evidence::BesideCode
        } else {
            Evidence::BetweenWords
        }
    }

    /// `.env`, `vec!`, `!important`, `!=`, `1,200`, `host:port` or `mkfs.<type>`.
    fn is_part_of_token(&self, mark: Range<usize>) -> bool {
        let cells = self.cells;
        let (first, last) = (mark.start, mark.end - 1);
        let (before, after) = (cells.before(first).next(), cells.after(last).next());
        if before.is_some_and(Cell::is_space) && after.is_some_and(|cell| cell.c.is_ascii()) {
            return true;
        }
        let (left, right) = (cells.char_before(first), cells.char_at(mark.end));
        if right == '=' || left.is_ascii_alphanumeric() && self.is_placeholder(mark.end) {
            return true;
        }
        // `=?` or `!~`. Names end in `++`, `#` and `%`, and a list may hold any symbol.
        let follows_symbol = "=+*&\\^$|".contains(left) && !cells.ends_with(first, "++");
        if !matches!(cells[last].c, ',' | '.') && (follows_symbol || matches!(right, '~' | ']')) {
            return true;
        }
        match cells[last].c {
            '!' => right.is_ascii_lowercase() || ends_name(cells, mark),
            ':' => left.is_ascii_graphic() && right.is_ascii_graphic(),
            ',' => {
                let digits = cells.skip(mark.end, |cell| cell.c.is_ascii_digit()) - mark.end;
                left.is_ascii_digit() && digits == 3
            }
            _ => false,
        }
    }

    /// Markdown takes `<name>` for a tag.
    fn is_placeholder(&self, index: usize) -> bool {
        const FOLLOW_A_MARK: [&str; 4] = ["</", "<br", "<sup", "<!"];
        let Some(cell) = self.cells.all().get(index) else {
            return false;
        };
        let starts_with = |start: &&str| self.source[cell.span.clone()].starts_with(start);
        cell.role == Role::Tag && cell.written == '<' && !FOLLOW_A_MARK.iter().any(starts_with)
    }
}

/// `vec!` and `Yahoo!` are names. A capitalized word that ends its line is only exclaimed.
fn ends_name(cells: &Cells, mark: Range<usize>) -> bool {
    let start = cells.skip_back(mark.start, Cell::is_word);
    let word = &cells.all()[start..mark.start];
    if !word.iter().any(|cell| cell.c.is_ascii_alphabetic()) {
        return false;
    }
    !word[0].c.is_ascii_uppercase() || cells.has_text_after(mark.end - 1)
}

fn is_beside_code(cells: &Cells, mark: usize) -> bool {
    let previous = cells.all()[..mark].iter().rfind(|cell| !cell.is_space());
    let next = cells.all()[mark + 1..].iter().find(|cell| !cell.is_space());
    previous.is_some_and(Cell::ends_item) || next.is_some_and(Cell::starts_item)
}

/// Whether the text since the last CJK is a foreign sentence, so that the mark is its own. That takes
/// four words, or fewer with English grammar or with a colon that introduces them.
fn ends_latin_phrase(cells: &Cells, mark: usize) -> bool {
    const LONGEST: usize = 200;
    let is_foreign = |cell: &&Cell| !cell.is_cjk() && !"，。、；？！）".contains(cell.c);
    let mut phrase: Vec<char> = cells
        .before(mark)
        .take(LONGEST)
        .take_while(is_foreign)
        .map(|cell| cell.c)
        .collect();
    phrase.reverse();
    let phrase = String::from_iter(phrase);
    let words = phrase
        .split(' ')
        .filter(|word| word.contains(script::is_latin))
        .count();
    let is_introduced = phrase.trim_start().starts_with([':', '：']);
    words >= 4 || words >= 2 && has_english_grammar(&phrase) || words >= 1 && is_introduced
}
