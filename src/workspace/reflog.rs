//! Which commits came into a checkout from elsewhere: by a checkout, a pull, a merge, a rebase or a reset.
//!
//! Git logs each move of `HEAD` with its cause. A commit that this log shows being made is the work of
//! whoever is at the checkout. Any other was there before, or was fetched.

use std::collections::BTreeSet;

use super::git::{self, Revision};
use super::{Root, tracked};
use crate::text::nfc;

/// Where a checkout stood at some moment.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Position {
    /// Empty before the first commit, or outside a repository.
    commit: String,
    /// How many bytes the log had.
    logged: u64,
}

/// The newest of a line of other people's commits.
pub struct Arrival {
    pub revision: Revision,
    /// The files in which their line differs from where the checkout stood.
    pub changed: BTreeSet<String>,
}

fn log_file(root: &Root) -> std::path::PathBuf {
    tracked::git_folder(root).join("logs/HEAD")
}

fn log_size(root: &Root) -> u64 {
    root.storage
        .status(&log_file(root))
        .map_or(0, |status| status.size)
}

/// Whether an entry's words say that it made its commit, as `commit:` and `rebase (pick):` do.
fn makes_commit(words: &str) -> bool {
    let action = words.split(':').next().unwrap_or_default();
    let steps = [
        "(pick)",
        "(continue)",
        "(squash)",
        "(fixup)",
        "(reword)",
        "(edit)",
    ];
    ["commit", "revert", "am", "cherry-pick"]
        .iter()
        .any(|verb| action.starts_with(verb))
        || steps.iter().any(|step| action.ends_with(step))
        || words.contains(": Merge made by")
}

impl Position {
    pub fn now(root: &Root) -> Self {
        let head = Revision::named(root, "HEAD");
        Self {
            commit: head.map(|head| head.0).unwrap_or_default(),
            logged: log_size(root),
        }
    }

    /// Its commit, if `HEAD` has moved since.
    pub fn if_left(&self, root: &Root) -> Option<String> {
        (log_size(root) != self.logged && !self.commit.is_empty()).then(|| self.short_id())
    }

    pub fn short_id(&self) -> String {
        Revision(self.commit.clone()).short_id()
    }

    /// Asks git nothing while `HEAD` has not moved and no merge is under way.
    pub fn arrivals(&self, root: &Root) -> Vec<Arrival> {
        const MOST_COMMITS: usize = 500;
        const MOST_ARRIVALS: usize = 4;
        let merging = root
            .storage
            .text(&tracked::git_folder(root).join("MERGE_HEAD"));
        if log_size(root) == self.logged && merging.is_err() {
            return Vec::new();
        }
        let log = root.storage.bytes(&log_file(root)).unwrap_or_default();
        let recent = String::from_utf8_lossy(log.get(self.logged as usize..).unwrap_or(&log));
        let entries = recent.lines().filter_map(|line| line.split_once('\t'));
        let own: BTreeSet<&str> = entries
            .filter(|(_, words)| makes_commit(words))
            .filter_map(|(ids, _)| ids.split(' ').nth(1))
            .collect();

        let lines = |arguments: &[&str]| -> Vec<String> {
            let output = git::run(root, arguments).unwrap_or_default();
            output.split_whitespace().map(str::to_owned).collect()
        };
        let mut open = lines(&["rev-parse", "--verify", "--quiet", "HEAD"]);
        open.extend(
            merging
                .iter()
                .flat_map(|ids| ids.lines())
                .map(str::to_owned),
        );
        let (mut seen, mut tips) = (BTreeSet::new(), Vec::new());
        while let Some(commit) = open.pop().filter(|_| seen.len() < MOST_COMMITS) {
            if !seen.insert(commit.clone()) {
                continue;
            } else if own.contains(commit.as_str()) {
                open.extend(lines(&["rev-parse", &format!("{commit}^@")]));
            } else {
                tips.push(commit);
            }
        }
        let is_merged = tips.contains(&self.commit);
        tips.retain(|tip| *tip != self.commit);
        tips.truncate(MOST_ARRIVALS);
        tips.into_iter()
            .map(|tip| self.arrival(root, tip, is_merged))
            .collect()
    }

    /// A merge brings what their line changed since it left ours. Any other move brings every difference.
    fn arrival(&self, root: &Root, tip: String, is_merged: bool) -> Arrival {
        let range = format!(
            "{}{}{tip}",
            self.commit,
            if is_merged { "..." } else { ".." }
        );
        let names = if self.commit.is_empty() {
            git::run(root, &["ls-tree", "-r", "-z", "--name-only", &tip])
        } else {
            git::run(
                root,
                &["diff", "-z", "--name-only", "--no-renames", &range, "--"],
            )
        };
        let changed = names
            .unwrap_or_default()
            .split_terminator('\0')
            .map(|name| nfc(name).into_owned())
            .collect();
        Arrival {
            revision: Revision(tip),
            changed,
        }
    }
}
