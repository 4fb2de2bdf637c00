//! A few numbers that say how alike two texts are, and from which neither can be recovered.

use std::hash::{BuildHasher, Hasher};

use rustc_hash::{FxBuildHasher, FxHasher};
use serde::{Deserialize, Serialize};

const SAMPLES: usize = 16;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sketch {
    /// Of all the lines, without the white space around them.
    pub(super) hash: u64,
    bytes: usize,
    /// The lowest hashes of its lines, sorted. Two texts share about as many of these as of their lines.
    pub(super) samples: Vec<u32>,
}

impl Sketch {
    pub fn of(text: &[u8]) -> Self {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        let mut sketch = Self::default();
        sketch.samples.reserve_exact(SAMPLES);
        let mut whole = FxHasher::default();
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text).chain([text.len()]) {
            let line = text[start..end].trim_ascii();
            start = end + 1;
            if !line.is_empty() {
                let hash = FxBuildHasher.hash_one(line);
                whole.write_u64(hash);
                sketch.bytes += line.len();
                sketch.sample(hash as u32);
            }
        }
        sketch.hash = whole.finish();
        sketch
    }

    fn sample(&mut self, hash: u32) {
        let is_too_high = self
            .samples
            .get(SAMPLES - 1)
            .is_some_and(|highest| hash >= *highest);
        if !is_too_high && let Err(position) = self.samples.binary_search(&hash) {
            self.samples.truncate(SAMPLES - 1);
            self.samples.insert(position, hash);
        }
    }

    /// About how many lines in a hundred the two share, of all that either has.
    pub(super) fn likeness(&self, other: &Self) -> usize {
        if self.hash == other.hash {
            return 100;
        }
        let mut either = [self.samples.as_slice(), &other.samples].concat();
        either.sort_unstable();
        either.dedup();
        either.truncate(SAMPLES);
        let is_shared = |hash: &&u32| self.samples.contains(hash) && other.samples.contains(hash);
        (either.iter().filter(is_shared).count() * 100 / either.len().max(1)).min(99)
    }

    /// Whether more changed than a slip of the pen or a link.
    pub fn differs_in_substance(&self, other: &Self) -> bool {
        const SENTENCE_BYTES: usize = 80;
        self.bytes.abs_diff(other.bytes) > SENTENCE_BYTES || self.likeness(other) < 80
    }
}
