//! ASCII marks become full-width in Chinese and Japanese sentences.

use std::ops::Range;

use super::cells::{Cell, Cells, Role};
use super::context::Context;
use super::pairs::{Pairs, is_closer, is_opener};
use super::sentences::{Language, Sentence, ends_abbreviation};
use crate::config::Marks;
use crate::text::script;

/// The full-width forms that one language has on this page.
struct Style<'a> {
    marks: &'a Marks,
    is_japanese: bool,
    has_corner_quotes: bool,
}

impl<'a> Style<'a> {
    fn of(language: Language, context: &Context<'a>) -> Option<Self> {
        let marks = match language {
            Language::Chinese => &context.options.chinese,
            Language::Japanese => &context.options.japanese,
            Language::Latin => return None,
        };
        let is_japanese = language == Language::Japanese;
        Some(Self {
            marks,
            is_japanese,
            has_corner_quotes: marks.corner_quotes && (is_japanese || !context.is_simplified),
        })
    }

    /// `None` if the mark stays.
    fn mark(&self, c: char) -> Option<char> {
        let marks = self.marks;
        match c {
            ',' if marks.comma && self.is_japanese => Some('、'),
            ',' if marks.comma => Some('，'),
            '.' if marks.period => Some('。'),
            ';' if marks.semicolon => Some('；'),
            ':' if marks.colon.unwrap_or(!self.is_japanese) => Some('：'),
            '?' if marks.question => Some('？'),
            '!' if marks.exclamation => Some('！'),
            _ => None,
        }
    }

    /// `None` if the pair stays.
    fn pair(&self, opener: char, closer: char) -> Option<[char; 2]> {
        match (opener, closer) {
            ('(', _) | ('（', ')') if self.marks.parentheses => Some(['（', '）']),
            ('“' | '"', _) if self.has_corner_quotes => Some(['「', '」']),
            ('‘', _) if self.has_corner_quotes => Some(['『', '』']),
            _ => None,
        }
    }
}

pub fn convert(cells: &mut Cells, pairs: &Pairs, sentence: &Sentence, context: &Context) {
    let Some(style) = Style::of(sentence.language, context) else {
        return;
    };
    let mut conversion = Conversion {
        block_ends_in_ascii: ends_in_ascii(cells),
        cells,
        pairs,
        style,
        converted: Vec::new(),
    };
    // Brackets go first, since a mark after a full-width closer converts too.
    conversion.convert_pairs(sentence.cells.clone());
    conversion.convert_marks(sentence.cells.clone());
    for index in conversion.converted {
        delete_spaces_around(cells, index);
    }
}

fn ends_in_ascii(cells: &Cells) -> bool {
    let mut all = cells.all().iter();
    let last = all.rfind(|cell| cell.is_visible() && !cell.is_gap());
    last.is_some_and(|cell| matches!(cell.c, '.' | '?' | '!'))
}

/// The work on one sentence.
struct Conversion<'a> {
    cells: &'a mut Cells,
    pairs: &'a Pairs,
    style: Style<'a>,
    block_ends_in_ascii: bool,
    converted: Vec<usize>,
}

impl Conversion<'_> {
    fn replace(&mut self, index: usize, c: char) {
        self.cells.replace(index, c);
        self.converted.push(index);
    }

    fn convert_pairs(&mut self, sentence: Range<usize>) {
        for opener in sentence {
            if let Some(closer) = self.pairs.closer_of(opener)
                && self.pairs.holds_cjk(opener)
                && let Some(open) = self.cells[opener].text()
                && let Some(close) = self.cells[closer].text()
                && let Some([open, close]) = self.style.pair(open, close)
            {
                self.replace(opener, open);
                self.replace(closer, close);
            }
        }
    }

    fn convert_marks(&mut self, sentence: Range<usize>) {
        let is_exclamation = |cell: &Cell| matches!(cell.text(), Some('?' | '!'));
        let mut index = sentence.start;
        while index < sentence.end {
            // `?!` changes as one mark.
            let run = index..self.cells.skip(index, is_exclamation).max(index + 1);
            index = run.end;
            if run.clone().all(|at| self.wide_form(at).is_some())
                && self.belongs_to_cjk(run.clone())
            {
                for at in run {
                    if let Some(wide) = self.wide_form(at) {
                        self.replace(at, wide);
                    }
                }
            }
        }
    }

    fn wide_form(&self, index: usize) -> Option<char> {
        self.style.mark(self.cells[index].text()?)
    }

    fn belongs_to_cjk(&self, run: Range<usize>) -> bool {
        let cells = &*self.cells;
        let (first, last) = (run.start, run.end - 1);
        let Some(previous) = cells.before(first).find(|cell| !cell.is_space()) else {
            return false;
        };
        let follows_opener =
            is_opener(previous.c) || previous.c == '"' && self.pairs.closer_of(first - 1).is_some();
        let starts_word = cells.before(first).next().is_some_and(Cell::is_space)
            && cells
                .after(last)
                .next()
                .is_some_and(|cell| cell.c.is_ascii());
        if follows_opener || starts_word || self.pairs.is_in_foreign(first) {
            return false;
        }
        if cells[first].c == '.' && !self.is_full_stop(first) {
            return false;
        }
        if previous.is_cjk() || is_closer(previous.c) && !previous.c.is_ascii() {
            return true;
        }
        match cells.after(last).find(|cell| !cell.is_space()) {
            Some(next) => next.is_cjk(),
            None => !ends_latin_phrase(cells, first),
        }
    }

    fn is_full_stop(&self, dot: usize) -> bool {
        let cells = &*self.cells;
        let (before, after) = (cells.before(dot).next(), cells.after(dot).next());
        let is_final = after.is_none_or(|cell| cell.is_gap() || is_closer(cell.c));
        let is_between_cjk = before.is_some_and(Cell::is_cjk) && after.is_some_and(Cell::is_cjk);
        let is_mid_line = cells.after(dot).any(|cell| !cell.is_space());
        if ends_abbreviation(cells, dot) || is_mid_line && ends_integer(cells, dot) {
            return false;
        }
        is_final || is_between_cjk && self.block_ends_in_ascii
    }
}

/// `第 1. 步` numbers a step, while `版本 1.2. 接著` ends a sentence.
fn ends_integer(cells: &Cells, dot: usize) -> bool {
    let start = cells.skip_back(dot, |cell| cell.c.is_ascii_digit());
    let before = cells.char_before(start);
    start < dot && before != '.' && !before.is_ascii_alphabetic()
}

/// Whether four Latin words come directly before the mark, so that it is theirs.
fn ends_latin_phrase(cells: &Cells, mark: usize) -> bool {
    let is_in_phrase =
        |c: &char| script::is_latin(*c) || c.is_ascii_digit() || " '’-,".contains(*c);
    let characters = cells.before(mark).map(|cell| cell.c);
    let phrase: String = characters.take_while(is_in_phrase).collect();
    let words = phrase.split(' ');
    words.filter(|word| word.contains(script::is_latin)).count() >= 4
}

/// A full-width mark brings its own spacing. Spaces at a line's edge, or that syntax needs, stay.
fn delete_spaces_around(cells: &mut Cells, mark: usize) {
    let is_space = |cell: &Cell| cell.role == Role::Text && cell.is_space();
    let start = cells.skip_back(mark, is_space);
    let previous = cells.before(start).next();
    if previous.is_some_and(|cell| !cell.needs_space_after) {
        cells.delete(start..mark);
    }
    let end = cells.skip(mark + 1, is_space);
    let next = cells.after(end - 1).next();
    if next.is_some_and(|cell| !cell.needs_space_before) {
        cells.delete(mark + 1..end);
    }
}
