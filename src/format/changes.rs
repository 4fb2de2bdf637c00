//! Composes the edits of several rounds into edits of the original text.

use crate::text::{Edit, Span};

/// A stretch of the original text, and what stands in its place now.
struct Change {
    original: Span,
    current: Span,
}

/// A huge page gets fewer and longer edits than it has changed marks, to bound their memory.
const MOST_CHANGES: usize = 100_000;

pub struct Changes {
    /// In order.
    changes: Vec<Change>,
    /// Changes that are no further apart than this are joined.
    gap: usize,
}

impl Changes {
    pub fn of(original: &str) -> Self {
        Self {
            changes: Vec::new(),
            gap: original.len() / MOST_CHANGES,
        }
    }

    /// Records edits of the current text, which are in order.
    pub fn add<'a>(&mut self, edits: impl Iterator<Item = (Span, &'a str)>) {
        let mut earlier = std::mem::take(&mut self.changes).into_iter().peekable();
        let mut edits = edits.peekable();
        // How far the original and the edited text have shifted against the current one.
        let (mut original_shift, mut edited_shift) = (0, 0);
        loop {
            let starts = [
                earlier.peek().map(|change| change.current.start),
                edits.peek().map(|(span, _)| span.start),
            ];
            let Some(start) = starts.into_iter().flatten().min() else {
                return;
            };
            let original_start = start.saturating_add_signed(original_shift);
            let edited_start = start.saturating_add_signed(edited_shift);
            let mut end = start;
            loop {
                let near = end + self.gap;
                if let Some(change) = earlier.next_if(|change| change.current.start <= near) {
                    end = end.max(change.current.end);
                    original_shift += growth(change.current.len(), change.original.len());
                } else if let Some((span, text)) = edits.next_if(|(span, _)| span.start <= near) {
                    end = end.max(span.end);
                    edited_shift += growth(span.len(), text.len());
                } else {
                    break;
                }
            }
            self.changes.push(Change {
                original: original_start..end.saturating_add_signed(original_shift),
                current: edited_start..end.saturating_add_signed(edited_shift),
            });
        }
    }

    pub fn into_edits(self, original: &str, current: &str) -> Vec<Edit> {
        let mut edits = Vec::with_capacity(self.changes.len());
        for change in self.changes {
            let text = &current[change.current];
            if *text != original[change.original.clone()] {
                edits.push(Edit {
                    span: change.original,
                    text: text.to_owned(),
                });
            }
        }
        edits
    }
}

fn growth(from: usize, to: usize) -> isize {
    to.cast_signed() - from.cast_signed()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::text::apply;

    /// Each step passes over some bytes, then replaces some with a text.
    fn edits_of(text: &str, steps: &[(usize, usize, String)]) -> Vec<Edit> {
        let mut edits = Vec::new();
        let mut end = 0;
        for (passed, replaced, new) in steps {
            let start = end + passed;
            end = start + replaced;
            if end <= text.len() {
                edits.push(Edit {
                    span: start..end,
                    text: new.clone(),
                });
            }
        }
        edits
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn composed_edits_give_what_the_rounds_gave(
            gap in 0..3_usize,
            rounds in prop::collection::vec(prop::collection::vec((0..5_usize, 0..3_usize, "[A-Z]{0,3}"), 0..6), 0..4)
        ) {
            let original = "abcdefghijklmnopqrstuvwxyz";
            let mut text = original.to_owned();
            let mut changes = Changes { gap, ..Changes::of(original) };
            for steps in &rounds {
                let edits = edits_of(&text, steps);
                changes.add(edits.iter().map(|edit| (edit.span.clone(), edit.text.as_str())));
                text = apply(&text, &edits);
            }
            let edits = changes.into_edits(original, &text);
            prop_assert_eq!(apply(original, &edits), text);
            // What no round touched is in no edit.
            prop_assert!(gap > 0 || edits.iter().all(|edit| !edit.text.contains(char::is_lowercase)));
        }
    }
}
