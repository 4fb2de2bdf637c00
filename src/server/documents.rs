//! The texts that the editor has open, and edits in the form in which it applies them to just those texts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::protocol::{self, Positions};
use crate::edit::FileChange;
use crate::error::{Error, Result};
use crate::text::Edit;
use crate::workspace::{Disk, Overlay, Storage};

pub struct Document {
    uri: String,
    text: String,
    pub version: Value,
    /// A change to it may have been lost, so the editor's text is not known.
    is_stale: bool,
}

#[derive(Default)]
pub struct Documents {
    open: BTreeMap<PathBuf, Document>,
    /// The editor takes edits that name a version, and drops them if the text has moved on.
    pub takes_versions: bool,
}

impl Document {
    /// We ask for whole texts, but some editors send ranges all the same.
    fn apply(&mut self, change: &Value) {
        let Some(text) = change["text"].as_str() else {
            self.is_stale = true;
            return;
        };
        if change["range"].is_null() {
            self.text = text.to_owned();
            self.is_stale = false;
        } else {
            let positions = Positions::of(&self.text);
            let [start, end] =
                ["start", "end"].map(|side| positions.offset(&change["range"][side]));
            self.text.replace_range(start..end.max(start), text);
        }
    }
}

impl Documents {
    pub fn get(&self, file: &Path) -> Option<&Document> {
        self.open.get(file)
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.open.keys()
    }

    /// As the editor spells it, if it has the file open.
    pub fn uri(&self, file: &Path) -> String {
        self.get(file)
            .map_or_else(|| protocol::uri_of(file), |open| open.uri.clone())
    }

    pub fn storage(&self) -> Arc<dyn Storage> {
        let mut overlay = Overlay::over(Arc::new(Disk));
        for (file, document) in &self.open {
            overlay.set(file.clone(), Some(document.text.as_bytes()));
        }
        Arc::new(overlay)
    }

    /// Opens a document, or changes an open one. `identifier` has its URI and version.
    pub fn change(&mut self, file: PathBuf, identifier: &Value, changes: &[Value]) {
        let document = self.open.entry(file).or_insert_with(|| Document {
            uri: identifier["uri"].as_str().unwrap_or_default().to_owned(),
            text: String::new(),
            version: Value::Null,
            is_stale: true,
        });
        document.version = identifier["version"].clone();
        changes.iter().for_each(|change| document.apply(change));
    }

    pub fn close(&mut self, file: &Path) {
        self.open.remove(file);
    }

    /// Each stays so until the editor next sends its whole text.
    pub fn mark_all_stale(&mut self) {
        self.open
            .values_mut()
            .for_each(|document| document.is_stale = true);
    }

    /// Fails for a document whose text in the editor may not be `text`.
    pub fn text_edits(&self, file: &Path, text: &str, edits: &[Edit]) -> Result<Value> {
        if self.get(file).is_some_and(|open| open.is_stale) {
            let cause =
                "a message from the editor was lost; type in the page or open it again, then retry";
            return Err(Error::at(file.display(), cause));
        }
        let positions = Positions::of(text);
        Ok(edits.iter().map(|edit| positions.edit(edit)).collect())
    }

    pub fn workspace_edit(&self, changes: &[FileChange]) -> Result<Value> {
        let mut versioned = Vec::new();
        let mut by_uri = Map::new();
        for change in changes {
            let uri = self.uri(&change.file);
            let edits = self.text_edits(&change.file, change.old_text(), &change.edits)?;
            if change.old.is_none() && !self.takes_versions {
                return Err(Error::new(
                    "this editor cannot create a file; run `kbcheck mv PAGE#ANCHOR DESTINATION`",
                ));
            } else if change.old.is_none() {
                versioned.push(json!({"kind": "create", "uri": uri}));
            }
            if self.takes_versions {
                let version = self.get(&change.file).map(|open| &open.version);
                versioned.push(
                    json!({"textDocument": {"uri": uri, "version": version}, "edits": edits}),
                );
            } else {
                by_uri.insert(uri, edits);
            }
        }
        Ok(if self.takes_versions {
            json!({"documentChanges": versioned})
        } else {
            json!({"changes": by_uri})
        })
    }
}
