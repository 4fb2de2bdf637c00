//! The text that each changed page had at a git revision, under this name or another.

use std::collections::BTreeMap;

use crate::compare::{Sketch, Sketched, renames};
use crate::error::Result;
use crate::text::path;
use crate::workspace::git::Revision;
use crate::workspace::{Storage, Tree};

pub struct EarlierTexts {
    /// By page. `None` for one that is new.
    texts: BTreeMap<String, Option<String>>,
    /// New names, by old ones.
    pub renames: BTreeMap<String, String>,
}

fn sketched(files: &[(String, Sketch)]) -> Vec<Sketched<'_>> {
    files
        .iter()
        .map(|(name, sketch)| Sketched { name, sketch })
        .collect()
}

impl EarlierTexts {
    pub fn at(revision: &Revision, tree: &Tree) -> Result<Self> {
        let overlay = revision.overlay(&tree.root)?;
        let earlier: &dyn Storage = &overlay;
        let mut texts = BTreeMap::new();
        let mut gone = Vec::new();
        let mut added = Vec::new();
        for file in overlay.changed() {
            let Some(name) = tree.name(&file).filter(|name| path::is_page(name)) else {
                continue;
            };
            let old = earlier.text(&file).ok();
            match (&old, tree.root.storage.bytes(&file)) {
                (Some(old), Err(_)) => gone.push((name.clone(), Sketch::of(old.as_bytes()))),
                (None, Ok(new)) => added.push((name.clone(), Sketch::of(&new))),
                _ => {}
            }
            texts.insert(name, old);
        }
        let renames = renames(&sketched(&gone), &sketched(&added));
        for (old, new) in &renames {
            let text = texts.remove(old).flatten();
            texts.insert(new.clone(), text);
        }
        Ok(Self { texts, renames })
    }

    pub fn is_changed(&self, page: &str) -> bool {
        self.texts.contains_key(page)
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.texts.values().flatten().map(String::as_str)
    }

    pub fn text(&self, page: &str) -> Option<&str> {
        self.texts.get(page)?.as_deref()
    }
}
