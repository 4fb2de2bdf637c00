//! Tells a slip of the hand from a name that may be newer than our tables.

use crate::text::loose;
use crate::text::nearest::within_distance;

pub fn near_miss(name: &str, known: impl Iterator<Item = &'static str>) -> Option<&'static str> {
    let known: Vec<&str> = known.collect();
    let respelled = known.iter().find(|known| loose(known) == loose(name));
    let most_edits = (name.len() / 4).clamp(1, 2);
    respelled
        .copied()
        .or_else(|| within_distance(name, known, most_edits))
}
