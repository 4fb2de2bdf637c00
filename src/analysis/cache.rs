//! Keeps page records and the link graph between runs, so that only changed pages are read again.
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
use crate::analysis::known_graph::{GraphInputs, KnownGraph, KnownPage};
use crate::error::Result;
use crate::text::fingerprint;
use crate::workspace::{self, Disk, Root, StateFolder, Storage};

/// The state folder's copy of an analysis, from which a hook goes on where the last one stopped.
pub struct Cache {
    pub folder: StateFolder,
    /// Of all that an analysis depends on, besides the files and the date.
    circumstances: u64,
}

#[derive(Serialize, Deserialize)]
struct Part<Page> {
    key: u64,
    pages: Vec<Page>,
}

/// The inputs come first.
#[derive(Serialize, Deserialize)]
enum GraphPart {
    Inputs {
        circumstances: u64,
        inputs: GraphInputs,
    },
    Pages(Vec<KnownPage>),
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
        workspace::global_ignore_file().hash(&mut hasher);
        Some(Self {
            folder: StateFolder::find()?,
            circumstances: hasher.finish(),
        })
    }

    /// Of all that findings depend on, besides the files.
    pub fn circumstances_today(&self) -> u64 {
        self.circumstances ^ fingerprint(&today().to_string())
    }

    /// Gives what `Analysis::open_with_nested` does.
    pub fn open_with_nested(&self, root: &Root, filter: Filter) -> Result<Vec<Analysis>> {
        Analysis::open_each(root, filter, &|root, filter| self.open(root, filter))
    }

    fn open(&self, root: &Root, filter: Filter) -> Result<Analysis> {
        let kb = fingerprint(&root.path().to_string_lossy());
        let (name, graph_name) = (format!("{kb:016x}.pages"), format!("{kb:016x}.graph"));
        let load_pages = || self.folder.load_parts::<Part<PageEntry>>(&name);
        let load_graph = || self.load_graph(&graph_name);
        let (environment, (mut parts, graph)) = rayon::join(
            || Environment::open(root, filter),
            || rayon::join(load_pages, load_graph),
        );
        let environment = environment?;
        let key = environment.fingerprint() ^ self.circumstances;
        parts.retain(|part| part.key == key);
        let known = KnownPages::in_order(parts.into_iter().flat_map(|part| part.pages));

        let analysis = Analysis::assemble(environment, known, graph)?;
        let parsed = analysis.environment.stamped_bytes_read.load(Relaxed);
        let followed = analysis.pages_followed;
        log::debug!(
            "cache: {parsed} bytes of pages were parsed, and the links of {followed} pages followed"
        );
        // Storing the graph takes about as long as following a twentieth of the links.
        if followed * 20 > analysis.entries.0.len() {
            self.store_graph(&graph_name, &analysis);
        }
        if is_worth_storing(&analysis) {
            let _ = self.folder.store_parts(&name, parts_of(&analysis, key));
            self.folder.prune();
        }
        Ok(analysis)
    }

    /// With a damaged part it has too few pages, and so is not used.
    fn load_graph(&self, name: &str) -> Option<KnownGraph> {
        let mut parts = self.folder.load_parts(name).into_iter();
        let GraphPart::Inputs {
            circumstances,
            inputs,
        } = parts.next()?
        else {
            return None;
        };
        let mut pages = Vec::new();
        for part in parts {
            if let GraphPart::Pages(some) = part {
                pages.extend(some);
            }
        }
        (circumstances == self.circumstances).then_some(KnownGraph { inputs, pages })
    }

    fn store_graph(&self, name: &str, analysis: &Analysis) {
        const PAGES_IN_PART: usize = 1024;
        let inputs = GraphInputs::of(analysis);
        if inputs.answers.hold_a_secret() {
            return;
        }
        let circumstances = self.circumstances;
        let count = analysis.entries.0.len();
        let pages = (0..count).step_by(PAGES_IN_PART).map(|first| {
            GraphPart::Pages(KnownPage::all(
                analysis,
                first..count.min(first + PAGES_IN_PART),
            ))
        });
        let parts = std::iter::once(GraphPart::Inputs {
            circumstances,
            inputs,
        })
        .chain(pages);
        let _ = self.folder.store_parts(name, parts);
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
