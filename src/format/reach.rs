//! Which lines of a page may change.

use std::ops::Range;

use crate::text::{Span, covers};

#[derive(Debug, Clone, Copy)]
pub enum Reach<'a> {
    Page,
    /// Sorted ranges of lines, counted from 0. The rest of the page is read, but not changed.
    Lines(&'a [Range<usize>]),
}

/// A reach as sorted, disjoint byte spans of one text.
pub struct Reached(Vec<Span>);

impl Reached {
    pub fn of(reach: Reach, text: &str) -> Self {
        let Reach::Lines(ranges) = reach else {
            return Self(Vec::from_iter(Some(0..text.len())));
        };
        let mut ranges = ranges.iter().peekable();
        let mut spans: Vec<Span> = Vec::new();
        let mut start = 0;
        for (number, line) in text.split_inclusive('\n').enumerate() {
            while ranges.next_if(|range| range.end <= number).is_some() {}
            let Some(range) = ranges.peek() else {
                break;
            };
            let end = start + line.len();
            if range.contains(&number) {
                match spans.last_mut() {
                    Some(last) if last.end == start => last.end = end,
                    _ => spans.push(start..end),
                }
            }
            start = end;
        }
        Self(spans)
    }

    pub fn texts<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().map(|span| &text[span.clone()])
    }

    pub fn holds(&self, at: usize) -> bool {
        covers(&self.0, at)
    }

    pub fn holds_any_of(&self, span: &Span) -> bool {
        let first = self.0.partition_point(|own| own.end <= span.start);
        self.0.get(first).is_some_and(|own| own.start < span.end)
    }

    pub fn holds_all_of(&self, span: &Span) -> bool {
        let first = self.0.partition_point(|own| own.end <= span.start);
        let holds = |own: &Span| own.start <= span.start && span.end <= own.end;
        self.0.get(first).is_some_and(holds)
    }
}
