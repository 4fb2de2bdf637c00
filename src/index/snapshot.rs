//! A KB as it was before a change: its rules, pages, links and findings.
//!
//! The hooks store one for each turn, so it holds hashes in place of prose, and no secret.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use jiff::civil::Date;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::StoredLink;
use crate::compare::Sketch;
use crate::finding::Tally;
use crate::text::lazy::Lazy;
use crate::text::path;
use crate::text::strings::Strings;

/// An earlier state of a KB, against which a change is judged.
#[derive(Default, Serialize, Deserialize)]
pub struct Snapshot {
    /// The KB's folder in its repository.
    pub folder: String,
    /// The start of the id of the commit that was checked out. Empty if there was none.
    pub commit: String,
    pub rules: RuleFiles,
    /// Hashed keys, whether or not anything hid those findings. They are apart from the warnings,
    /// since a warning that comes to block is new.
    pub blocking: Tally,
    pub warnings: Tally,
    /// Hashed keys of the suppression comments, by page and rule.
    pub suppressions: Tally,
    /// Most pages had `updated`, so all had to.
    pub required_updated: bool,
    /// The site settings that could not be read.
    pub unreadable_settings: BTreeSet<String>,
    /// From the repository.
    pub files: Vec<String>,
    pub pages: Vec<PageSnapshot>,
    /// By a fingerprint of each group that `conventions::counts` makes.
    pub groups: BTreeMap<u64, GroupCounts>,
}

/// The distinct destinations of one group of links.
#[derive(Default, Serialize, Deserialize)]
pub struct GroupCounts {
    pub found: usize,
    /// How many were unverified, and had the name of something in the KB.
    pub resembling: usize,
    /// Those that were unverified for want of a model, as hashes. For fragments, their pages.
    pub unsure: BTreeSet<u32>,
    /// Those of them that had no such name.
    pub unnamed: BTreeSet<u32>,
    /// So many missed that the form was left to some other reader.
    pub is_left_to_others: bool,
}

/// What decides which findings count.
#[derive(Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleFiles {
    /// The config, the schemas, the baseline and git's ignore files, by their path from the repository.
    pub texts: BTreeMap<String, String>,
    /// Our hooks that each of the clients' settings files runs.
    pub hooks: BTreeMap<String, BTreeSet<String>>,
}

/// What a snapshot keeps of one page.
#[derive(Serialize, Deserialize)]
pub struct PageSnapshot {
    /// A position in `Snapshot::files`.
    pub file: usize,
    pub body: Sketch,
    pub frontmatter_hash: u64,
    pub is_readable: bool,
    pub updated: Option<Date>,
    /// Where it was published.
    pub url: Option<String>,
    /// In the page's order, and with secrets masked, so compare them with `secret::mask(title)`.
    pub headings: Lazy<Strings>,
    /// Sorted by hash. A link that may reach several files is there once for each.
    pub links: Lazy<Vec<LinkSnapshot>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct LinkSnapshot {
    pub hash: u32,
    pub state: LinkState,
}

/// What a link came to in the earlier state.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum LinkState {
    /// With a position in `Snapshot::files`.
    Reached(u32),
    /// It led to something that is no listed file, such as a folder or a redirect.
    Found,
    /// It was unverified, and most likely led to this file.
    Likely(u32),
    /// It was broken or unverified.
    Failed,
}

impl LinkSnapshot {
    pub fn hash_of(link: &StoredLink) -> u32 {
        FxBuildHasher.hash_one((link.kind, link.target)) as u32
    }
}

impl PageSnapshot {
    /// What this link came to. Empty if the page did not have it.
    pub fn states_of(&self, link: &StoredLink) -> impl Iterator<Item = LinkState> + use<'_> {
        let hash = LinkSnapshot::hash_of(link);
        let from_first = &self.links[self.links.partition_point(|link| link.hash < hash)..];
        from_first
            .iter()
            .take_while(move |link| link.hash == hash)
            .map(|link| link.state)
    }
}

impl Snapshot {
    pub fn name_of(&self, page: &PageSnapshot) -> &str {
        &self.files[page.file]
    }

    /// The same state, had the KB been in another folder.
    pub fn moved_to(mut self, folder: &str) -> Self {
        let old = std::mem::replace(&mut self.folder, folder.to_owned());
        let moved = |file: String| {
            path::within(&old, &file).map_or(file.clone(), |inside| path::child(folder, inside))
        };
        self.files = self.files.into_iter().map(moved).collect();
        self.rules.texts = self
            .rules
            .texts
            .into_iter()
            .map(|(file, text)| (moved(file), text))
            .collect();
        self
    }

    /// Takes in other people's work. `theirs` is the state at their commit, in which they `changed`
    /// these files. Their findings are then old, and their versions of those files are where ours began.
    pub fn absorb(&mut self, theirs: Self, changed: &BTreeSet<String>) {
        self.blocking.absorb(&theirs.blocking);
        self.warnings.absorb(&theirs.warnings);
        self.suppressions.absorb(&theirs.suppressions);
        self.unreadable_settings.extend(theirs.unreadable_settings);

        self.rules.texts.retain(|file, _| !changed.contains(file));
        self.rules.hooks.retain(|file, _| !changed.contains(file));
        self.rules.texts.extend(
            theirs
                .rules
                .texts
                .into_iter()
                .filter(|(file, _)| changed.contains(file)),
        );
        self.rules.hooks.extend(
            theirs
                .rules
                .hooks
                .into_iter()
                .filter(|(file, _)| changed.contains(file)),
        );

        self.pages
            .retain(|page| !changed.contains(&self.files[page.file]));
        // What became of a link to one of their files is for their findings to say.
        for link in self.pages.iter_mut().flat_map(|page| &mut *page.links) {
            if let LinkState::Reached(target) | LinkState::Likely(target) = link.state
                && changed.contains(&self.files[target as usize])
            {
                link.state = LinkState::Found;
            }
        }
        self.groups = theirs.groups;
        let shift = self.files.len();
        for mut page in theirs
            .pages
            .into_iter()
            .filter(|page| changed.contains(&theirs.files[page.file]))
        {
            page.file += shift;
            for link in &mut *page.links {
                if let LinkState::Reached(target) | LinkState::Likely(target) = &mut link.state {
                    *target += shift as u32;
                }
            }
            self.pages.push(page);
        }
        self.files.extend(theirs.files);
    }
}
