//! Pages that need not be read again.

use std::iter::Peekable;

use rustc_hash::FxHashMap;

use super::pages::{PageEntry, Reading};
use crate::index::Role;

/// They are taken in the order in which they were first read, so a large KB's are never all held twice.
pub struct KnownPages {
    /// The listed pages by path, and then the included ones.
    rest: Peekable<Box<dyn Iterator<Item = PageEntry> + Send>>,
    included: FxHashMap<Reading, PageEntry>,
}

impl KnownPages {
    pub fn none() -> Self {
        Self::in_order(std::iter::empty())
    }

    pub fn in_order(pages: impl Iterator<Item = PageEntry> + Send + 'static) -> Self {
        let pages: Box<dyn Iterator<Item = PageEntry> + Send> = Box::new(pages);
        Self {
            rest: pages.peekable(),
            included: FxHashMap::default(),
        }
    }

    pub fn take(&mut self, reading: &Reading) -> Option<PageEntry> {
        if reading.role == Role::Included {
            let rest = self.rest.by_ref().map(|it| (Reading::of(&it.record), it));
            self.included.extend(rest);
            return self.included.remove(reading);
        }
        let is_due =
            |it: &PageEntry| it.record.role != Role::Included && it.record.path <= reading.file;
        while let Some(page) = self.rest.next_if(is_due) {
            let record = &page.record;
            if record.path == reading.file
                && record.site == reading.site
                && record.role == reading.role
            {
                return Some(page);
            }
        }
        None
    }
}
