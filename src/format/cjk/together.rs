//! The commas of one list, and the colons of one block, all change or none does.

use rustc_hash::FxHashMap;

use super::Mark;
use super::evidence::Evidence;
use crate::format::cells::Cells;
use crate::format::pairs::Pairs;

/// More CJK characters than this between two commas make a clause, not an item.
const LONGEST_ITEM: usize = 6;

pub fn agree(marks: &mut [Mark], cells: &Cells, pairs: &Pairs) {
    let is_undecided =
        |mark: &Mark| matches!(mark.evidence, Evidence::BesideCode | Evidence::BetweenWords);
    if !marks.iter().any(is_undecided) {
        return;
    }
    let mut groups = comma_lists(marks, cells, pairs);
    groups.push(spaced_colons(marks, cells));
    for group in groups {
        let has = |evidence| group.iter().any(|&mark| marks[mark].evidence == evidence);
        let agreed = if has(Evidence::BetweenWords) {
            Evidence::BetweenWords
        } else if has(Evidence::Cjk) {
            Evidence::Cjk
        } else {
            continue;
        };
        for mark in group {
            marks[mark].evidence = agreed;
        }
    }
}

fn is_spaced(cells: &Cells, mark: usize) -> bool {
    cells.after(mark).next().is_some_and(|cell| cell.is_space())
}

/// Each list as positions in `marks`.
fn comma_lists(marks: &[Mark], cells: &Cells, pairs: &Pairs) -> Vec<Vec<usize>> {
    let mut lists: Vec<Vec<usize>> = Vec::new();
    // The latest list inside each pair of brackets, and outside all.
    let mut latest = FxHashMap::<Option<usize>, usize>::default();
    for (position, mark) in marks.iter().enumerate() {
        let comma = mark.cells.start;
        if cells[comma].c != ',' || mark.evidence == Evidence::Foreign {
            continue;
        }
        let bracket = pairs.enclosing(comma);
        if let Some(&list) = latest.get(&bracket)
            && let Some(&previous) = lists[list].last()
            && is_one_list(cells, pairs, marks[previous].cells.start, comma)
        {
            lists[list].push(position);
        } else {
            latest.insert(bracket, lists.len());
            lists.push(vec![position]);
        }
    }
    lists
}

/// Whether two commas are typed alike, with no more than a short item between them.
fn is_one_list(cells: &Cells, pairs: &Pairs, first: usize, second: usize) -> bool {
    let is_both_spaced = is_spaced(cells, first) == is_spaced(cells, second);
    let bracket = pairs.enclosing(first);
    let item = (first + 1..second).filter(|&index| pairs.enclosing(index) == bracket);
    let mut item = item.map(|index| &cells[index]);
    is_both_spaced
        && item.clone().filter(|cell| cell.is_cjk()).count() <= LONGEST_ITEM
        && !item.any(|cell| "，。；：？！;?!".contains(cell.c))
}

/// The colons of `key: value` pairs, as positions in `marks`.
fn spaced_colons(marks: &[Mark], cells: &Cells) -> Vec<usize> {
    let is_spaced_colon = |mark: &Mark| {
        let colon = mark.cells.start;
        cells[colon].c == ':' && mark.evidence != Evidence::Foreign && is_spaced(cells, colon)
    };
    (0..marks.len())
        .filter(|&position| is_spaced_colon(&marks[position]))
        .collect()
}
