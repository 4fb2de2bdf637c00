//! The lines of a page that differ from the last commit, for calls that do not say what they wrote.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::analysis::EarlierTexts;
use crate::compare::{Lines, new_lines};
use crate::error::Result;
use crate::workspace::Tree;
use crate::workspace::git::Revision;

/// Asks git once for each repository.
#[derive(Default)]
pub struct Uncommitted(BTreeMap<PathBuf, Result<Option<EarlierTexts>>>);

impl Uncommitted {
    /// `None` for the whole page. Where git cannot tell, no line counts.
    pub fn lines(&mut self, tree: &Tree, page: &str, text: &str) -> Option<Lines> {
        let committed = self.0.entry(tree.root.base.clone()).or_insert_with(|| {
            let head = Revision::head(&tree.root)?;
            head.map(|head| EarlierTexts::at(&head, tree)).transpose()
        });
        match committed {
            Ok(None) => None,
            Ok(Some(texts)) if texts.is_changed(page) => Some(new_lines(texts.text(page)?, text)),
            Ok(Some(_)) | Err(_) => Some(Vec::new()),
        }
    }
}
