//! An analysis of each KB that holds one.

use std::collections::BTreeSet;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use gen_lsp_types as lsp;
use serde_json::json;

use super::addresses::path_of;
use super::diagnostics::Published;
use super::protocol::{self, show_warning};
use crate::analysis::{Analysis, Filter};
use crate::error::{Error, Result, isolated};
use crate::finding::Severity;
use crate::server::documents::Documents;
use crate::workspace::Root;
use crate::{repair, workspace};

struct Kb {
    root: Root,
    /// `None` until it is opened, and while its config cannot be read.
    analysis: Option<Analysis>,
    /// Why there is none, as the user was last told.
    complaint: String,
    /// The files that the editor has changed since the analysis last saw them.
    edited: BTreeSet<PathBuf>,
    is_behind_disk: bool,
    published: Published,
}

impl Kb {
    fn catch_up(&mut self, documents: &Documents) {
        if self.edited.is_empty() && !self.is_behind_disk {
            return;
        }
        let edited: Vec<PathBuf> = take(&mut self.edited).into_iter().collect();
        self.published.expire(&edited);
        let outcome = isolated("the analysis", || {
            let Some(mut analysis) = self.analysis.take() else {
                let root = self.root.over(documents.storage())?;
                return Analysis::open(&root, Filter::at_least(Severity::Low));
            };
            analysis.update(documents.storage(), &edited)?;
            if self.is_behind_disk {
                analysis.refresh()?;
            }
            Ok(analysis)
        });
        self.is_behind_disk = false;
        let complaint = outcome
            .as_ref()
            .err()
            .map(Error::to_string)
            .unwrap_or_default();
        if !complaint.is_empty() && complaint != self.complaint {
            show_warning(&complaint);
        }
        self.complaint = complaint;
        self.analysis = outcome.ok();
    }
}

/// A file of a KB, as the editor now has it.
pub struct Opened<'a> {
    pub analysis: &'a Analysis,
    pub documents: &'a Documents,
    /// From the repository.
    pub name: String,
    pub text: String,
}

/// The server's state: the open documents, and an analysis of each KB that holds one.
#[derive(Default)]
pub struct Session {
    is_initialized: bool,
    project: Option<PathBuf>,
    /// The editor tells us of changes on the disk.
    is_watched: bool,
    pub documents: Documents,
    kbs: Vec<Kb>,
    last_work: Duration,
}

impl Session {
    pub fn initialize(&mut self, params: &lsp::InitializeParams) {
        #[expect(deprecated, reason = "some editors name only the root")]
        let mut folders = Vec::from_iter(&params.root_uri);
        if let Some(lsp::WorkspaceFolders::WorkspaceFolderList(list)) =
            &params.workspace_folders_initialize_params.workspace_folders
        {
            folders.extend(list.iter().map(|folder| &folder.uri));
        }
        folders
            .iter()
            .for_each(|uri| self.documents.aliases.learn(uri));
        self.project = folders
            .into_iter()
            .find_map(path_of)
            .map(|folder| workspace::absolute(&folder));
        let workspace = params.capabilities.workspace.clone().unwrap_or_default();
        self.is_watched = workspace
            .did_change_watched_files
            .and_then(|it| it.dynamic_registration)
            == Some(true);
        self.documents.takes_versions =
            workspace.workspace_edit.and_then(|it| it.document_changes) == Some(true);
        self.is_initialized = true;
    }

    pub fn is_initialized(&self) -> bool {
        self.is_initialized
    }

    pub fn ask_for_watching(&self) {
        if self.is_watched {
            let registration = lsp::Registration {
                id: "files".to_owned(),
                method: "workspace/didChangeWatchedFiles".to_owned(),
                register_options: Some(json!({"watchers": [{"globPattern": "**/*"}]})),
            };
            protocol::ask::<lsp::RegistrationRequest>(lsp::RegistrationParams {
                registrations: vec![registration],
            });
        }
    }

    /// How long to wait for a message before looking at the disk. That takes a twentieth of the time at most.
    pub fn patience(&self) -> Duration {
        let least = Duration::from_secs(if self.is_watched { 60 } else { 3 });
        least.max(self.last_work * 20)
    }

    pub fn look_at_disk(&mut self) {
        self.kbs.iter_mut().for_each(|kb| kb.is_behind_disk = true);
        // A new config may have made another KB of a folder.
        let open: Vec<PathBuf> = self.documents.files().cloned().collect();
        let needed: BTreeSet<usize> = open.iter().map(|file| self.kb_of(file)).collect();
        let mut numbers = 0..;
        self.kbs.retain_mut(|kb| {
            let is_needed = numbers
                .next()
                .is_some_and(|number| needed.contains(&number));
            if !is_needed {
                kb.published.withdraw(&self.documents);
            }
            is_needed
        });
    }

    /// The position in `kbs` of the KB that holds a file.
    fn kb_of(&mut self, file: &Path) -> usize {
        let project = self
            .project
            .as_deref()
            .filter(|project| file.starts_with(project));
        let root = Root::locate(file.parent().unwrap_or(file), project);
        let known = self.kbs.iter().position(|kb| kb.root.path() == root.path());
        known.unwrap_or_else(|| {
            self.kbs.push(Kb {
                root,
                analysis: None,
                complaint: String::new(),
                edited: BTreeSet::new(),
                is_behind_disk: true,
                published: Published::default(),
            });
            self.kbs.len() - 1
        })
    }

    fn note_edit(&mut self, file: &Path) {
        for kb in self
            .kbs
            .iter_mut()
            .filter(|kb| file.starts_with(&kb.root.base))
        {
            kb.edited.insert(file.to_owned());
        }
    }

    pub fn change(
        &mut self,
        uri: lsp::Uri,
        version: i32,
        changes: Vec<lsp::TextDocumentContentChangeEvent>,
    ) {
        let Some(file) = path_of(&uri) else {
            return;
        };
        if self.documents.get(&file).is_none() {
            self.kb_of(&file);
        }
        self.documents.change(file.clone(), uri, version, changes);
        self.note_edit(&file);
    }

    pub fn close(&mut self, uri: &lsp::Uri) {
        if let Some(file) = path_of(uri) {
            self.documents.close(&file);
            self.note_edit(&file);
        }
    }

    pub fn publish(&mut self) {
        let start = Instant::now();
        let is_from_disk = self.kbs.iter().any(|kb| kb.is_behind_disk);
        for kb in &mut self.kbs {
            kb.catch_up(&self.documents);
            match &kb.analysis {
                Some(analysis) => kb.published.renew(analysis, &self.documents),
                None => kb.published.withdraw(&self.documents),
            }
        }
        if is_from_disk {
            self.last_work = start.elapsed();
        }
    }

    /// The KB that holds a file or folder, read afresh. Edits to closed files are planned from this,
    /// since the kept analysis may not yet have seen that one was saved.
    pub fn analysis_to_plan_from(&mut self, file: &Path) -> Result<Analysis> {
        let number = self.kb_of(file);
        let root = self.kbs[number].root.over(self.documents.storage())?;
        Analysis::open(&root.pinned(), Filter::at_least(Severity::High))
    }

    /// The KB that holds a file, up to date with that file.
    fn analysis_of(&mut self, file: &Path) -> Result<(&Analysis, &Documents)> {
        let number = self.kb_of(file);
        let kb = &mut self.kbs[number];
        kb.is_behind_disk |= self.documents.get(file).is_none();
        kb.catch_up(&self.documents);
        let analysis = kb
            .analysis
            .as_ref()
            .ok_or_else(|| Error::new(&kb.complaint))?;
        Ok((analysis, &self.documents))
    }

    /// The document of a request. `None` unless it is a page of a KB.
    pub fn page(&mut self, document: &lsp::TextDocumentIdentifier) -> Result<Option<Opened<'_>>> {
        let Some(file) = path_of(&document.uri) else {
            return Ok(None);
        };
        let (analysis, documents) = self.analysis_of(&file)?;
        let tree = &analysis.workspace().tree;
        let Some(name) = tree.name(&file).filter(|name| tree.is_member(name)) else {
            return Ok(None);
        };
        Ok(Some(Opened {
            text: repair::source_of(analysis, &name)?,
            analysis,
            documents,
            name,
        }))
    }
}

impl Opened<'_> {
    pub fn offset(&self, position: lsp::Position) -> usize {
        protocol::Positions::of(&self.text).offset(position)
    }

    pub fn file(&self) -> PathBuf {
        self.analysis.workspace().tree.path(&self.name)
    }

    pub fn uri_of(&self, name: &str) -> lsp::Uri {
        self.documents
            .uri(&self.analysis.workspace().tree.path(name))
    }
}
