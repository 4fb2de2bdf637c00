//! ASCII marks become full-width in Chinese and Japanese sentences.
//!
//! `evidence` weighs each mark by its neighbours, `together` lets the marks of one list agree, and
//! `style` names the forms that they take.

mod evidence;
mod stops;
mod style;
mod together;

use std::ops::Range;

use evidence::{Evidence, Scales};
use style::Style;

use super::cells::{Cell, Cells, Role};
use super::context::Context;
use super::pairs::Pairs;
use super::sentences::Sentence;
use crate::page::Inline;

/// An ASCII mark in a Chinese or Japanese sentence. A run such as `?!` is one mark.
struct Mark<'a> {
    cells: Range<usize>,
    style: Style<'a>,
    evidence: Evidence,
}

pub fn convert(cells: &mut Cells, pairs: &Pairs, sentences: &[Sentence], context: &Context) {
    let styled = sentences.iter().filter_map(|sentence| {
        let style = Style::of(sentence.language, context)?;
        Some((sentence.cells.clone(), style))
    });
    // Brackets go first, since a mark after a full-width closer converts too.
    let mut converted = Vec::new();
    for (sentence, style) in styled.clone() {
        converted.extend(convert_pairs(cells, pairs, sentence, style));
    }
    let scales = Scales::of(cells, pairs, context.source);
    let mut marks = Vec::new();
    for (sentence, style) in styled {
        marks.extend(runs(cells, sentence).into_iter().map(|run| Mark {
            evidence: scales.weigh(run.clone()),
            cells: run,
            style,
        }));
    }
    together::agree(&mut marks, cells, pairs);
    for mark in marks {
        if mark.evidence == Evidence::Cjk && convert_mark(cells, &mark) {
            converted.extend(mark.cells);
        }
    }
    for index in converted {
        delete_spaces_around(cells, index);
    }
}

/// Returns the cells that changed.
fn convert_pairs(
    cells: &mut Cells,
    pairs: &Pairs,
    sentence: Range<usize>,
    style: Style,
) -> Vec<usize> {
    let mut converted = Vec::new();
    for opener in sentence {
        if let Some(closer) = pairs.closer_of(opener)
            && pairs.holds_cjk(opener)
            && !is_markup(cells, opener, closer)
            && let Some(open) = cells[opener].text()
            && let Some(close) = cells[closer].text()
            && let Some([open, close]) = style.pair(open, close)
        {
            cells.replace(opener, open);
            cells.replace(closer, close);
            converted.extend([opener, closer]);
        }
    }
    converted
}

/// Whether other syntax needs the pair in ASCII. An ASCII bracket opens a bare URL or math as a space
/// does, and some tools read `(**…**)` and `(~~…~~)` as their own marks.
fn is_markup(cells: &Cells, opener: usize, closer: usize) -> bool {
    let inside = &cells.all()[opener + 1..closer];
    let is_one_span = match inside {
        [first, middle @ .., last] => match first.role {
            Role::Open(style) if style != Inline::Link => {
                last.role == Role::Close(style) && middle.iter().all(|cell| cell.role != last.role)
            }
            _ => false,
        },
        _ => false,
    };
    is_one_span
        || inside
            .first()
            .is_some_and(|cell| cell.role == Role::Neutral && cell.needs_space_before)
}

/// The ASCII marks of a sentence. Those that may not be edited count too, as part of a list.
fn runs(cells: &Cells, sentence: Range<usize>) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let mut start = sentence.start;
    while start < sentence.end {
        let exclamations = cells.skip(start, |cell| matches!(cell.c, '?' | '!'));
        let end = exclamations.max(start + 1);
        if matches!(cells[start].c, ',' | '.' | ';' | ':' | '?' | '!') {
            runs.push(start..end);
        }
        start = end;
    }
    runs
}

/// False if any part of it is switched off, or may not be edited.
fn convert_mark(cells: &mut Cells, mark: &Mark) -> bool {
    let wide_form = |index: usize| mark.style.mark(cells[index].text()?);
    let forms: Option<Vec<char>> = mark.cells.clone().map(wide_form).collect();
    let Some(forms) = forms else {
        return false;
    };
    for (index, wide) in mark.cells.clone().zip(forms) {
        cells.replace(index, wide);
    }
    true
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
