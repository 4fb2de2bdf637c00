//! Hashes that say how alike two texts are, and from which neither can be recovered.

use std::hash::{BuildHasher, Hasher};

use rustc_hash::{FxBuildHasher, FxHasher};
use serde::{Deserialize, Serialize};

use crate::text::lazy::Lazy;

const SAMPLES: usize = 16;

/// Hashes of a page's text, by which two versions are compared without keeping either.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Sketch {
    /// Of all the lines, without the white space around them.
    pub hash: u64,
    pub bytes: usize,
    /// A hash of each line that is not blank, in order.
    pub lines: Lazy<Box<[u32]>>,
}

impl Sketch {
    pub fn of(text: &[u8]) -> Self {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        let mut sketch = Self::default();
        let mut lines = Vec::new();
        let mut whole = FxHasher::default();
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text).chain([text.len()]) {
            let line = text[start..end].trim_ascii();
            start = end + 1;
            if !line.is_empty() {
                let hash = FxBuildHasher.hash_one(line);
                whole.write_u64(hash);
                sketch.bytes += line.len();
                lines.push(hash as u32);
            }
        }
        sketch.hash = whole.finish();
        sketch.lines = lines.into_boxed_slice().into();
        sketch
    }

    /// The lowest hashes of its lines, sorted. Two texts share about as many of these as of their lines.
    pub(super) fn samples(&self) -> Vec<u32> {
        let mut samples = Vec::with_capacity(SAMPLES);
        self.lines
            .iter()
            .for_each(|&hash| keep_if_low(&mut samples, hash));
        samples
    }

    /// About how many lines in a hundred the two share, of all that either has.
    pub(super) fn likeness(&self, other: &Self) -> usize {
        if self.hash == other.hash {
            return 100;
        }
        let (own, others) = (self.samples(), other.samples());
        let mut either = [&*own, &others].concat();
        either.sort_unstable();
        either.dedup();
        either.truncate(SAMPLES);
        let is_shared = |hash: &&u32| own.contains(hash) && others.contains(hash);
        (either.iter().filter(is_shared).count() * 100 / either.len().max(1)).min(99)
    }

    /// Whether more changed than a slip of the pen or a link.
    pub fn differs_in_substance(&self, other: &Self) -> bool {
        const SENTENCE_BYTES: usize = 80;
        self.bytes.abs_diff(other.bytes) > SENTENCE_BYTES || self.likeness(other) < 80
    }
}

/// As `Sketch::lines` has it.
pub fn line_hash(line: &[u8]) -> u32 {
    FxBuildHasher.hash_one(line.trim_ascii()) as u32
}

fn keep_if_low(samples: &mut Vec<u32>, hash: u32) {
    let is_too_high = samples
        .get(SAMPLES - 1)
        .is_some_and(|highest| hash >= *highest);
    if !is_too_high && let Err(position) = samples.binary_search(&hash) {
        samples.truncate(SAMPLES - 1);
        samples.insert(position, hash);
    }
}
