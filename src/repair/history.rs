//! What git knows of the files' past: where they were, and how they read.
//!
//! Where git cannot tell, as outside a repository, nothing is known and nothing fails.

use std::collections::BTreeMap;

use crate::analysis::EarlierTexts;
use crate::site::Files;
use crate::workspace::Tree;
use crate::workspace::git::{self, Revision};

/// How far back to look.
#[derive(Clone, Copy, PartialEq)]
pub enum Past {
    Uncommitted,
    RecentCommits,
}

pub struct History<'a> {
    tree: &'a Tree,
    at_head: EarlierTexts,
    past: Past,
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
    pub fn renames(&self) -> BTreeMap<String, String> {
        let mut renames = self.at_head.renames.clone();
        let recent = ["-n200", "-M", "-z", "--name-status", "--format="];
        let log = self.log(&recent);
        let mut fields = log.split('\0');
        // The newest come first, so a chain of moves is followed from its end.
        while let (Some(status), Some(name)) = (fields.next(), fields.next()) {
            if status.trim().starts_with('R')
                && let Some(new) = fields.next()
            {
                let now = renames.get(new).map_or(new, String::as_str).to_owned();
                renames.entry(name.to_owned()).or_insert(now);
            }
        }
        renames.retain(|old, now| !self.tree.is_file(old) && self.tree.is_file(now));
        renames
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
