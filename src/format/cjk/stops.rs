//! Which dots end a sentence. Others join a name, shorten a word or follow a label's number.

use crate::format::cells::{Cell, Cells};
use crate::format::pairs::is_closer;
use crate::format::sentences::ends_abbreviation;

/// Words that lead into an example or a note.
const LEAD_INS: [&str; 7] = ["例", "如", "例如", "比如", "注", "註", "参考"];
const NUMERALS: &str = "零一二三四五六七八九十百ⅠⅡⅢⅣⅤⅥⅦⅧⅨⅩ①②③④⑤⑥⑦⑧⑨⑩";
/// As in `图`, `引理` or `リスト`.
const LONGEST_LABEL_NAME: usize = 4;

pub fn is_stop(cells: &Cells, dot: usize, block_ends_in_ascii: bool) -> bool {
    if ends_abbreviation(cells, dot) || ends_label(cells, dot) {
        return false;
    }
    if cells.has_text_after(dot) && (ends_integer(cells, dot) || ends_lead_in(cells, dot)) {
        return false;
    }
    let Some(after) = cells.after(dot).next() else {
        return true;
    };
    if after.is_gap() || is_closer(after.c) {
        return true;
    }
    // `約翰.史密斯` is a name, unless its writer ends sentences with a dot.
    let follows_text = cells.before(dot).next().is_some_and(ends_cjk_text);
    block_ends_in_ascii && follows_text && after.is_cjk()
}

/// CJK, a closer, a citation or a footnote's marker.
fn ends_cjk_text(cell: &Cell) -> bool {
    cell.is_cjk() || is_closer(cell.c) || matches!(cell.written, '[' | ']')
}

/// `第 1. 步` numbers a step, while `升級到 1.2. 接著` ends a sentence.
fn ends_integer(cells: &Cells, dot: usize) -> bool {
    let start = cells.skip_back(dot, |cell| cell.c.is_ascii_digit());
    let before = cells.char_before(start);
    start < dot && before != '.' && !before.is_ascii_alphabetic()
}

/// A number that opens its line, alone or after a short name: `2.1.`, `三.` or `引理 3.4.`.
fn ends_label(cells: &Cells, dot: usize) -> bool {
    let is_digit = |cell: &&Cell| cell.c.is_ascii_digit() || NUMERALS.contains(cell.c);
    let mut before = cells.before(dot).peekable();
    if before.next_if(is_digit).is_none() {
        return false;
    }
    let name = before
        .skip_while(|cell| is_digit(cell) || matches!(cell.c, '.' | '-'))
        .filter(|cell| !cell.is_space());
    let ends_bold = cells.all().get(dot + 1).is_some_and(Cell::ends_item);
    name.take(LONGEST_LABEL_NAME + 1).count() <= LONGEST_LABEL_NAME
        && (ends_bold || cells.has_text_after(dot))
}

fn ends_lead_in(cells: &Cells, dot: usize) -> bool {
    let word = cells.skip_back(dot, Cell::is_cjk)..dot;
    LEAD_INS
        .iter()
        .any(|known| cells.spells(word.clone(), known))
}
