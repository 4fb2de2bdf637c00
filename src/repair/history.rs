//! What git knows of the files' past: where they were, and how they read.
//!
//! Where git cannot tell, as outside a repository, nothing is known and nothing fails.

use std::collections::{BTreeMap, BTreeSet};

use super::identity::{self, Version};
use crate::analysis::EarlierTexts;
use crate::site::Files;
use crate::text::path;
use crate::workspace::Tree;
use crate::workspace::git::{self, Revision};

/// How far back to look.
#[derive(Clone, Copy, PartialEq)]
pub enum Past {
    Uncommitted,
    RecentCommits,
}

/// What git knows of the files that were moved or deleted.
pub struct History<'a> {
    tree: &'a Tree,
    at_head: EarlierTexts,
    past: Past,
}

/// The way from a file's earlier name to the one it has now.
#[derive(Clone)]
pub struct Rename {
    pub now: String,
    /// The moves on that way in which its text changed too.
    edited: Vec<EditedMove>,
}

#[derive(Clone)]
struct EditedMove {
    old: String,
    new: String,
    /// The ids of its two texts, or `None` for a move that is not committed.
    blobs: Option<[String; 2]>,
}

impl<'a> History<'a> {
    pub fn read(tree: &'a Tree, past: Past) -> Option<Self> {
        let head = Revision::named(&tree.root, "HEAD").ok()?;
        let at_head = EarlierTexts::at(&head, tree).ok()?;
        Some(Self {
            tree,
            at_head,
            past,
        })
    }

    fn log(&self, arguments: &[&str]) -> String {
        if self.past == Past::Uncommitted {
            return String::new();
        }
        let log = ["--literal-pathspecs", "log", "--no-show-signature"];
        git::run(&self.tree.root, &[&log, arguments].concat()).unwrap_or_default()
    }

    /// The name that each file has now, by a name that it had and that nothing has taken since.
    pub fn renames(&self) -> BTreeMap<String, Rename> {
        let mut renames = BTreeMap::new();
        for (old, new) in &self.at_head.renames {
            let edited = vec![EditedMove {
                old: old.clone(),
                new: new.clone(),
                blobs: None,
            }];
            renames.insert(
                old.clone(),
                Rename {
                    now: new.clone(),
                    edited,
                },
            );
        }
        let log = self.log(&["-n200", "-M", "-z", "--raw", "--no-abbrev", "--format="]);
        let mut fields = log.split('\0');
        // The newest come first, so a chain of moves is followed from its end.
        while let (Some(header), Some(old)) = (fields.next(), fields.next()) {
            if let [_, _, old_blob, new_blob, status] =
                header.split_whitespace().collect::<Vec<_>>()[..]
                && status.starts_with('R')
                && let Some(new) = fields.next()
            {
                let mut rename = renames.get(new).cloned().unwrap_or(Rename {
                    now: new.to_owned(),
                    edited: Vec::new(),
                });
                if old_blob != new_blob {
                    let blobs = Some([old_blob, new_blob].map(str::to_owned));
                    rename.edited.push(EditedMove {
                        old: old.to_owned(),
                        new: new.to_owned(),
                        blobs,
                    });
                }
                renames.entry(old.to_owned()).or_insert(rename);
            }
        }
        renames.retain(|old, rename| !self.tree.is_file(old) && self.tree.is_file(&rename.now));
        renames
    }

    /// Whether it is the same file beyond doubt, and not merely a like one.
    pub fn is_certain(&self, rename: &Rename) -> bool {
        rename.edited.iter().all(|step| {
            let Some([old, new]) = self.versions(step).filter(|_| path::is_page(&step.old)) else {
                return false;
            };
            if old.text == new.text {
                return identity::is_same_page(&old, &new, &BTreeSet::new());
            }
            let neighbours = self.neighbours(step, &rename.now);
            let shared = neighbours
                .iter()
                .flat_map(|text| text.lines())
                .map(str::trim)
                .collect();
            identity::is_same_page(&old, &new, &shared)
        })
    }

    fn versions(&self, step: &EditedMove) -> Option<[Version; 2]> {
        let blob = |id: &str| git::run(&self.tree.root, &["cat-file", "blob", id]).ok();
        let (old, new) = match &step.blobs {
            Some([old, new]) => (blob(old)?, blob(new)?),
            None => (
                self.at_head.text(&step.new)?.to_owned(),
                self.text_now(&step.new)?,
            ),
        };
        Some([
            Version {
                name: step.old.clone(),
                text: old,
            },
            Version {
                name: step.new.clone(),
                text: new,
            },
        ])
    }

    /// The texts of other pages around both places, which a template would have made too.
    fn neighbours(&self, step: &EditedMove, now: &str) -> Vec<String> {
        const MOST_PER_FOLDER: usize = 25;
        let mut pages = BTreeSet::new();
        for folder in [path::parent(&step.old), path::parent(now)] {
            let others = self
                .tree
                .under(folder)
                .iter()
                .filter(|file| path::is_page(file) && *file != now);
            pages.extend(others.take(MOST_PER_FOLDER));
        }
        pages
            .into_iter()
            .filter_map(|page| self.text_now(page))
            .collect()
    }

    fn text_now(&self, page: &str) -> Option<String> {
        self.tree.root.storage.text(&self.tree.path(page)).ok()
    }

    /// Whether the last commit has a page that is now gone, and not under another name.
    pub fn is_deleted(&self, page: &str) -> bool {
        self.at_head.text(page).is_some() && !self.tree.is_file(page)
    }

    /// A page's earlier texts, the latest first.
    pub fn texts(&self, page: &str) -> Vec<String> {
        let mut texts = Vec::from_iter(self.at_head.text(page).map(str::to_owned));
        for commit in self.log(&["-n6", "--format=%H", "--", page]).lines() {
            let blob = format!("{commit}:{page}");
            texts.extend(git::run(&self.tree.root, &["cat-file", "blob", &blob]));
        }
        texts
    }
}
