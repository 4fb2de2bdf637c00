//! The brackets, quotes, bold text and links of a block that open and close.

use super::cells::{Cells, NO_CHAR, Role};
use crate::page::Inline;

const OPENERS: [char; 13] = [
    '(', '[', '（', '「', '『', '【', '《', '〈', '〔', '［', '“', '‘', '"',
];
/// In the order of `OPENERS`.
const CLOSERS: [char; 13] = [
    ')', ']', '）', '」', '』', '】', '》', '〉', '〕', '］', '”', '’', '"',
];

/// Openers that wait longer than this many others are taken for strays.
const DEEPEST_SEARCH: usize = 8;

pub fn is_closer(c: char) -> bool {
    CLOSERS.contains(&c) || c == '\''
}

/// A straight quote is left out, since only its place tells whether it opens.
pub fn is_opener(c: char) -> bool {
    c != '"' && OPENERS.contains(&c)
}

pub struct Pairs {
    /// For an opener or closer, the position of its other half.
    partners: Vec<Option<usize>>,
    /// For each cell, the opener of the innermost brackets or quotes around it.
    enclosing: Vec<Option<usize>>,
    is_in_link: Vec<bool>,
    /// Whether each cell is inside any pair that holds no CJK.
    is_in_foreign: Vec<bool>,
    /// How many CJK characters come before each cell.
    cjk_before: Vec<usize>,
}

impl Pairs {
    pub fn of(cells: &Cells) -> Self {
        let mut cjk_before = Vec::with_capacity(cells.len());
        let mut count = 0;
        for cell in cells.all() {
            cjk_before.push(count);
            count += usize::from(cell.is_cjk());
        }
        let mut pairs = Self {
            partners: partners(cells),
            enclosing: Vec::new(),
            is_in_link: Vec::new(),
            is_in_foreign: Vec::new(),
            cjk_before,
        };
        pairs.enclosing = pairs.innermost_brackets(cells);
        pairs.is_in_link = pairs.covered(|opener| cells[opener].role == Role::Open(Inline::Link));
        pairs.is_in_foreign = pairs.covered(|opener| !pairs.holds_cjk(opener));
        pairs
    }

    fn innermost_brackets(&self, cells: &Cells) -> Vec<Option<usize>> {
        let mut enclosing = Vec::with_capacity(cells.len());
        let mut openers = Vec::new();
        for index in 0..cells.len() {
            openers.pop_if(|opener| self.partners[*opener] == Some(index));
            enclosing.push(openers.last().copied());
            if cells[index].c != NO_CHAR && self.closer_of(index).is_some() {
                openers.push(index);
            }
        }
        enclosing
    }

    /// Whether each cell lies strictly inside a pair whose opener passes the test.
    fn covered(&self, test: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut covered = Vec::with_capacity(self.partners.len());
        let mut last_closer = 0;
        for index in 0..self.partners.len() {
            covered.push(index < last_closer);
            if let Some(closer) = self.closer_of(index)
                && test(index)
            {
                last_closer = last_closer.max(closer);
            }
        }
        covered
    }

    pub fn partner_of(&self, index: usize) -> Option<usize> {
        self.partners[index]
    }

    pub fn closer_of(&self, opener: usize) -> Option<usize> {
        self.partners[opener].filter(|partner| *partner > opener)
    }

    pub fn holds_cjk(&self, opener: usize) -> bool {
        self.closer_of(opener)
            .is_some_and(|closer| self.cjk_before[closer] > self.cjk_before[opener])
    }

    pub fn is_enclosed(&self, index: usize) -> bool {
        self.enclosing[index].is_some()
    }

    pub fn enclosing(&self, index: usize) -> Option<usize> {
        self.enclosing[index]
    }

    pub fn is_in_link(&self, index: usize) -> bool {
        self.is_in_link[index]
    }

    pub fn is_in_foreign(&self, index: usize) -> bool {
        self.is_in_foreign[index]
    }
}

fn partners(cells: &Cells) -> Vec<Option<usize>> {
    let mut partners = vec![None; cells.len()];
    let mut open_styles = Vec::new();
    let mut open_marks = OpenMarks::default();
    for (index, cell) in cells.all().iter().enumerate() {
        let is_apostrophe = cell.c == '’' && cells.char_at(index + 1).is_ascii_alphabetic();
        let opener = match cell.role {
            Role::Open(Inline::Strong | Inline::Link) => {
                open_styles.push(index);
                None
            }
            Role::Close(Inline::Strong | Inline::Link) => open_styles.pop(),
            _ if cell.c.is_ascii_alphanumeric() || cell.is_cjk() || is_apostrophe => None,
            _ => open_marks.meet(cells, index),
        };
        if let Some(opener) = opener {
            partners[opener] = Some(index);
            partners[index] = Some(opener);
        }
    }
    partners
}

/// The brackets and quotes that wait for their closers, innermost last.
#[derive(Default)]
struct OpenMarks(Vec<OpenMark>);

struct OpenMark {
    index: usize,
    closer: char,
}

impl OpenMarks {
    /// Returns the opener that the cell closes. Otherwise notes the cell, if it opens.
    fn meet(&mut self, cells: &Cells, index: usize) -> Option<usize> {
        if let Some(level) = self.level_closed_by(cells, index) {
            let opener = self.0[level].index;
            self.0.truncate(level);
            return Some(opener);
        }
        if let Some(kind) = OPENERS.iter().position(|&c| c == cells[index].c) {
            let closer = CLOSERS[kind];
            self.0.push(OpenMark { index, closer });
        }
        None
    }

    fn level_closed_by(&self, cells: &Cells, index: usize) -> Option<usize> {
        let mut levels = (0..self.0.len()).rev().take(DEEPEST_SEARCH);
        if let Some(level) = levels.find(|&level| self.0[level].closer == cells[index].c) {
            return Some(level);
        }
        let innermost = self.0.len().checked_sub(1)?;
        completes_mixed_pair(cells, self.0[innermost].index, index).then_some(innermost)
    }
}

/// Whether a parenthesis of the other width is the only closer that an opener gets.
/// In `（1) 甲 2) 乙）` it is not, nor where it ends an emoticon.
fn completes_mixed_pair(cells: &Cells, opener: usize, closer: usize) -> bool {
    const FURTHEST: usize = 300;
    let own_closer = match (cells[opener].c, cells[closer].c) {
        ('（', ')') => '）',
        ('(', '）') => ')',
        _ => return false,
    };
    let mut later = cells.all()[closer + 1..].iter().take(FURTHEST);
    let next = later.find(|cell| cell.c == own_closer || cell.c == cells[opener].c);
    next.is_none_or(|cell| cell.c != own_closer)
        && !matches!(cells.char_before(closer), ':' | ';' | '-')
}
