//! Syntax within a line: URLs, tags, markers, emoji, addresses and calls.

use std::ops::Range;

use super::closed;
use crate::format::cells::{Cell, Cells, Role};

const EMOTICONS: [&str; 12] = [
    ":-)", ":-(", ";-)", ":-D", ":-P", ":)", ":(", ";)", ":D", ":P", ":p", ":/",
];

/// A run of cells that is syntax.
struct Syntax {
    cells: Range<usize>,
    needs_space_before: bool,
    needs_space_after: bool,
}

impl Syntax {
    fn new(cells: Range<usize>) -> Self {
        Self {
            cells,
            needs_space_before: false,
            needs_space_after: false,
        }
    }

    fn between_spaces(self) -> Self {
        self.after_space().before_space()
    }

    fn after_space(mut self) -> Self {
        self.needs_space_before = true;
        self
    }

    fn before_space(mut self) -> Self {
        self.needs_space_after = true;
        self
    }
}

pub fn mark(cells: &mut Cells) {
    let mut index = 0;
    while index < cells.len() {
        keep_needed_spaces(cells, index);
        let Some(syntax) = syntax_at(cells, index) else {
            index += 1;
            continue;
        };
        if syntax.needs_space_before {
            cells.keep_space_before(syntax.cells.start);
        }
        if syntax.needs_space_after {
            cells.keep_space_after(syntax.cells.end - 1);
        }
        index = syntax.cells.end.max(index + 1);
        cells.protect(syntax.cells);
    }
}

fn keep_needed_spaces(cells: &mut Cells, index: usize) {
    let cell = &cells[index];
    // Text that touches these may become a table or emphasis, and GitHub opens math only after a space.
    let is_math = cell.role == Role::Neutral && cell.written == '$';
    if is_math || matches!(cell.c, '|' | '*' | '_' | '~' | '=' | '+') {
        cells.keep_space_before(index);
        cells.keep_space_after(index);
    } else if cell.role == Role::Neutral && matches!(cell.written, '{' | '^') {
        cells.keep_space_before(index);
    }
}

fn syntax_at(cells: &Cells, index: usize) -> Option<Syntax> {
    let follows_gap = || cells.before(index).next().is_none_or(Cell::is_gap);
    let precedes_gap = || cells.all().get(index + 1).is_none_or(Cell::is_gap);
    let to_gap = || index..cells.skip(index, |cell| !cell.is_gap());
    let next = cells.char_at(index + 1);
    match cells[index].c {
        ':' if cells.starts_with(index, "://") => {
            let scheme = cells.skip_back(index, |cell| cell.c.is_ascii_alphanumeric());
            Some(Syntax::new(scheme..to_gap().end).between_spaces())
        }
        'w' if cells.starts_with(index, "www.") && !follows_word(cells, index) => {
            Some(Syntax::new(to_gap()).between_spaces())
        }
        '#' if follows_gap() && !precedes_gap() => Some(Syntax::new(to_gap()).between_spaces()),
        '^' if follows_gap() && next.is_ascii_alphanumeric() => {
            Some(Syntax::new(to_gap()).after_space())
        }
        '{' => Some(Syntax::new(index..closed(cells, index, '}')?).after_space()),
        '[' if next == '!' || index == 0 => {
            Some(Syntax::new(bracketed(cells, index)?).before_space())
        }
        '[' => bracketed(cells, index).map(Syntax::new),
        c @ ('.' | ':') if next == c => {
            Some(Syntax::new(index..cells.skip(index, |cell| cell.c == c)))
        }
        ';' => emoticon(cells, index).map(Syntax::new),
        ':' => emoticon(cells, index)
            .or_else(|| emoji_or_role(cells, index))
            .map(Syntax::new),
        '!' if cells.starts_with(index, "![[") => Some(Syntax::new(index..index + 1)),
        '@' => address(cells, index)
            .or_else(|| import(cells, index))
            .map(|it| Syntax::new(it).between_spaces()),
        '(' => parenthesized(cells, index).map(Syntax::new),
        _ => None,
    }
}

fn follows_word(cells: &Cells, index: usize) -> bool {
    cells.all()[..index].last().is_some_and(Cell::is_word)
}

fn holds(cells: &Cells, range: Range<usize>, text: &str) -> bool {
    let last_start = range.end.saturating_sub(text.len() - 1);
    (range.start..last_start).any(|index| cells.starts_with(index, text))
}

/// `[1]`, `[^x]:`, `[!NOTE]`, a task box, `[key:: value]`, or a label that is defined elsewhere.
fn bracketed(cells: &Cells, index: usize) -> Option<Range<usize>> {
    let end = closed(cells, index, ']')?;
    let inside = &cells.all()[index + 1..end - 1];
    let is_in_citation = |cell: &Cell| cell.c.is_ascii_digit() || ", -".contains(cell.c);
    let is_marker = matches!(cells.char_at(index + 1), '^' | '!' | '@')
        || inside.len() == 1
        || inside.iter().all(is_in_citation);
    // `[text](中文 name.md)` is a link that its author has yet to repair.
    if !is_marker
        && cells.char_at(end) == '('
        && let Some(destination_end) = closed(cells, end, ')')
    {
        return Some(index..destination_end);
    }
    let is_label = cells.char_before(index) == ']';
    if !is_marker && !is_label && !holds(cells, index..end, "::") {
        return None;
    }
    let starts_line = cells.before(index).next().is_none();
    let has_suffix = starts_line && matches!(cells.char_at(end), ':' | '+' | '-');
    Some(index..end + usize::from(has_suffix))
}

fn emoticon(cells: &Cells, index: usize) -> Option<Range<usize>> {
    let face = EMOTICONS
        .iter()
        .find(|face| cells.starts_with(index, face))?;
    let end = index + face.len();
    let ends_face = |cell: &Cell| cell.is_gap() || ")）」』，。；？！、".contains(cell.c);
    let after = cells.all().get(end);
    after.is_none_or(ends_face).then_some(index..end)
}

/// `:smile:`, or the start of `:badge[text]`.
fn emoji_or_role(cells: &Cells, index: usize) -> Option<Range<usize>> {
    let is_lower = |cell: &Cell| cell.c.is_ascii_lowercase();
    let end = cells.skip(index + 1, |cell| {
        is_lower(cell) || cell.c.is_ascii_digit() || "_+-".contains(cell.c)
    });
    let is_numeric_emoji = [":+1:", ":-1:", ":100:"]
        .iter()
        .any(|emoji| cells.starts_with(index, emoji));
    let is_name = is_numeric_emoji || cells.all()[index + 1..end].iter().any(is_lower);
    match cells.char_at(end) {
        ':' if is_name && !cells.starts_with(end, "://") => Some(index..end + 1),
        '[' | '{' if is_name => Some(index..end),
        _ => None,
    }
}

/// An e-mail address, from its `@`.
fn address(cells: &Cells, at: usize) -> Option<Range<usize>> {
    let start = cells.skip_back(at, |cell| cell.is_word() || ".+-".contains(cell.c));
    let end = cells.skip(at + 1, |cell| cell.is_word() || ".-".contains(cell.c));
    if start == at || end == at + 1 {
        return None;
    }
    Some(start..cells.skip_back(end, |cell| cell.c == '.'))
}

/// `@docs/rules.md`, which an agent's client reads up to the next space, or a mention of a person.
fn import(cells: &Cells, at: usize) -> Option<Range<usize>> {
    let end = cells.skip(at + 1, |cell| !cell.is_gap());
    let is_path = (at..end).any(|index| {
        cells[index].c == '/'
            || cells[index].c == '.' && cells.char_at(index + 1).is_ascii_alphabetic()
    });
    let name_end = cells.skip(at + 1, |cell| cell.is_word() || cell.c == '-');
    (end > at + 1).then_some(at..if is_path { end } else { name_end })
}

/// A call's arguments, part of a file's or folder's name, or `(key:: value)`.
fn parenthesized(cells: &Cells, index: usize) -> Option<Range<usize>> {
    let end = closed(cells, index, ')')?;
    let (next, after) = (cells.char_at(end), cells.char_at(end + 1));
    if next == '.' && after.is_ascii_alphanumeric()
        || matches!(next, '\\' | '/') && after.is_alphanumeric()
    {
        return Some(index..end + 1);
    }
    let is_call = follows_word(cells, index) && !has_unquoted_cjk(&cells.all()[index..end]);
    (is_call || holds(cells, index..end, ":: ")).then_some(index..end)
}

fn has_unquoted_cjk(cells: &[Cell]) -> bool {
    let mut quote = None;
    for cell in cells {
        match quote {
            Some(open) if cell.c == open => quote = None,
            Some(_) => {}
            None if matches!(cell.c, '"' | '\'') => quote = Some(cell.c),
            None if cell.is_cjk() => return true,
            None => {}
        }
    }
    false
}
