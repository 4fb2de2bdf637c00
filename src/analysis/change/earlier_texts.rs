//! The text that each changed page had at a git revision, under this name or another.

use std::collections::BTreeMap;

use crate::compare::{Sketch, Sketched, renames};
use crate::error::Result;
use crate::text::path;
use crate::workspace::git::Revision;
use crate::workspace::{Storage, Tree};

/// By page. `None` for one that is new.
pub struct EarlierTexts(BTreeMap<String, Option<String>>);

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
        for (old, new) in renames(&sketched(&gone), &sketched(&added)) {
            let text = texts.remove(&old).flatten();
            texts.insert(new, text);
        }
        Ok(Self(texts))
    }

    pub fn is_changed(&self, page: &str) -> bool {
        self.0.contains_key(page)
    }

    pub fn text(&self, page: &str) -> Option<&str> {
        self.0.get(page)?.as_deref()
    }
}
