//! Pairs files that are gone with files that are new. Git would need them to be staged, and a
//! session's record holds no text.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::sketch::Sketch;
use crate::text::path;

pub struct Sketched<'a> {
    pub name: &'a str,
    pub sketch: &'a Sketch,
}

/// What two versions of one file may have in common.
#[derive(PartialEq, Eq, Hash)]
enum Clue<'a> {
    TextAndName(u64, &'a str),
    Text(u64),
    Name(&'a str),
    Line(u32),
}

impl<'a> Sketched<'a> {
    fn clues(&self) -> Vec<Clue<'a>> {
        let name = path::file_name(self.name);
        let mut clues = vec![
            Clue::TextAndName(self.sketch.hash, name),
            Clue::Text(self.sketch.hash),
            Clue::Name(name),
        ];
        clues.extend(self.sketch.samples().into_iter().map(Clue::Line));
        clues
    }

    /// `None` if the two are too unlike to be one file.
    fn score(&self, other: &Self) -> Option<usize> {
        // Sharing half of each one's lines, as git asks, is sharing a third of all.
        const LEAST: usize = 33;
        const FOR_THE_NAME: usize = 20;
        let mut score = self.sketch.likeness(other.sketch);
        if path::file_name(self.name) == path::file_name(other.name) {
            score += FOR_THE_NAME;
        }
        (score >= LEAST).then_some(score)
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate<'a> {
    score: Reverse<usize>,
    old: &'a str,
    new: &'a str,
}

/// The new name of each file that was renamed, by its old name.
pub fn renames(gone: &[Sketched], added: &[Sketched]) -> BTreeMap<String, String> {
    // A line that many pages have says little, and trying them all would be quadratic.
    const MOST_PER_CLUE: usize = 16;
    let mut added_by_clue = FxHashMap::<Clue, Vec<usize>>::default();
    for (position, file) in added.iter().enumerate() {
        for clue in file.clues() {
            added_by_clue.entry(clue).or_default().push(position);
        }
    }

    let mut candidates = Vec::new();
    for old in gone {
        let mut tried = FxHashSet::default();
        for sharing in old
            .clues()
            .iter()
            .filter_map(|clue| added_by_clue.get(clue))
        {
            for &position in sharing.iter().take(MOST_PER_CLUE) {
                if tried.insert(position)
                    && let Some(score) = old.score(&added[position])
                {
                    candidates.push(Candidate {
                        score: Reverse(score),
                        old: old.name,
                        new: added[position].name,
                    });
                }
            }
        }
    }

    candidates.sort_unstable();
    let mut renames = BTreeMap::new();
    let mut taken = FxHashSet::default();
    for Candidate { old, new, .. } in candidates {
        if !renames.contains_key(old) && taken.insert(new) {
            renames.insert(old.to_owned(), new.to_owned());
        }
    }
    renames
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(lines: std::ops::Range<usize>) -> Sketch {
        Sketch::of(
            lines
                .map(|line| format!("Line {line}.\n"))
                .collect::<String>()
                .as_bytes(),
        )
    }

    #[test]
    fn an_edited_file_is_followed_and_an_unrelated_one_is_not() {
        let (guide, edited, notes, other) =
            (text(0..100), text(10..105), text(200..300), text(400..500));
        let file = |name, sketch| Sketched { name, sketch };
        let gone = [file("guide.md", &guide), file("notes.md", &notes)];
        let added = [file("other.md", &other), file("docs/manual.md", &edited)];
        let found = Vec::from_iter(renames(&gone, &added));
        assert_eq!(
            found,
            [("guide.md".to_owned(), "docs/manual.md".to_owned())]
        );
    }

    #[test]
    fn among_equal_texts_the_name_decides() {
        let same = text(0..3);
        let file = |name| Sketched {
            name,
            sketch: &same,
        };
        let found = renames(
            &[file("x/a.md"), file("x/b.md")],
            &[file("y/b.md"), file("z/a.md")],
        );
        assert_eq!(Vec::from_iter(found.values()), ["z/a.md", "y/b.md"]);
    }
}
