//! Searches that remember their answer, so that many openers without a closer cost one pass.

use std::borrow::Cow;

use memchr::memmem;
use rustc_hash::FxHashMap;

/// Each search must start at or after the last one for the same text.
pub struct Search<'a> {
    bytes: &'a [u8],
    next_opener: Option<usize>,
    next_percent: Option<usize>,
    next_closers: FxHashMap<Cow<'static, str>, Option<usize>>,
}

impl<'a> Search<'a> {
    pub fn new(source: &'a str) -> Self {
        Self {
            bytes: source.as_bytes(),
            next_opener: Some(0),
            next_percent: Some(0),
            next_closers: FxHashMap::default(),
        }
    }

    /// The first `$`, `[`, `{` or `%` from `from` on. Most pieces hold none, so each search runs far ahead, once.
    pub fn opener(&mut self, from: usize) -> Option<usize> {
        let rest = self.bytes.get(from..)?;
        if self.next_opener.is_some_and(|known| known <= from) {
            self.next_opener = memchr::memchr3(b'$', b'[', b'{', rest).map(|length| from + length);
        }
        if self.next_percent.is_some_and(|known| known <= from) {
            self.next_percent = memchr::memchr(b'%', rest).map(|length| from + length);
        }
        self.next_opener.into_iter().chain(self.next_percent).min()
    }

    pub fn closer(&mut self, closer: impl Into<Cow<'static, str>>, from: usize) -> Option<usize> {
        let closer = closer.into();
        if let Some(&known) = self.next_closers.get(&closer)
            && known.is_none_or(|at| at >= from)
        {
            return known;
        }
        let rest = self.bytes.get(from..)?;
        let found = memmem::find(rest, closer.as_bytes()).map(|length| from + length);
        self.next_closers.insert(closer, found);
        found
    }

    /// Each new kind of closer may cost a pass over the page, so those that a page names are rationed.
    pub fn can_afford_new_closers(&self) -> bool {
        self.next_closers.len() < 200
    }
}
