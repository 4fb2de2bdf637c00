//! Many short strings in one allocation, so that a summary of 100,000 pages stays small.

use serde::{Deserialize, Serialize};

use super::table::{Table, partition_point};

/// Many strings in one allocation.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Hash)]
pub struct Strings {
    text: Box<str>,
    ends: Table<1>,
}

impl Strings {
    /// The strings come from one page.
    pub fn new<'a>(strings: impl Iterator<Item = &'a str> + Clone) -> Self {
        let mut text = String::with_capacity(strings.clone().map(str::len).sum());
        let ends = strings.map(|string| {
            text.push_str(string);
            [text.len()]
        });
        Self {
            ends: Table::new(&ends.collect::<Vec<_>>()),
            text: text.into(),
        }
    }

    pub fn sorted(mut strings: Vec<String>) -> Self {
        strings.sort_unstable();
        strings.dedup();
        Self::new(strings.iter().map(String::as_str))
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    fn span(&self, index: usize) -> super::Span {
        let [start] = index.checked_sub(1).map_or([0], |it| self.ends.row(it));
        let [end] = self.ends.row(index);
        start..end
    }

    #[inline]
    pub fn get(&self, index: usize) -> &str {
        &self.text[self.span(index)]
    }

    pub fn has_unsorted(&self, wanted: &str) -> bool {
        (0..self.len()).any(|index| self.text.as_bytes()[self.span(index)] == *wanted.as_bytes())
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    /// In a sorted list, where `wanted` is or would be.
    pub fn position(&self, wanted: &str) -> usize {
        partition_point(self.len(), |index| self.get(index) < wanted)
    }

    /// Needs a sorted list.
    pub fn contains(&self, wanted: &str) -> bool {
        let position = self.position(wanted);
        position < self.len() && self.get(position) == wanted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sorted_list_finds_exactly_its_members() {
        let strings = Strings::sorted(["字", "b", "", "ab", "b"].map(String::from).into());
        assert_eq!(strings.iter().collect::<Vec<_>>(), ["", "ab", "b", "字"]);
        assert!(
            strings.contains("")
                && strings.contains("字")
                && !strings.contains("a")
                && !strings.contains("龜")
        );
    }
}
