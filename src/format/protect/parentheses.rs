//! Parentheses that are no punctuation though they hold CJK: calls, formulas and faces.

use std::ops::Range;

use super::closed;
use crate::format::cells::{Cell, Cells, NO_CHAR};
use crate::format::context::Context;

/// Functions of SQL, spreadsheets and most languages, which prose names without backticks.
const FUNCTIONS: &str = "count sum avg max min len length size sizeof typeof abs sqrt log ln exp \
    sin cos tan floor ceil round mod concat substr substring trim print printf println \
    range int str float if hash md5 sha1 sha256 base64";
const OPERATORS: &str = "+*/=<>~^%&|×÷→←⇒";

/// The parentheses that open at `opener`, if they are typed or drawn.
pub fn typed(cells: &Cells, opener: usize, context: &Context) -> Option<Range<usize>> {
    let end = closed(cells, opener, ')')?;
    let inside = &cells.all()[opener + 1..end - 1];
    if !inside.iter().any(Cell::is_cjk) {
        return None;
    }
    let is_typed = is_call(cells, opener, inside, context)
        || touches_operator(cells, opener..end)
        || inside.iter().any(|cell| cell.c == '=')
        || is_face(inside);
    is_typed.then_some(opener..end)
}

/// `SUM(金额)` is a call, while `JVM(内存)` is a gloss. The name or the arguments must tell.
fn is_call(cells: &Cells, opener: usize, arguments: &[Cell], context: &Context) -> bool {
    let start = cells.skip_back(opener, Cell::is_word);
    let name: String = cells.all()[start..opener]
        .iter()
        .map(|cell| cell.c)
        .collect();
    if !name.contains(|c: char| c.is_ascii_alphabetic()) {
        return false;
    }
    let is_method = cells.char_before(start) == '.';
    let is_camel_case =
        name.starts_with(char::is_lowercase) && name.contains(|c: char| c.is_ascii_uppercase());
    let is_ascii = |argument: &[Cell]| !argument.is_empty() && !argument.iter().any(Cell::is_cjk);
    is_method
        || is_camel_case
        || name.len() == 1
        || name.contains('_')
        || FUNCTIONS
            .split(' ')
            .any(|known| known.eq_ignore_ascii_case(&name))
        || arguments.iter().any(|cell| OPERATORS.contains(cell.c))
        || arguments.split(|cell| cell.c == ',').any(is_ascii)
        || context.calls(&name)
}

/// `4~(3+標頭長度)`, `名稱 + 版本(主版號)` or `(甲)->(乙)`.
fn touches_operator(cells: &Cells, pair: Range<usize>) -> bool {
    const LONGEST_TERM: usize = 6;
    let name = cells.skip_back(pair.start, Cell::is_cjk);
    let is_spaced_term = pair.start - name <= LONGEST_TERM && cells.char_before(name) == ' ';
    let term = if is_spaced_term { name } else { pair.start };
    let before = cells.skip_back(term, Cell::is_space);
    let after = cells.skip(pair.end, Cell::is_space);
    // A spaced hyphen is a dash.
    let touches_minus = cells.char_before(pair.start) == '-' || cells.char_at(pair.end) == '-';
    touches_minus
        || cells.char_before(pair.start) == '$'
        || cells.starts_with(after, "->")
        || OPERATORS.contains(cells.char_before(before))
        || OPERATORS.contains(cells.char_at(after))
}

/// `(^ー^)`: a character or two among at least as many symbols.
fn is_face(inside: &[Cell]) -> bool {
    let is_stroke = |cell: &&Cell| matches!(cell.c, 'ー' | 'ｰ' | 'ﾟ' | 'ﾞ');
    let is_symbol = |cell: &&Cell| {
        is_stroke(cell) || cell.c != NO_CHAR && !cell.c.is_alphanumeric() && !cell.is_gap()
    };
    let cjk = inside
        .iter()
        .filter(|cell| cell.is_cjk() && !is_stroke(cell));
    let (cjk, symbols) = (cjk.count(), inside.iter().filter(is_symbol).count());
    cjk <= 2 && symbols >= cjk
}
