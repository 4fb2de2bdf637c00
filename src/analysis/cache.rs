//! Keeps page records between runs, so that only changed pages are read again.
//!
//! A record counts while its page has the same stamp, and the executables and the `Environment` are the same.

use std::env::consts::EXE_SUFFIX;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};

use super::environment::{Environment, Filter, today};
use super::kb::Analysis;
use super::known::KnownPages;
use super::pages::PageEntry;
use crate::error::Result;
use crate::text::fingerprint;
use crate::workspace::{self, Disk, Root, StateFolder, Storage};

pub struct Cache {
    pub folder: StateFolder,
    /// Of all that an analysis depends on, besides the files.
    pub circumstances: u64,
}

#[derive(Serialize, Deserialize)]
struct Part<Page> {
    key: u64,
    pages: Vec<Page>,
}

impl Cache {
    /// `None` if the user has no home, or a change of the executable would not show.
    pub fn find() -> Option<Self> {
        let own = std::env::current_exe().ok()?;
        // The hooks are two executables, which share what they keep.
        let mut programs = ["kbcheck", "validate_kb"]
            .map(|name| own.with_file_name(format!("{name}{EXE_SUFFIX}")))
            .to_vec();
        programs.retain(|program| program.exists());
        if !programs.contains(&own) {
            programs.push(own);
        }
        let mut hasher = DefaultHasher::new();
        for program in programs {
            Disk.stamp(&program)?.hash(&mut hasher);
        }
        (today(), workspace::global_ignore_file()).hash(&mut hasher);
        Some(Self {
            folder: StateFolder::find()?,
            circumstances: hasher.finish(),
        })
    }

    /// Gives what `Analysis::open_with_nested` does.
    pub fn open_with_nested(&self, root: &Root, filter: Filter) -> Result<Vec<Analysis>> {
        Analysis::open_each(root, filter, &|root, filter| self.open(root, filter))
    }

    fn open(&self, root: &Root, filter: Filter) -> Result<Analysis> {
        let name = format!("{:016x}.pages", fingerprint(&root.path().to_string_lossy()));
        let mut groups = self.folder.load_parts::<Part<PageEntry>>(&name);
        let (environment, first_group) =
            rayon::join(|| Environment::open(root, filter), || groups.next());
        let environment = environment?;
        let key = environment.fingerprint() ^ self.circumstances;
        let parts = first_group.into_iter().chain(groups).flatten();
        let current = parts.take_while(move |part| part.key == key);
        let known = KnownPages::in_order(current.flat_map(|part| part.pages));

        let analysis = Analysis::assemble(environment, known)?;
        let parsed = analysis.environment.stamped_bytes_read.load(Relaxed);
        log::debug!("cache: {parsed} bytes of pages were parsed, and the rest were known");
        if is_worth_storing(&analysis) {
            let _ = self.folder.store_parts(&name, parts_of(&analysis, key));
            self.folder.prune();
        }
        Ok(analysis)
    }
}

/// Storing every record takes about as long as parsing a fiftieth of the pages.
fn is_worth_storing(analysis: &Analysis) -> bool {
    let sizes = analysis
        .entries
        .0
        .iter()
        .filter_map(|entry| Some(entry.stamp?.size()));
    analysis.environment.stamped_bytes_read.load(Relaxed) * 50 > sizes.sum()
}

fn parts_of(analysis: &Analysis, key: u64) -> impl Iterator<Item = Part<&PageEntry>> {
    const PAGES_IN_PART: usize = 128;
    let mut stamped = analysis
        .entries
        .0
        .iter()
        .filter(|page| page.stamp.is_some());
    std::iter::from_fn(move || {
        let pages: Vec<&PageEntry> = stamped.by_ref().take(PAGES_IN_PART).collect();
        (!pages.is_empty()).then_some(Part { key, pages })
    })
}
