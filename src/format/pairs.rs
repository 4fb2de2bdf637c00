//! The brackets, quotes, bold text and links of a block that open and close.

use super::cells::{Cells, Role};
use crate::page::Inline;
use crate::text::script;

const OPENERS: [char; 13] = [
    '(', '[', '（', '「', '『', '【', '《', '〈', '〔', '［', '“', '‘', '"',
];
const CLOSERS: [char; 13] = [
    ')', ']', '）', '」', '』', '】', '》', '〉', '〕', '］', '”', '’', '"',
];

/// Openers that wait longer than this many others are taken for strays.
const DEEPEST_SEARCH: usize = 8;

pub fn is_closer(c: char) -> bool {
    CLOSERS.contains(&c) || c == '\''
}

pub fn is_opener(c: char) -> bool {
    c != '"' && OPENERS.contains(&c)
}

/// Whether a parenthesis of the other width is the only closer that an opener gets. In `（1) 甲 2) 乙）` it is not.
fn completes_mixed_pair(cells: &Cells, opener: usize, closer: usize) -> bool {
    const REACH: usize = 300;
    let own_closer = match (cells[opener].c, cells[closer].c) {
        ('（', ')') => '）',
        ('(', '）') => ')',
        _ => return false,
    };
    let next = cells.all()[closer + 1..]
        .iter()
        .take(REACH)
        .find(|cell| cell.c == own_closer || cell.c == cells[opener].c);
    next.is_none_or(|cell| cell.c != own_closer)
        && !matches!(cells.char_at(closer - 1), ':' | ';' | '-')
}

pub struct Pairs {
    /// For an opener or closer, the position of its other half.
    partners: Vec<Option<usize>>,
    /// Whether each cell is inside brackets or quotes.
    is_enclosed: Vec<bool>,
    /// Whether each cell is inside any pair that holds no CJK.
    is_in_foreign: Vec<bool>,
    cjk_before: Vec<usize>,
}

impl Pairs {
    pub fn of(cells: &Cells) -> Self {
        let mut partners = vec![None; cells.len()];
        let (mut marks, mut styles): (Vec<(usize, usize)>, Vec<usize>) = (Vec::new(), Vec::new());
        for (index, cell) in cells.all().iter().enumerate() {
            let opener = match cell.role {
                Role::Open(Inline::Strong | Inline::Link) => {
                    styles.push(index);
                    None
                }
                Role::Close(Inline::Strong | Inline::Link) => styles.pop(),
                _ if cell.c.is_ascii_alphanumeric() || script::is_cjk(cell.c) => None,
                _ if cell.c == '’' && cells.char_at(index + 1).is_ascii_alphabetic() => None,
                _ => {
                    let kind = CLOSERS.iter().position(|closer| *closer == cell.c);
                    let waiting = marks
                        .iter()
                        .rev()
                        .take(DEEPEST_SEARCH)
                        .position(|(_, open)| Some(*open) == kind);
                    let waiting = waiting.or_else(|| {
                        marks
                            .last()
                            .filter(|(start, _)| completes_mixed_pair(cells, *start, index))
                            .map(|_| 0)
                    });
                    if waiting.is_none() {
                        marks.extend(
                            OPENERS
                                .iter()
                                .position(|opener| *opener == cell.c)
                                .map(|kind| (index, kind)),
                        );
                    }
                    waiting
                        .and_then(|depth| marks.drain(marks.len() - depth - 1..).next())
                        .map(|(start, _)| start)
                }
            };
            if let Some(start) = opener {
                (partners[start], partners[index]) = (Some(index), Some(start));
            }
        }
        let running = cells.all().iter().scan(0, |count, cell| {
            *count += usize::from(script::is_cjk(cell.c));
            Some(*count)
        });
        let mut pairs = Self {
            partners,
            is_enclosed: Vec::new(),
            is_in_foreign: Vec::new(),
            cjk_before: [0].into_iter().chain(running).collect(),
        };
        pairs.is_enclosed = pairs.covered(|start| cells[start].c != '\0');
        pairs.is_in_foreign = pairs.covered(|start| !pairs.holds_cjk(start));
        pairs
    }

    /// Whether each cell lies strictly inside a pair whose opener passes the test.
    fn covered(&self, test: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut reach = 0;
        let is_covered = |index: usize| {
            let is_inside = index < reach;
            reach = reach.max(self.closer_of(index).filter(|_| test(index)).unwrap_or(0));
            is_inside
        };
        (0..self.partners.len()).map(is_covered).collect()
    }

    pub fn closer_of(&self, opener: usize) -> Option<usize> {
        self.partners[opener].filter(|partner| *partner > opener)
    }

    pub fn holds_cjk(&self, opener: usize) -> bool {
        self.closer_of(opener)
            .is_some_and(|closer| self.cjk_before[closer] > self.cjk_before[opener])
    }

    pub fn is_enclosed(&self, index: usize) -> bool {
        self.is_enclosed[index]
    }

    pub fn is_in_foreign(&self, index: usize) -> bool {
        self.is_in_foreign[index]
    }
}
