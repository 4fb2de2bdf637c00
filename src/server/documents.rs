//! The texts that the editor has open, and edits in the form in which it applies them to just those texts.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types as lsp;

use super::addresses::Aliases;
use super::protocol::Positions;
use crate::edit::FileChange;
use crate::error::{Error, Result};
use crate::text::Edit;
use crate::workspace::{Disk, Overlay, Storage};

pub struct Document {
    uri: lsp::Uri,
    text: String,
    pub version: i32,
    /// A change to it may have been lost, so the editor's text is not known.
    is_stale: bool,
}

/// The files that the editor has open, with their unsaved text.
#[derive(Default)]
pub struct Documents {
    open: BTreeMap<PathBuf, Document>,
    /// The editor takes edits that name a version, and drops them if the text has moved on.
    pub takes_versions: bool,
    pub aliases: Aliases,
}

impl Document {
    /// We ask for whole texts, but some editors send ranges all the same.
    fn apply(&mut self, change: lsp::TextDocumentContentChangeEvent) {
        match change {
            lsp::TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole) => {
                self.text = whole.text;
                self.is_stale = false;
            }
            lsp::TextDocumentContentChangeEvent::TextDocumentContentChangePartial(part) => {
                let positions = Positions::of(&self.text);
                let (start, end) = (
                    positions.offset(part.range.start),
                    positions.offset(part.range.end),
                );
                self.text.replace_range(start..end.max(start), &part.text);
            }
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

    /// As the editor spells it.
    pub fn uri(&self, file: &Path) -> lsp::Uri {
        self.get(file)
            .map_or_else(|| self.aliases.uri_of(file), |open| open.uri.clone())
    }

    pub fn storage(&self) -> Arc<dyn Storage> {
        let mut overlay = Overlay::over(Arc::new(Disk));
        for (file, document) in &self.open {
            overlay.set(file.clone(), Some(document.text.as_bytes()));
        }
        Arc::new(overlay)
    }

    /// Opens a document, or changes an open one.
    pub fn change(
        &mut self,
        file: PathBuf,
        uri: lsp::Uri,
        version: i32,
        changes: Vec<lsp::TextDocumentContentChangeEvent>,
    ) {
        let document = self.open.entry(file).or_insert_with(|| {
            self.aliases.learn(&uri);
            Document {
                uri,
                text: String::new(),
                version,
                is_stale: true,
            }
        });
        document.version = version;
        changes
            .into_iter()
            .for_each(|change| document.apply(change));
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
    pub fn text_edits(
        &self,
        file: &Path,
        text: &str,
        edits: &[Edit],
    ) -> Result<Vec<lsp::TextEdit>> {
        if self.get(file).is_some_and(|open| open.is_stale) {
            let cause =
                "a message from the editor was lost; type in the page or open it again, then retry";
            return Err(Error::at(file.display(), cause));
        }
        let positions = Positions::of(text);
        Ok(edits.iter().map(|edit| positions.edit(edit)).collect())
    }

    pub fn workspace_edit(&self, changes: &[FileChange]) -> Result<lsp::WorkspaceEdit> {
        let mut versioned = Vec::new();
        let mut by_uri = HashMap::new();
        for change in changes {
            let uri = self.uri(&change.file);
            let edits = self.text_edits(&change.file, change.old_text(), &change.edits)?;
            if change.old.is_none() && !self.takes_versions {
                return Err(Error::new(
                    "this editor cannot create a file; run `kbcheck mv PAGE#ANCHOR DESTINATION`",
                ));
            } else if change.old.is_none() {
                versioned.push(lsp::CreateFile::new(uri.clone(), None, None).into());
            }
            if self.takes_versions {
                let text_document = lsp::OptionalVersionedTextDocumentIdentifier {
                    version: self.get(&change.file).map(|open| open.version),
                    text_document_identifier: lsp::TextDocumentIdentifier { uri },
                };
                let edits = edits.into_iter().map(Into::into).collect();
                versioned.push(
                    lsp::TextDocumentEdit {
                        text_document,
                        edits,
                    }
                    .into(),
                );
            } else {
                by_uri.insert(uri, edits);
            }
        }
        Ok(lsp::WorkspaceEdit {
            changes: (!self.takes_versions).then_some(by_uri),
            document_changes: self.takes_versions.then_some(versioned),
            change_annotations: None,
        })
    }
}
