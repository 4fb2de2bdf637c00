//! Which dots end a sentence. Others join a name, shorten a word or follow a label's number.

use crate::format::cells::{Cell, Cells, NO_CHAR, Role};
use crate::format::pairs::is_closer;
use crate::format::sentences::ends_abbreviation;
use crate::text::script;

const NUMERALS: &str = "零一二三四五六七八九十百ⅠⅡⅢⅣⅤⅥⅦⅧⅨⅩ①②③④⑤⑥⑦⑧⑨⑩";
/// As in `图`, `引理` or `チェックポイント`.
const LONGEST_LABEL_NAME: usize = 10;
/// No sentence opens with one of these, so a dot before it has ended none.
const PARTICLES: &str = "のをがはにへとや的等";

/// How a block's writer types stops.
pub struct Typing {
    ends_in_ascii: bool,
    has_wide_stop: bool,
    /// The position of the last cell that is no space.
    last: usize,
}

impl Typing {
    pub fn of(cells: &Cells) -> Self {
        let last = cells
            .all()
            .iter()
            .rposition(|cell| cell.is_visible() && !cell.is_gap())
            .unwrap_or_default();
        Self {
            ends_in_ascii: matches!(cells.char_at(last), '.' | '?' | '!'),
            has_wide_stop: cells.all().iter().any(|cell| matches!(cell.c, '。' | '．')),
            last,
        }
    }
}

pub fn is_stop(cells: &Cells, dot: usize, typing: &Typing) -> bool {
    if ends_abbreviation(cells, dot) || ends_label(cells, dot) {
        return false;
    }
    if cells.has_text_after(dot) && (ends_integer(cells, dot) || ends_lead_in(cells, dot)) {
        return false;
    }
    // No list of abbreviations is whole, so after a Latin word the dot needs evidence.
    let previous = cells.before(dot).next().map_or(NO_CHAR, |cell| cell.c);
    if (script::is_latin(previous) || previous.is_ascii_digit()) && dot < typing.last {
        let next = cells.after(dot).find(|cell| !cell.is_space());
        if typing.has_wide_stop
            || !typing.ends_in_ascii
            || next.is_some_and(|cell| PARTICLES.contains(cell.c))
        {
            return false;
        }
    }
    let Some(after) = cells.after(dot).next() else {
        return true;
    };
    let is_cited = script::is_cjk(previous) && after.role == Role::Neutral && after.written == '[';
    if after.is_gap() || is_closer(after.c) || is_cited {
        return true;
    }
    // `約翰.史密斯` is a name, unless its writer ends sentences with a dot.
    let follows_text = cells.before(dot).next().is_some_and(ends_cjk_text);
    typing.ends_in_ascii && follows_text && after.is_cjk()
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

/// A number that opens its line, alone or with a short name: `2.1.`, `三.`, `第一步.` or `引理 3.4 (收敛).`.
fn ends_label(cells: &Cells, dot: usize) -> bool {
    const LONGEST_LABEL: usize = 40;
    let is_digit = |c: char| c.is_ascii_digit() || NUMERALS.contains(c);
    let mut lead: Vec<char> = cells
        .before(dot)
        .take(LONGEST_LABEL + 1)
        .map(|cell| cell.c)
        .collect();
    lead.reverse();
    let is_whole = lead.len() <= LONGEST_LABEL;
    let lead = String::from_iter(lead);
    let label = match lead.rsplit_once(['(', '（']) {
        Some((label, _)) if lead.ends_with([')', '）']) => label.trim(),
        _ => lead.trim(),
    };
    let is_ordinal = label.strip_prefix('第').is_some_and(|rest| {
        rest.trim_start().starts_with(is_digit)
            && rest
                .trim_start_matches(|c| is_digit(c) || c == ' ')
                .chars()
                .count()
                <= 2
    });
    let name = label.trim_end_matches(|c| is_digit(c) || matches!(c, '.' | '-' | ' '));
    let is_name = name.chars().count() <= LONGEST_LABEL_NAME
        && name.chars().all(|c| c.is_alphanumeric() || c == ' ');
    let ends_bold = cells.all().get(dot + 1).is_some_and(Cell::ends_item);
    is_whole
        && (is_ordinal || label.ends_with(is_digit) && is_name)
        && (ends_bold || cells.has_text_after(dot))
}

/// One short word after a mark or at the start of a line, such as `例.` or `证明.`, opens what follows.
fn ends_lead_in(cells: &Cells, dot: usize) -> bool {
    let start = cells.skip_back(dot, Cell::is_cjk);
    let before = cells.before(start).find(|cell| !cell.is_space());
    matches!(dot - start, 1 | 2) && before.is_none_or(|cell| "，。；：、,.;:(（".contains(cell.c))
}
